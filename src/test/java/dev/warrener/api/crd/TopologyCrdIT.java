package dev.warrener.api.crd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@OnApiServer
class TopologyCrdIT {
    private static final String CHANGED = "cannot be changed";

    static List<Named<Kind>> kinds() {
        return Kinds.TOPOLOGY.stream().map(kind -> Named.of(kind.name(), kind)).toList();
    }

    /** An apply is strict, so a field that would be pruned is an error. */
    @Test
    void everyUpstreamExampleIsAcceptedWhole(TestNamespace namespace) throws IOException {
        int accepted = 0;
        for (Kind kind : Kinds.TOPOLOGY) {
            for (ObjectNode example : Upstream.examples(kind).values()) {
                example.putObject("metadata").put("name", "example-" + accepted++);
                JsonNode stored = namespace.apply(example).get("spec");
                assertThat(stored.properties()).containsAll(example.get("spec").properties());
            }
        }
        assertThat(accepted).isGreaterThan(40);
    }

    @Test
    void ourExampleIsAccepted(TestNamespace namespace) {
        namespace.apply(Manifests.read(Path.of("k8s/examples/topology.yaml")));

        assertThat(namespace.get("Queue", "packing").at("/spec/deletionPolicy").asString())
                .isEqualTo("delete");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void noFieldOrDefaultOfUpstreamsIsMissing(Kind kind) {
        JsonNode theirs = Upstream.definition(kind);
        JsonNode ours = kind.definition();
        String schema = "/spec/versions/0/schema/openAPIV3Schema";

        // Upstream leaves two kinds out of `kubectl get rabbitmq`.
        theirs.withObject("/spec/names").putArray("categories").add("rabbitmq");
        assertThat(ours.at("/spec/names")).isEqualTo(theirs.at("/spec/names"));
        assertThat(ours.at("/spec/versions/0/name")).isEqualTo(theirs.at("/spec/versions/0/name"));
        assertThat(SchemaDifferences.between(ours.at(schema), theirs.at(schema)))
                .allMatch(Pattern.compile(String.join(
                                "|",
                                "(spec.deletionPolicy|spec.arguments.\\*|status.claims|status.conditions\\[].observedGeneration) is added",
                                "(spec.(clientSecret|existingUsername|rotation)|status.(binding|confined|rotation)) is added",
                                "has x-kubernetes-(validations|map-type) ",
                                "has format \"int(32|64)\", not none",
                                "spec.tags\\[] has enum \\[]",
                                "spec.partitions has minimum 1",
                                "spec.routingKeys(\\[])? has max",
                                "spec.permissions has required \\[exchange]"))
                        .asPredicate());
    }

    @ParameterizedTest(name = "{0}: {1} to {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Vhost           | name: a                                  | name: b
            Queue           | name: a                                  | vhost: b
            Queue           | name: a                                  | type: quorum
            Queue           | name: a                                  | autoDelete: true
            Queue           | name: a, durable: true                   | durable: false
            Queue           | name: a                                  | arguments: {x-max-length: 1}
            Queue           | name: a, arguments: {a: [1, {b: 2}]}     | arguments: {a: [1, {b: 3}]}
            Queue           | name: a, arguments: {a: 1}               | arguments: null
            Queue           | name: a, arguments: {a: 1}               | arguments: {a: null, b: 1}
            Exchange        | name: a, arguments: {a: 1}               | arguments: {a: null, b: 1}
            SuperStream     | name: a                                  | vhost: b
            Queue           | name: a                                  | rabbitmqClusterReference: {name: other}
            Queue           | name: a                                  | rabbitmqClusterReference: {namespace: other}
            Exchange        | name: a, arguments: {a: 1}               | arguments: {a: 2}
            Exchange        | name: a                                  | durable: true
            Binding         | source: a, destination: b                | destination: c
            Permission      | vhost: a, user: a, permissions: {}       | user: b
            TopicPermission | vhost: a, user: a, permissions: {exchange: a} | permissions: {exchange: b}
            Policy          | name: a, pattern: a, definition: {a: 1}  | name: b
            Shovel          | name: a, uriSecret: {name: s}            | vhost: b
            """)
    void anIdentityCanChangeOnlyWhileTheResourceIsNotReady(
            String kind, String spec, String edit, TestNamespace namespace) {
        create(namespace, kind, spec);

        assertThatThrownBy(() -> namespace.patch(kind, "it", "spec: {" + edit + "}"))
                .hasMessageContainingAll(CHANGED, "with a new resource", "Do not force");

        setReady(namespace, kind, "False");
        namespace.patch(kind, "it", "spec: {" + edit + "}");
    }

    @ParameterizedTest(name = "{0}: {1} to {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Queue       | name: a, arguments: {a: [1, {b: 2}]}         | deleteIfEmpty: true, deletionPolicy: retain
            Queue       | name: a                                      | autoDelete: false, durable: false, arguments: {}
            Queue       | name: a, autoDelete: false, arguments: {}    | autoDelete: null, arguments: null
            Queue       | name: a                                      | rabbitmqClusterReference: {namespace: ''}
            Binding     | source: a, destination: b, routingKey: k     | routingKey: l, arguments: {a: 1}
            SuperStream | name: a                                      | partitions: 4
            SuperStream | name: a, partitions: 1, routingKeys: [a]     | partitions: 2, routingKeys: [a, b]
            """)
    void theRestCanBeEdited(String kind, String spec, String edit, TestNamespace namespace) {
        create(namespace, kind, spec);

        assertThat(namespace
                        .patch(kind, "it", "spec: {" + edit + "}")
                        .at("/metadata/generation")
                        .asInt())
                .isEqualTo(2);
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SuperStream       | name: a                                     | partitions: 2                   | can only grow
            SuperStream       | name: a, partitions: 2, routingKeys: [a, b] | routingKeys: [a]                | only be appended
            SuperStream       | name: a, partitions: 1, routingKeys: [a]    | routingKeys: [ab]               | only be appended
            SuperStream       | name: a                                     | partitions: 2000000000          | must be at most 1024
            SuperStream       | name: a, partitions: 1                      | routingKeys: [a]                | only if there were some
            Queue             | name: a, type: quorum                       | durable: false                  | must be durable
            Queue             | name: a | rabbitmqClusterReference: {connectionSecret: {name: s}}             | exactly one of name and connectionSecret
            Permission        | vhost: a, user: a, permissions: {}          | userReference: {name: a}        | exactly one of user and userReference
            Shovel            | name: a, uriSecret: {name: s}               | srcProtocol: amqp10             | needs srcAddress
            SchemaReplication | upstreamSecret: {name: s}    | secretBackend: {vault: {secretPath: a}}        | needs secretPath and endpoints
            """)
    void aContradictionIsRefused(String kind, String spec, String edit, String message, TestNamespace namespace) {
        create(namespace, kind, spec);

        assertThatThrownBy(() -> namespace.patch(kind, "it", "spec: {" + edit + "}"))
                .hasMessageContaining(message);
    }

    private static void create(TestNamespace namespace, String kind, String spec) {
        namespace.apply("""
                apiVersion: rabbitmq.com/%s
                kind: %s
                metadata: {name: it}
                spec: {rabbitmqClusterReference: {name: mq}, %s}
                """.formatted(kind.equals("SuperStream") ? "v1alpha1" : "v1beta1", kind, spec));
        setReady(namespace, kind, "True");
    }

    private static void setReady(TestNamespace namespace, String kind, String status) {
        namespace.patchStatus(kind, "it", "status: {conditions: [{type: Ready, status: '%s'}]}".formatted(status));
    }
}
