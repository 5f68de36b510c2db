package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.template.DeferredChanges;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The second release rendered this spec with quotes, a read-only root, and probes that miss the listeners. */
class CorrectedRenderingTest {
    private final StoredCluster stored = StoredCluster.read("second-release-rendered-otherwise.yaml");

    @Test
    void itsPodsKeepTheirTemplateAndTheirFiles() {
        TemplateChoice choice = stored.choose();

        assertThat(stored.templateDeparture(choice)).isEmpty();
        assertThat(choice.serverConf(3).body().path("data"))
                .isEqualTo(stored.configMap().path("data"));
        assertThat(DeferredChanges.of(
                                stored.snapshot(List.of()),
                                choice.model(),
                                choice.kept().orElseThrow())
                        .message())
                .contains("cluster_name", "motd_file", "rabbitmq.startupProbe", "rabbitmq.readinessProbe")
                .doesNotContain("hsts");
    }

    @Test
    void alsoThroughAnEditThatDoesNotConcernThem() {
        stored.cluster().withObject("/spec/service/labels").put("team", "shop");

        assertThat(stored.templateDeparture(stored.choose())).isEmpty();
    }

    @Test
    void anEditThatRestartsThemBringsTheCorrections() {
        stored.cluster().withObjectProperty("spec").put("delayStartSeconds", 5);

        TemplateChoice choice = stored.choose();

        assertThat(choice.serverConf(3).body().path("data").toString()).doesNotContain("\\\"shop", "shown at boot");
        assertThat(stored.templateOf(choice)
                        .at("/spec/containers/0/securityContext")
                        .has("readOnlyRootFilesystem"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"CrashLoopBackOff, CrashLoopBackOff, false", "CrashLoopBackOff, '', true"})
    void soDoesACrashLoopOfEveryPod(String first, String second, boolean kept) {
        ObjectNode applied = stored.choose()
                .statefulSet(Optional.of(stored.statefulSet()), 3)
                .body();
        stored.statefulSet().withObject("/metadata/annotations").setAll(applied.withObject("/metadata/annotations"));

        assertThat(stored.choose(List.of(pod(0, first), pod(1, second))).kept().isPresent())
                .isEqualTo(kept);
    }

    private BrokerPod pod(int ordinal, String waiting) {
        return BrokerPod.of(KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata: {name: mq-server-%d, namespace: shop, labels: {controller-revision-hash: %s}}
                status: {containerStatuses: [{name: rabbitmq, state: {waiting: {reason: '%s'}}}]}
                """.formatted(
                ordinal, stored.statefulSet().at("/status/updateRevision").asString(), waiting))));
    }
}
