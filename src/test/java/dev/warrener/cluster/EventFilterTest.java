package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.observe.PreviousReconciles;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.cache.Change;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EventFilterTest {
    private static final KubeObject PENDING = pod("{}");
    private static final KubeObject ADDRESSED = pod("{podIP: 10.0.0.1}");
    private static final KubeObject RUNNING = pod("""
            {podIP: 10.0.0.1, containerStatuses: [{name: rabbitmq, state: {running: {startedAt: '2020-01-01T00:00:00Z'}}}]}
            """);
    private static final KubeObject READY = pod("{podIP: 10.0.0.1, conditions: [{type: Ready, status: 'True'}]}");

    private static final List<Change> ORDINARY_STAGES = List.of(
            new Change(Optional.empty(), Optional.of(PENDING)), change(PENDING, ADDRESSED), change(ADDRESSED, RUNNING));

    @Test
    void theOrdinaryStagesOfAStartAreNoNewsWhileOnlyReadinessIsAwaited() {
        assertThat(ORDINARY_STAGES)
                .allSatisfy(stage ->
                        assertThat(EventFilter.of(stage, afterAPass(true))).isEmpty())
                .allSatisfy(stage ->
                        assertThat(EventFilter.of(stage, afterAPass(false))).isPresent());
    }

    @Test
    void theyAreNewsAgainOnceAnotherPassHasBegun() {
        PreviousReconciles previous = afterAPass(true);
        previous.began();

        assertThat(ORDINARY_STAGES)
                .allSatisfy(stage -> assertThat(EventFilter.of(stage, previous)).isPresent());
    }

    @Test
    void readinessTroubleAndAnEmptyVolumeAreAlwaysNews() {
        KubeObject unschedulable = pod("{conditions: [{type: PodScheduled, status: 'False'}]}");
        KubeObject empty = pod("{initContainerStatuses: [{name: setup, state: {terminated: {message: '%s'}}}]}"
                .formatted(PodLifecycle.EMPTY_VOLUME));

        assertThat(List.of(
                        change(RUNNING, READY),
                        change(READY, RUNNING),
                        new Change(Optional.of(READY), Optional.empty()),
                        change(PENDING, unschedulable),
                        change(unschedulable, PENDING),
                        change(PENDING, empty),
                        new Change(Optional.empty(), Optional.of(empty))))
                .allSatisfy(change ->
                        assertThat(EventFilter.of(change, afterAPass(true))).isPresent());
    }

    @Test
    void aClaimIsNewsWhenItsOwnersChangeOrItFailsToGrowAndNotWhenItIsBound() {
        KubeObject unbound = claim("{}", "{phase: Pending}");
        KubeObject bound =
                claim("{annotations: {pv.kubernetes.io/bind-completed: 'yes'}}", "{capacity: {storage: 1Gi}}");
        KubeObject owned = claim("{ownerReferences: [{uid: other}]}", "{capacity: {storage: 1Gi}}");
        KubeObject failed =
                claim("{}", "{capacity: {storage: 1Gi}, allocatedResourceStatuses: {storage: NodeResizeInfeasible}}");

        assertThat(EventFilter.of(change(unbound, bound), afterAPass(false))).isEmpty();
        assertThat(EventFilter.of(change(bound, owned), afterAPass(false))).isPresent();
        assertThat(EventFilter.of(change(bound, failed), afterAPass(false))).isPresent();
    }

    private static KubeObject claim(String metadata, String status) {
        return KubeObject.of(Kind.CLAIM, Fixtures.yaml("{metadata: " + metadata + ", status: " + status + "}"));
    }

    private static PreviousReconciles afterAPass(boolean awaitsOnlyReadiness) {
        PreviousReconciles previous = new PreviousReconciles();
        previous.began();
        previous.converged(Set.of(), awaitsOnlyReadiness);
        return previous;
    }

    private static Change change(KubeObject before, KubeObject after) {
        return new Change(Optional.of(before), Optional.of(after));
    }

    private static KubeObject pod(String status) {
        return KubeObject.of(
                Kind.POD, Fixtures.yaml("metadata: {namespace: shop, name: mq-server-0, uid: pod}\nstatus: " + status));
    }
}
