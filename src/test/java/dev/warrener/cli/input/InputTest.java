package dev.warrener.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class InputTest {
    private static final String HEAD =
            "apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nmetadata:\n  name: mq\n";
    private static final String CLEAN =
            HEAD + "spec:\n  replicas: 3\n  rabbitmq:\n    additionalConfig: |\n      a = é\n";
    private static final String JSON = """
            {"apiVersion": "rabbitmq.com/v1beta1", "kind": "RabbitmqCluster", "metadata": {"name": "mq"},
            \t"spec": {"replicas": 3.0, "rabbitmq": {"additionalConfig": "a = \\u00e9\\n"}}}
            """;
    private static final String OTHER = "{\"apiVersion\": \"scheduling.example/v1\", \"kind\": \"Queue\"}\n";

    static Stream<byte[]> spellings() {
        return Stream.concat(
                Stream.of(
                                CLEAN.replace("\n", "\r\n"),
                                ("---\n" + CLEAN + "---\n").replace("\n", "\r\n"),
                                "\uFEFF" + CLEAN,
                                "---\n# nothing\n--- # here\n\n---\n" + CLEAN + "---",
                                OTHER + "---\n\uFEFF" + CLEAN + "...\n",
                                JSON,
                                "\uFEFF" + OTHER + JSON + OTHER,
                                "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" + OTHER + "," + JSON + "]}",
                                "apiVersion: v1\nkind: List\nitems:\n-\n" + CLEAN.indent(2),
                                CLEAN.replace("replicas: 3", "<<: [{replicas: 0x3}, {replicas: 5}]\n  image: ~"))
                        .map(text -> text.getBytes(UTF_8)),
                Stream.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE).map(("\uFEFF" + CLEAN)::getBytes));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingMeansTheSame(byte[] bytes) throws IOException {
        Input input = read(bytes);
        assertThat(input.mistakes()).isEmpty();
        assertThat(input.resources()).hasSize(1);
        JsonNode spec = input.resources().get(0).completed().get("spec");
        assertThat(spec).isEqualTo(read(CLEAN).resources().get(0).completed().get("spec"));
        assertThat(spec.at("/rabbitmq/additionalConfig").asString()).isEqualTo("a = é\n");
        assertThat(spec.at("/persistence/storage").asString()).isEqualTo("10Gi");
    }

    /** The expected values are what kubectl 1.32 makes of the same text. */
    @Test
    void scalarsAndMergesAreKubectls() throws IOException {
        String text = """
                base: &base {x: 1, z: 2}
                merged: {x: 5, <<: *base, z: 7}
                words: [y, N, yes, Off, oN, ~, "no", 1:30, 2001-01-01, _1, !!str 5, !!int "5", !!binary aGk=]
                numbers: [010, 0o10, 08, 0x1F, 0b11, 1_000, 1e3, 1.0, .5, +5, -0x10]
                keys: {on: 1, 010: 2}
                """;
        JsonNode parsed = new YamlDocument(text, 1, new InputBudget(), line -> {})
                .parse()
                .orElseThrow()
                .value();
        assertThat(parsed.toString().replace('"', '\''))
                .isEqualTo("{'base':{'x':1,'z':2},'merged':{'x':1,'z':7},"
                        + "'words':[true,false,true,false,'oN',null,'no','1:30','2001-01-01','_1','5',5,'hi'],"
                        + "'numbers':[8,8,8,31,3,1000,1000,1,0.5,5,-16],'keys':{'true':1,'8':2}}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            replica: 3 => spec.replica: unknown field. Did you mean replicas?
            additionalConfig: x => spec.additionalConfig: unknown field. Did you mean spec.rabbitmq.additionalConfig?
            replicas: "3" => spec.replicas: must be a whole number, not text
            replicas: -1 => spec.replicas: must be at least 0
            replicas: 3000000000 => spec.replicas: must be at most 2147483647
            service: {type: nodeport} => spec.service.type: must be one of ClusterIP, LoadBalancer, NodePort. Did you mean NodePort?
            service: {annotations: {a.b/c: yes}} => spec.service.annotations.a.b/c: must be text, not a word that YAML reads as true or false. Put it in quotes
            persistence: {storage: 10GB} => spec.persistence.storage: must be a quantity, such as 500m or 10Gi
            resources: {limits: {cpu: 0.5}} => spec.resources.limits.cpu: must be a whole number or text. Put it in quotes
            override: {service: {spec: {ports: [{name: a}]}}} => spec.override.service.spec.ports[0].port: is required
            image: *hunter2 => this alias has no anchor before it. Quote a value that starts with *
            image: "hunter2 => not valid YAML: this quote is never closed
            image: pass: hunter2 => not valid YAML: the indentation is off, or a value with ": " in it lacks quotes
            default_pass = hunter2: x => spec: the key on this line is not a field's name. Check its indentation, and for unusual characters
            """)
    void aMistakeIsNamedWithItsLine(String line, String expected) throws IOException {
        Input input = read(OTHER + "---\n" + HEAD + "spec:\n  " + line + "\n");
        assertThat(input.mistakes()).map(Mistake::toString).containsExactly("stdin:8: " + expected);
        assertThat(input.resources()).isEmpty();
    }

    @Test
    void oneBadDocumentSpoilsNoOther() throws IOException {
        Input input = read("a:\n\tb: hunter2\n---\n" + HEAD.replace("Rabbitmq", "RabbitMQ") + "---\n"
                + HEAD.replace("v1beta1", "v1") + "---\nkind: Secret\n---\n" + CLEAN + "  replicas: 5\n");
        assertThat(input.mistakes())
                .map(Mistake::toString)
                .containsExactly(
                        "stdin:2: not valid YAML: a tab stands where only spaces may",
                        "stdin:5: kind: rabbitmq.com has no such kind. Did you mean RabbitmqCluster?",
                        "stdin:9: apiVersion: must be rabbitmq.com/v1beta1",
                        "stdin:14: apiVersion: is required");
        assertThat(input.resources().get(0).completed().at("/spec/replicas").asInt())
                .isEqualTo(5);
        assertThat(input.warnings()).map(Mistake::line).containsExactly(25);
    }

    @ParameterizedTest
    @CsvSource({
        "labels, my label, 1",
        "labels, Example.com/a, 1",
        "labels, example.com/A_b.c, 0",
        "annotations, a/b/c, 1",
        "annotations, Example.com/a, 0"
    })
    void keysInTheMetadataAreChecked(String map, String key, int mistakes) throws IOException {
        assertThat(read(HEAD + "  " + map + ": {" + key + ": x}\n").mistakes())
                .hasSize(mistakes)
                .allMatch(mistake -> mistake.line() == 5 && mistake.field().equals("metadata." + map));
    }

    @Test
    void aGroupLikeOursIsAMistakeOnlyWithOneOfOurKinds() throws IOException {
        Input input = read(
                "{apiVersion: rabbitmq.acme.com/v1, kind: Tenant}\n---\n{apiVersion: rabitmq.com/v1beta1, kind: Queue}");

        assertThat(input.others()).isOne();
        assertThat(input.mistakes())
                .map(Mistake::toString)
                .containsExactly("stdin:3: apiVersion: must be rabbitmq.com/v1beta1");
    }

    @Test
    void tenThousandResourcesAreWithinTheLimits() throws IOException {
        String queue = """
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Queue
                metadata: {name: q%1$d}
                spec: {name: q%1$d, type: quorum, rabbitmqClusterReference: {name: mq}}
                """;

        Input input = read(IntStream.range(0, 10_000).mapToObj(queue::formatted).collect(joining()));

        assertThat(input.resources()).hasSize(10_000);
    }

    @Test
    void jsonHasLinesToo() throws IOException {
        assertThat(read(JSON.replace("replicas", "replcas")).mistakes())
                .map(Mistake::line)
                .containsExactly(2);
        assertThat(read(JSON.replace("3.0", "hunter2")).mistakes())
                .singleElement()
                .asString()
                .startsWith("stdin:2: not valid JSON")
                .doesNotContain("hunter2");
    }

    @Test
    void topologyIsChecked() throws IOException {
        String queue = "{apiVersion: rabbitmq.com/v1beta1, kind: Queue, metadata: {name: q}, spec: {name: q, %s}}";
        String reference = "rabbitmqClusterReference: {name: mq}";
        assertThat(read(queue.formatted(reference + ", arguments: {x-any: 1}")).mistakes())
                .isEmpty();
        assertThat(read(queue.formatted(reference + ", type: quorum, durable: no"))
                        .mistakes())
                .map(Mistake::field)
                .containsExactly("spec");
        assertThat(read(queue.formatted("rabbitmqClusterReference: {}")).mistakes())
                .map(Mistake::field)
                .containsExactly("spec.rabbitmqClusterReference");
    }

    @Test
    void everyRuleForANewObjectIsKnown() {
        Set<String> rules = Schemas.KINDS.stream()
                .flatMap(kind -> Schemas.of(kind).findValues("x-kubernetes-validations").stream())
                .flatMap(JsonNode::valueStream)
                .map(rule -> rule.get("rule").asString())
                .filter(rule -> !rule.contains("oldSelf"))
                .collect(toSet());
        assertThat(rules).isEqualTo(CrossFieldRules.BY_TEXT.keySet());
    }

    @Test
    void whatIsTooLargeIsRefused() throws IOException {
        assertThatThrownBy(() -> read(new byte[InputBudget.MOST_BYTES + 1])).hasMessageContaining("16 MiB");
        String aliases = IntStream.range(0, 40)
                .mapToObj(level -> "k%d: &a%<d [*a%d, *a%<d]\n".formatted(level + 1, level))
                .collect(joining("", "k0: &a0 x\n", ""));
        assertThatThrownBy(() -> read(aliases)).hasMessageContaining("aliases");
        assertThat(read("a: " + "[".repeat(500)).mistakes())
                .singleElement()
                .asString()
                .contains("nested");
    }

    @Test
    void aFolderIsReadAsKubectlReadsIt(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.yml"), CLEAN);
        Files.writeString(folder.resolve("README.md"), "not: [yaml");
        Files.writeString(
                Files.createDirectory(folder.resolve("more")).resolve("b.json"), JSON.replace("\"mq\"", "\"b\""));
        for (boolean recursive : List.of(false, true)) {
            Input input = Input.read(
                    List.of(folder.toString()),
                    recursive,
                    InputStream.nullInputStream(),
                    new Input.Namespace("a", false));
            assertThat(input.mistakes()).isEmpty();
            assertThat(input.resources()).hasSize(recursive ? 2 : 1);
        }
    }

    private static Input read(String text) throws IOException {
        return read(text.getBytes(UTF_8));
    }

    private static Input read(byte[] bytes) throws IOException {
        return Input.read(List.of("-"), false, new ByteArrayInputStream(bytes), new Input.Namespace("default", false));
    }
}
