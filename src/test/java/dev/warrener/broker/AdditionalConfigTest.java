package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdditionalConfigTest {
    /** The upstream operator's INI library gives each of these values too. */
    static Stream<Arguments> asUpstream() {
        return Stream.of(
                arguments("a = \"info\"", "info"),
                arguments("a = \"in fo\" # note", "in fo"),
                arguments("a = \"x\" ; note", "x"),
                arguments("a = 'x' ; note", "x"),
                arguments("a = \"it's\"", "it's"),
                arguments("a = \"'x'\"", "x"),
                arguments("a = '\"x\"'", "\"x\""),
                arguments("a = \"x\" \"y\"", "\"x\" \"y\""),
                arguments("a = \"x", "\"x"),
                arguments("a = `xy`", "xy"),
                arguments("a = \"\"\"xy\"\"\"", "xy"),
                arguments("a = \"$(X)\"", "$(X)"),
                arguments("a = info ; note", "info"),
                arguments("a = 30;", "30"),
                arguments("a = true; note", "true"),
                arguments("a: b", "b"),
                arguments("a:b=c", "b=c"),
                arguments("\"a\" = b", "b"),
                arguments("[DEFAULT]\na = 1", "1"),
                arguments("a = x \\\n  y\nb = 1", "x y"),
                arguments("a = ou=x,\\\n  dc=y", "ou=x,dc=y"),
                arguments("\u00a0\u00a0a\u00a0= \u00a0b\u00a0", "b"));
    }

    /** Here that library loses a part of the value. */
    static Stream<Arguments> asMeant() {
        return Stream.of(
                arguments("a = \"x#y\"", "x#y"),
                arguments("a = \"x;y\"", "x;y"),
                arguments("a = 'x#y'", "x#y"),
                arguments("a = 'x ; y'", "x ; y"),
                arguments("a = \" x \"", " x "),
                arguments("a = \"\"", ""),
                arguments("a = x\\\nb = 1", "x\\"),
                arguments("a = 'x\nb = \"y\" ; z'", "x\nb = \"y\" ; z"));
    }

    @ParameterizedTest
    @MethodSource({"asUpstream", "asMeant"})
    void theBrokerGetsTheValue(String typed, String value) {
        AdditionalConfig config = AdditionalConfig.parse(typed);

        assertThat(ConfFile.parse(config.file().text()).value("a")).contains(value);
        assertThat(config.cutAtHash()).isEmpty();
        assertThat(config.withSemicolon()).isEmpty();
    }

    @Test
    void whatCouldBeMeantEitherWayIsNoted() {
        String typed = """
                a = x#y
                b = x;y
                c = x # y
                default_pass = 123;y
                management.hsts.policy = max-age=1; preload
                d = x#y
                d = z
                """;
        AdditionalConfig config = AdditionalConfig.parse(typed);

        assertThat(config.cutAtHash()).containsExactly("a");
        assertThat(config.withSemicolon()).containsExactly("b", "default_pass");
        assertThat(config.file().values().values())
                .containsExactly("x", "x;y", "x", "123;y", "max-age=1; preload", "z");
        assertThat(AdditionalConfig.parse(typed, AdditionalConfig.Semicolon.STARTS_A_COMMENT)
                        .file()
                        .values()
                        .values())
                .containsExactly("x", "x", "x", "123", "max-age=1", "z");
    }

    @Test
    void aBadLineKeepsItsNumber() {
        assertThatThrownBy(() -> AdditionalConfig.parse("[DEFAULT]\r\na = x\\\r\n y\r\nb = 'two\nlines'\n[other]"))
                .hasMessageStartingWith("line 6 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "\"", "\"\"\" ", "`", ";", " ;", "\\\n ", "\u00a0", "1", "\nb = \"", "\nb = \"\"\""})
    void longRunsAreRead(String part) {
        String typed = "a = \"x" + part.repeat(100_000 / part.length()) + "x";

        assertThat(AdditionalConfig.parse(typed).file().value("a")).isPresent();
    }

    @Provide
    Arbitrary<String> files() {
        return Arbitraries.strings()
                .withChars("a1 #'\";:=`\\\u00a0")
                .ofMaxLength(6)
                .map(value -> "k = " + value)
                .list()
                .ofMaxSize(3)
                .map(lines -> String.join("\n", lines));
    }

    /** Earlier releases stored every file that RabbitMQ can read as the last good one. */
    @Property(seed = "1", tries = 3000)
    void whatRabbitMqReadsIsStillRead(@ForAll("files") String typed) {
        ConfFile literal;
        try {
            literal = ConfFile.parse(typed);
        } catch (ConfFile.SyntaxException refused) {
            return;
        }
        ConfFile read = AdditionalConfig.parse(typed).file();

        assertThat(read.values().keySet()).isEqualTo(literal.values().keySet());
        assertThat(ConfFile.parse(read.text())).isEqualTo(read);
    }
}
