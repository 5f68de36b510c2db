package dev.warrener.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.cache.Shard;
import dev.warrener.shard.Division.Share;
import dev.warrener.testing.Manifests;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DivisionTest {
    private static final KubeObject GOLD = KubeObject.of(
            Kind.RABBITMQ_CLUSTER, Manifests.parseOne("metadata: {namespace: east, name: mq, labels: {tier: gold}}"));

    @Test
    void aClusterWithOneShardIsNoFault() {
        assertThat(reports(Map.of("a", share("tier=gold"), "b", share("tier!=gold"))))
                .isEmpty();
    }

    @Test
    void aShardReportsTheOverlapWithAProcessThatHasNoSelector() {
        assertThat(reports(Map.of("a", share(""), "b", share("tier=gold")))).containsExactly("b: [a, b]");
    }

    @Test
    void aShardOfOtherNamespacesNeitherServesNorReports() {
        assertThat(reports(Map.of("a", share("tier=gold", "west"), "b", share("tier=gold", "east"))))
                .isEmpty();
        assertThat(reports(Map.of("a", share("tier=gold", "west"), "b", share("!tier", "east"))))
                .containsExactly("b: []");
    }

    private static Share share(String selector, String... namespaces) {
        return new Share(new Shard(selector), Set.of(namespaces));
    }

    private static List<String> reports(Map<String, Share> shards) {
        Division division = new Division(new TreeMap<>(shards));
        return shards.keySet().stream()
                .flatMap(lease ->
                        division.toBeReportedBy(lease, GOLD).map(fault -> lease + ": " + fault.leases()).stream())
                .toList();
    }
}
