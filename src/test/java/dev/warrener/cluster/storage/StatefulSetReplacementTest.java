package dev.warrener.cluster.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** A stored StatefulSet is put back only while what runs agrees that it is being replaced. */
class StatefulSetReplacementTest {
    private final ObjectNode successor =
            StatefulSets.of(Fixtures.model("replicas: 1"), Optional.empty()).body();
    private final StatefulSetReplacement stored = new StatefulSetReplacement("old", successor, Json.array());

    @Test
    void itStandsBetweenTheTwoStatefulSets() {
        assertThat(isOutdated(pod(0, Fixtures.IMAGE, ""))).isFalse();
        assertThat(isOutdated(pod(0, Fixtures.IMAGE, "old"))).isFalse();
    }

    @Test
    void podsThatItDidNotLeaveBehindOutrankIt() {
        assertThat(isOutdated()).isTrue();
        assertThat(isOutdated(pod(0, Fixtures.IMAGE, "later"))).isTrue();
        assertThat(isOutdated(pod(0, "rabbitmq:4.3.4", ""))).isTrue();
        assertThat(isOutdated(pod(0, Fixtures.IMAGE, ""), pod(1, Fixtures.IMAGE, "")))
                .isTrue();
    }

    @Test
    void itsFieldOwnersAreNotGivenToAStatefulSetThatHasChangedSince() {
        Snapshot snapshot = Fixtures.snapshot(Fixtures.cluster(Json.object(), Json.object()));
        ObjectNode later =
                StatefulSets.of(Fixtures.model("replicas: 3"), Optional.empty()).body();

        assertThat(stored.isOutdated(snapshot, Optional.of(StatefulSetView.ofJson(successor))))
                .isFalse();
        assertThat(stored.isOutdated(snapshot, Optional.of(StatefulSetView.ofJson(later))))
                .isTrue();
    }

    private boolean isOutdated(BrokerPod... pods) {
        KubeObject object = Fixtures.cluster(Json.object(), Json.object());
        Snapshot snapshot = Snapshot.of(
                object,
                Map.of(),
                List.of(pods),
                List.of(),
                List.of(),
                true,
                new LookupResults(),
                new ClusterMemory(Fixtures.UID),
                GeneratedCredentials.draw(),
                Instant.EPOCH);
        return stored.isOutdated(snapshot, Optional.empty());
    }

    private static BrokerPod pod(int ordinal, String image, String owner) {
        return BrokerPod.of(
                KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata: {name: mq-server-%d, ownerReferences: [{uid: '%s', controller: %b}]}
                spec: {containers: [{name: rabbitmq, image: '%s'}]}
                status: {containerStatuses: [{name: rabbitmq, state: {running: {}}}]}
                """.formatted(ordinal, owner, !owner.isEmpty(), image))));
    }
}
