package dev.warrener.topology.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.Samples;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ReadyState;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuperStreamsTest {
    @Test
    void aKeyForEachPartitionIsNoFlaw() {
        assertThat(flawOf("partitions: 2, routingKeys: [a, b]")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            partitions: 3, routingKeys: [a, b] | one key for each of the 3 partitions
            partitions: 2, routingKeys: [a, a] | none twice
            partitions: 1025                   | from 1 to 1024
            partitions: 2000000000             | from 1 to 1024
            """)
    void aFlawIsFoundWithoutACluster(String spec, String message) {
        assertThat(flawOf(spec).orElseThrow().message()).contains(message);
    }

    @Test
    void aNameThatEveryPartWouldRepeatIsLimited() {
        assertThat(flawOf("partitions: 1024, vhost: " + "v".repeat(400_000))
                        .orElseThrow()
                        .message())
                .contains("255 bytes");
        assertThat(flawOf("partitions: 1, routingKeys: [%s]".formatted("k".repeat(250)))
                        .orElseThrow()
                        .message())
                .contains("255 bytes");
    }

    @Test
    void aRenameIsSeenOnceAnEarlierReleasesExchangeHasBeenAnnotated() {
        KubeObject stream = streamNamed("orders");
        KubeObject earlier = Samples.resource("Exchange", "name: orders-exchange", "name: orders")
                .object();
        String metadata = "name: orders-exchange, annotations: " + Layout.lackingAnnotations(stream, earlier);
        KubeObject annotated =
                Samples.resource("Exchange", metadata, "name: orders").object();

        assertThat(Layout.lackingAnnotations(stream, annotated)).isEmpty();
        assertThat(Layout.lackingAnnotations(streamNamed("upstreams"), earlier)).isEmpty();
        assertThat(Layout.of(streamNamed("renamed"), List.of(), part -> Optional.of(annotated))
                        .brokerName())
                .isEqualTo("renamed");
    }

    private static KubeObject streamNamed(String name) {
        String manifest = """
                metadata: {name: orders, namespace: shop}
                spec: {name: %s, rabbitmqClusterReference: {name: mq}}
                """.formatted(name);
        return KubeObject.of(TopologyKinds.SUPER_STREAM, Manifests.parseOne(manifest));
    }

    private static Optional<ReadyState> flawOf(String spec) {
        String manifest = """
                metadata: {name: orders, namespace: shop}
                spec: {name: orders, rabbitmqClusterReference: {name: mq}, %s}
                """.formatted(spec);
        return SuperStreams.flawOf(KubeObject.of(TopologyKinds.SUPER_STREAM, Manifests.parseOne(manifest)));
    }
}
