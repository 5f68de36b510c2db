package dev.warrener.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import org.junit.jupiter.api.Test;

class KubeObjectTest {

    @Test
    void aPointerReachesTheStatusAsItDoesTheSpec() {
        KubeObject pod = pod("{spec: {nodeName: one}, status: {phase: Running}, statuses: 2}");

        assertThat(pod.at("/spec/nodeName").asString()).isEqualTo("one");
        assertThat(pod.at("/status/phase").asString()).isEqualTo("Running");
        assertThat(pod.at("/status")).isEqualTo(pod.status());
        assertThat(pod.at("/statuses").asInt()).isEqualTo(2);
        assertThat(pod("{spec: {}}").at("/status/phase").isMissingNode()).isTrue();
    }

    private static KubeObject pod(String yaml) {
        return KubeObject.of(Kind.POD, Manifests.parseOne(yaml));
    }
}
