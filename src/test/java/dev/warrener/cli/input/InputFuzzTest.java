package dev.warrener.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cli.forecast.ConflictCheck;
import dev.warrener.testing.Cost;
import dev.warrener.testing.Fuzzing;
import dev.warrener.testing.HostileJson;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.Mutant;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.node.ObjectNode;

class InputFuzzTest extends Fuzzing {
    private static final String QUEUE = """
            {"apiVersion": "rabbitmq.com/v1beta1", "kind": "Queue", "metadata": {"name": "q", "labels": {"a/b": "c"}},
             "spec": {"name": "q", "type": "quorum", "rabbitmqClusterReference": {"name": "mq"}, "arguments": {"x-max-length": %s}}}
            """;
    private static final String YAML = """
            apiVersion: rabbitmq.com/v1beta1
            kind: RabbitmqCluster
            metadata: &meta {name: mq, annotations: {a: !!binary aGk=}}
            spec:
              replicas: 0x3
              resources: {limits: &size {cpu: 1, memory: 1Gi}, requests: {<<: [*size], cpu: "2"}}
              rabbitmq:
                additionalPlugins: [rabbitmq_shovel]
                additionalConfig: |
                  a = b
            --- # next
            {apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: aGk=}}]}
            """;
    private static final List<ObjectNode> OBJECTS = Manifests.parse("""
            apiVersion: rabbitmq.com/v1beta1
            kind: Policy
            metadata: {name: p}
            spec: {name: p, pattern: a, definition: {max-age: 7D, overflow: drop-head}, rabbitmqClusterReference: {name: mq}}
            ---
            apiVersion: rabbitmq.com/v1beta1
            kind: RabbitmqCluster
            metadata: {name: mq, namespace: shop, finalizers: [a], annotations: {a: b}}
            spec: {replicas: 3, persistence: {storage: 1Gi}, tolerations: [{key: a}], rabbitmq: {envConfig: a}}
            ---
            {apiVersion: v1, kind: SecretList, items: [{metadata: {name: s}, data: {a: aGk=}, stringData: {b: c}}]}
            ---
            """ + QUEUE.formatted(1));

    @Provide
    Arbitrary<String> oversized() {
        return HostileJson.oversized();
    }

    @Property(seed = "1", tries = 2 * TRIES)
    void spoiltText(@ForAll("mutants") Mutant mutant) {
        String text = mutant.text(mutant.oneOf(List.of(YAML, YAML, QUEUE.formatted("1.0e0"))));

        survives(mutant, () -> read(text));
    }

    @Property(seed = "1", tries = 2 * TRIES)
    void spoiltObjects(@ForAll("mutants") Mutant mutant) {
        String text = mutant.oneOf(List.of("", "---\n")) + mutant.tree(mutant.oneOf(OBJECTS));

        survives(mutant, () -> read(text));
    }

    @Property(seed = "1", tries = TRIES / 2)
    void aliasesThatUnfold(@ForAll("mutants") Mutant mutant) {
        String rule = mutant.named(List.of("[*a%1$d, *a%1$d]", "[[[[*a%1$d]]]]", "{<<: *a%1$d, k%1$d: *a%1$d}"));
        StringBuilder text = new StringBuilder("k: &a0 {b: " + mutant.named(List.of("c", "*a0", "[]")) + "}\n");
        int levels = mutant.named(List.of(3, 10, 40));
        for (int level = 0; level < levels; level++) {
            text.append("k%d: &a%d %s\n".formatted(level, level + 1, rule.formatted(level)));
        }

        survives(mutant, () -> read(text.toString()));
    }

    @Property(seed = "1", tries = TRIES / 2)
    void anObjectPastALimitIsNamedWithItsField(@ForAll("oversized") String value, @ForAll("mutants") Mutant mutant) {
        survives(
                mutant,
                () -> assertThat(read(QUEUE.formatted(value)).orElseThrow().mistakes())
                        .singleElement()
                        .satisfies(mistake -> assertThat(mistake.toString()).startsWith("stdin:2: spec.arguments: ")));
    }

    @Example
    void aFloodOfUnknownFieldsAndDottedKeysIsNamedQuickly() {
        ObjectNode cluster = OBJECTS.get(1).deepCopy();
        IntStream.range(0, 9_000)
                .forEach(number -> cluster.withObjectProperty("spec").put("field" + number, 1));
        ObjectNode dotted = OBJECTS.get(1).deepCopy();
        IntStream.range(0, 100)
                .forEach(number -> dotted.withObjectProperty("spec").put("a.".repeat(500) + number, 1));

        Cost.isCapped(
                () -> assertThat(read(cluster + "\n" + dotted).orElseThrow().mistakes())
                        .hasSize(9_100));
    }

    /** Empty if the input is refused as a whole. */
    private static Optional<Input> read(String text) {
        try {
            Input input = Input.read(
                    List.of("-"),
                    false,
                    new ByteArrayInputStream(text.getBytes(UTF_8)),
                    new Input.Namespace("default", false));
            assertThat(input.mistakes())
                    .allMatch(
                            mistake -> mistake.line() > 0 && mistake.toString().length() < 2_000);
            ConflictCheck conflicts = new ConflictCheck(Optional.empty(), input);
            input.resources().forEach(conflicts::warningsAbout);
            return Optional.of(input);
        } catch (IOException refusal) {
            assertThat(refusal.getMessage()).containsAnyOf("past the limit", "holds no objects", "not UTF-8");
            return Optional.empty();
        }
    }
}
