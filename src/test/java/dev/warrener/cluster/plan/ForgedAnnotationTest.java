package dev.warrener.cluster.plan;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.cluster.validate.TemplateIntent;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ForgedAnnotationTest {
    private static final ObjectNode PRIVILEGED = podOverride("hostPID: true");

    @Test
    void aForgedLastGoodSpecGetsNoStatefulSetWritten() {
        LastGoodSpec forged = new LastGoodSpec(
                Fixtures.UID, PRIVILEGED, Fixtures.DEFAULTS, new TemplateIntent("", List.of(), false), 0, false);
        KubeObject cluster = annotated(LastGoodSpec.ANNOTATION, forged, PRIVILEGED);

        assertThat(written(cluster, Privilege.HOST_PID)).contains(Kind.STATEFUL_SET);
        assertThat(written(cluster)).contains(Kind.CONFIG_MAP).doesNotContain(Kind.STATEFUL_SET);
    }

    @Test
    void aForgedReplacementIsNotResumed() {
        ObjectNode successor =
                StatefulSets.of(model(PRIVILEGED), Optional.empty()).body();
        KubeObject cluster = annotated(
                StatefulSetReplacement.ANNOTATION,
                new StatefulSetReplacement("old", successor, Json.array()),
                Json.object());

        assertThat(StatefulSetReplacement.storedOn(cluster, Fixtures.settings(Privilege.HOST_PID)))
                .isPresent();
        assertThat(StatefulSetReplacement.storedOn(cluster, Fixtures.settings()))
                .isEmpty();
    }

    private static KubeObject annotated(String key, Object value, ObjectNode spec) {
        ObjectNode metadata = yaml("finalizers: [deletion.finalizers.rabbitmqclusters.rabbitmq.com]");
        metadata.putObject("annotations").put(key, AnnotationCodec.pack(value));
        return Fixtures.cluster(metadata, spec);
    }

    /** Plans in an empty namespace, and lets every proposed write succeed, until none is left. */
    private static List<Kind> written(KubeObject cluster, Privilege... allowed) {
        List<KubeObject> children = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            Snapshot snapshot = Fixtures.snapshot(cluster, children.toArray(KubeObject[]::new));
            snapshot.names().children().forEach(child -> snapshot.lookups().read(child, Optional.empty()));
            snapshot.lookups().listed(Kind.POD, List.of());
            Plan plan = Planner.plan(snapshot, Fixtures.settings(allowed));
            assertThat(plan.lookups()).isEmpty();
            // Annotations on the cluster itself come only when the children are in place.
            if (plan.actions().stream().noneMatch(Action.Propose.class::isInstance)) {
                return children.stream().map(child -> child.ref().kind()).toList();
            }
            for (Action action : plan.actions()) {
                Proposal proposal = ((Action.Propose) action).proposal();
                ObjectNode body = proposal instanceof Proposal.Apply apply
                        ? apply.desired().body()
                        : ((Proposal.Create) proposal).object();
                children.add(KubeObject.of(action.target().kind(), body));
            }
        }
        throw new AssertionError("the plan does not come to rest");
    }
}
