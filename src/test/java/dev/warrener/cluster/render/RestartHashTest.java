package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.model;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.warrener.cluster.Fixtures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@PropertyDefaults(tries = 100)
class RestartHashTest {
    @Provide
    Arbitrary<Map<String, String>> settings() {
        Arbitrary<String> keys = Arbitraries.strings()
                .withChars("abc_1")
                .ofMinLength(1)
                .ofMaxLength(4)
                .map(key -> "x." + key);
        // A value that starts with a quote or a number has other ways of being typed.
        Arbitrary<String> values =
                Arbitraries.strings().withChars("ab1=;\"é").ofMaxLength(4).map(rest -> "a" + rest);
        return Arbitraries.maps(keys, values).ofMinSize(1).ofMaxSize(6);
    }

    @Property(seed = "1")
    void howSettingsAreTypedIsNoReason(@ForAll("settings") Map<String, String> settings, @ForAll Random random) {
        List<String> lines = new ArrayList<>(List.of("", "\t# a = b"));
        settings.forEach((key, value) -> lines.add(pick(random, "", "  ", key + " = earlier\n")
                + key
                + pick(random, "=", " = ", "\t=   ")
                + pick(random, value, "'" + value + "'")
                + pick(random, "", " \t", " # why")));
        Collections.shuffle(lines, random);
        String typed = pick(random, "", "\uFEFF") + String.join(pick(random, "\n", "\r\n"), lines);

        assertThat(hash("additionalConfig", typed)).isEqualTo(hash(settings));
    }

    @Property(seed = "2")
    void anyChangeOfASettingIsAReason(@ForAll("settings") Map<String, String> settings) {
        settings.forEach((key, value) -> {
            Map<String, String> other = new HashMap<>(settings);
            other.put(key, value + ";");
            assertThat(hash(other)).isNotEqualTo(hash(settings));
            other.remove(key);
            assertThat(hash(other)).isNotEqualTo(hash(settings));
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replicas: 5",
                "override: {statefulSet: {spec: {replicas: 7}}}",
                "rabbitmq: {additionalPlugins: [rabbitmq_shovel]}",
                "rabbitmq: {additionalConfig: 'log.console = true'}",
                "rabbitmq: {envConfig: '# none', advancedConfig: '% none'}"
            })
    void theseLeaveThePodsAlone(String spec) {
        assertThat(PodTemplates.of(model(spec))).isEqualTo(PodTemplates.of(model("{}")));
    }

    @ParameterizedTest
    @MethodSource
    void sameMeaning(String field, String one, String other) {
        assertThat(hash(field, one)).isEqualTo(hash(field, other));
    }

    static Stream<Arguments> sameMeaning() {
        return Stream.of(
                arguments("additionalConfig", "a = x", "a: \"x\" ; note"),
                arguments("envConfig", "A=1\nB=2", "# it's\r\n\r\n  A=1   # one\r\nB=2\r\n"),
                arguments(
                        "advancedConfig",
                        "[{rabbit,[{a,1}]}].",
                        "% it's\n[\n  {rabbit, [\n    {a, 1} % one\n  ]}\n].\n"),
                arguments("erlangInetConfig", "{inet6,true}.", "{inet6, true}. %% \"\n"));
    }

    @ParameterizedTest
    @MethodSource
    void otherMeaning(String field, String one, String other) {
        assertThat(hash(field, one)).isNotEqualTo(hash(field, other));
    }

    static Stream<Arguments> otherMeaning() {
        return Stream.of(
                arguments("additionalConfig", "a = 1\ninclude x.conf", "include x.conf\na = 1"),
                arguments("additionalConfig", "a = 'x#1'", "a = 'x#2'"),
                arguments("additionalConfig", "a = x", "a = '\"x\"'"),
                arguments("envConfig", "A=x#1", "A=x#2"),
                arguments("envConfig", "A='x #1'", "A='x #2'"),
                arguments("envConfig", "A=\"\\\" #1\"", "A=\"\\\" #2\""),
                arguments("envConfig", "A=1 b", "A=1\nb"),
                arguments("envConfig", "A=${B:-x #1}", "A=${B:-x #2}"),
                arguments("envConfig", "A=x\u3000#1", "A=x\u3000#2"),
                arguments("envConfig", "read A <<E\n#1\nE", "read A <<E\n#2\nE"),
                arguments("advancedConfig", "[\"a%1\"].", "[\"a%2\"]."),
                arguments("advancedConfig", "[\"a, b\"].", "[\"a,b\"]."),
                arguments("advancedConfig", "[$%, 1].", "[$%, 2]."),
                arguments("advancedConfig", "[\"\"\"\n\"%1\n\"\"\"].", "[\"\"\"\n\"%2\n\"\"\"]."));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String hash(Map<String, String> settings) {
        return hash(
                "additionalConfig",
                settings.entrySet().stream().map(Object::toString).collect(joining("\n")));
    }

    private static String hash(String field, String text) {
        return ConfigMaps.restartHash(model(Fixtures.config(field, text)));
    }
}
