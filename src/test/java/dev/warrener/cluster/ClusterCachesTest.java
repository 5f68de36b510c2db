package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClusterCachesTest {
    @Test
    void oneObjectPastTheLimitKeepsAClusterFromBeingPlanned() {
        assertThat(ClusterCaches.excess(1000, 2000)).isEmpty();
        assertThat(ClusterCaches.excess(1001, 0).orElseThrow().message()).startsWith("More than 1000 pods");
        assertThat(ClusterCaches.excess(0, 2001).orElseThrow().message()).startsWith("More than 2000 claims");
    }
}
