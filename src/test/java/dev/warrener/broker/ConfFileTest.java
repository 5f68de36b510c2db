package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.warrener.kube.Json;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfFileTest {
    @ParameterizedTest
    @MethodSource
    void values(String typed, String value) {
        ConfFile file = ConfFile.parse(typed);

        assertThat(file.value("a")).contains(value);
        assertThat(ConfFile.parse(file.text())).isEqualTo(file);
    }

    static Stream<Arguments> values() {
        return Stream.of(
                arguments("a=b", "b"),
                arguments("\uFEFF# note\r\n\r\n\ta\t=\tb \t\r\n; note\r\n", "b"),
                arguments("a = first\nb = 1\na = last", "last"),
                arguments("a = x#y", "x"),
                arguments("a = x ; y = z", "x ; y = z"),
                arguments("a = \"q\"", "\"q\""),
                arguments("a = it's\nb = 'c'", "it's"),
                arguments("a = ' x#y ' # note", " x#y "),
                arguments("a = ''", ""),
                arguments("a = 'x\nb = y'", "x\nb = y"),
                arguments(
                        "a = '''\r\n  {x, 'y'} # z\r\n\r\nb = 1\r\n''' # note\r\nb = '''2'''",
                        "  {x, 'y'} # z\n\nb = 1"),
                arguments("a = '''it's'''", "it's"),
                arguments("a = ''''''", ""),
                arguments("a = '''" + "x'\n".repeat(30_000) + "x'''", "x'\n".repeat(30_000) + "x"),
                arguments("a = grüße %s \\n", "grüße %s \\n"),
                arguments("a = x\u3000 ", "x\u3000"),
                arguments("a = \u3000", "\u3000"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            s3cret = | has no value
            a = #s3cret | has no value
            a = 's3cret | single quote
            a = 's3cret' x | single quote
            a = '''s3cret' | single quote
            a = '''s3cret''' x''' | single quote
            a: s3cret | is not of the form
            [s3cret] | is not of the form
            a..b = s3cret | is not of the form
            a. = s3cret | is not of the form
            é = s3cret | is not of the form
            """)
    void aBadLineIsNamedAndNeverQuoted(String line, String problem) {
        assertThatThrownBy(() -> ConfFile.parse("ok = 1\r\n\r\n" + line))
                .isInstanceOf(ConfFile.SyntaxException.class)
                .hasMessageStartingWith("line 3 ")
                .hasMessageContaining(problem)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aRepeatedKeyKeepsItsPlaceUnlessAnIncludeComesBetween() {
        assertThat(ConfFile.parse("a = 1\nb\\.c = 2\na = 3").text()).isEqualTo("a    = 3\nb\\.c = 2\n");
        assertThat(ConfFile.parse("a = 1\ninclude d/*.conf # more\na = 3").text())
                .isEqualTo("include d/*.conf\na = 3\n");
    }

    @ParameterizedTest
    @CsvSource({"/mq, /mq", "mq/, /mq", "//a//b//, /a//b", "/, ''"})
    void thePathPrefixHasOneForm(String typed, String prefix) {
        assertThat(PathPrefix.of(ConfFile.parse("management.path_prefix = " + typed), Json.object()))
                .isEqualTo(prefix);
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "/", "'", "=", "\\"})
    void longRunsOfOneCharacterAreRead(String character) {
        String value = "x" + character.repeat(100_000) + "x";

        assertThat(PathPrefix.of(ConfFile.parse("management.path_prefix = " + value), Json.object()))
                .isEqualTo("/" + value);
    }

    @Test
    void oneLongKeyDoesNotPadEveryLine() {
        assertThat(ConfFile.parse("k.".repeat(50_000) + "k = 1\na = 2")
                        .text()
                        .lines()
                        .toList()
                        .get(1))
                .hasSize(84);
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings().withChars("a #'\";=\\\u3000").ofMaxLength(6);
    }

    @Property(seed = "1", tries = 500)
    void aQuotedValueIsReadBackExactly(@ForAll("awkward") String value) {
        Optional<String> written = ConfFile.quote(value);

        if (written.isPresent()) {
            assertThat(ConfFile.parse("a = " + written.get() + "\nb = 'c'").value("a"))
                    .contains(value);
        } else {
            assertThat(value).contains("'");
        }
    }
}
