package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Diff;
import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The objects that an earlier release stored for a cluster of three nodes. Their files are never regenerated. */
record StoredCluster(ObjectNode cluster, ObjectNode statefulSet, ObjectNode configMap) {
    static StoredCluster read(String file) {
        List<ObjectNode> stored =
                Manifests.parse(Manifests.read(Path.of("src/test/resources/dev/warrener/cluster", file)));
        return new StoredCluster(stored.get(0), stored.get(1), stored.get(2));
    }

    ValidatedSpec validate() {
        return validate(snapshot(List.of()), Fixtures.settings());
    }

    TemplateChoice choose(Privilege... allowed) {
        return choose(List.of(), allowed);
    }

    TemplateChoice choose(List<BrokerPod> pods, Privilege... allowed) {
        Snapshot snapshot = snapshot(pods);
        ClusterSettings settings = Fixtures.settings(allowed);
        ValidatedSpec spec = validate(snapshot, settings);
        return Fixtures.withLookups(
                snapshot, () -> TemplateChoice.of(snapshot, spec, settings, live().map(StatefulSetView::of)));
    }

    ObjectNode templateOf(TemplateChoice choice) {
        return choice.statefulSet(Optional.of(statefulSet), 3).body().withObject("/spec/template");
    }

    Optional<String> templateDeparture(TemplateChoice choice) {
        return Diff.first(templateOf(choice), statefulSet.withObject("/spec/template"));
    }

    private ValidatedSpec validate(Snapshot snapshot, ClusterSettings settings) {
        ValidatedSpec validated = Fixtures.validate(snapshot, settings, live());
        assertThat(validated.refusals()).isEmpty();
        return validated;
    }

    private Optional<KubeObject> live() {
        return Optional.of(KubeObject.of(Kind.STATEFUL_SET, statefulSet));
    }

    Snapshot snapshot(List<BrokerPod> pods) {
        KubeObject live = live().orElseThrow();
        Snapshot snapshot = Fixtures.snapshot(
                KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster), pods, live, KubeObject.of(Kind.CONFIG_MAP, configMap));
        snapshot.lookups().read(live.ref(), Optional.of(statefulSet));
        return snapshot;
    }
}
