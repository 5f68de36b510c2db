package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.KubeObject;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides how many replicas the StatefulSet has now, on its way to what the spec asks for. Growing waits for no broker,
 * so that a node never waits at its startup probe for members that have no pod. Shrinking is a {@link Decommission}.
 */
public final class ScalingStep {
    /** While the membership is changing, no running broker is restarted. */
    public record Decision(int replicas, boolean membershipChanging) {}

    private final Draft draft;
    private final ClusterModel model;
    private final Pods pods;
    private final BrokerView census;
    private final KubeObject cluster;
    private final Names names;

    public ScalingStep(Draft draft, ClusterModel model, Pods pods, BrokerView census) {
        this.draft = draft;
        this.model = model;
        this.pods = pods;
        this.census = census;
        this.cluster = draft.snapshot().cluster();
        this.names = model.names();
    }

    /** For a StatefulSet that has to be created, or has no pods: pods or claims of earlier times may still be members. */
    public static int initial(Snapshot snapshot, ClusterModel model) {
        int surviving = snapshot.pods().stream()
                .filter(pod -> pod.owner().isEmpty() && !pod.stopping())
                .mapToInt(pod -> snapshot.names().ordinalOf(pod.name()).orElseThrow() + 1)
                .filter(count -> count <= ClusterSpec.MAX_REPLICAS)
                .max()
                .orElse(0);
        return model.replicas() == 0
                ? 0
                : Math.max(model.replicas(), Math.max(surviving, UsedClaims.members(snapshot)));
    }

    /**
     * A node passes its startup probe when its cluster has this many members. That is what the spec asks for, but not one
     * while other nodes still belong to the cluster: an empty node would pass on its own, and get clients. Two is enough
     * to prevent that, and a higher count could outlast the members that it stands for.
     */
    public static int sizeHint(Snapshot snapshot, ClusterModel model, Optional<KubeObject> statefulSet) {
        KubeObject cluster = snapshot.cluster();
        if (model.replicas() != 1 || !hasFormed(cluster)) {
            return model.replicas();
        }
        int size = statefulSet
                .map(found -> Pods.of(snapshot, found).wanted())
                .filter(replicas -> replicas > 0)
                .orElseGet(() -> initial(snapshot, model));
        boolean othersBelong = IntStream.range(1, size)
                .anyMatch(ordinal -> !LeavingNode.isOf(cluster, ordinal) && !PendingBackfill.isAdded(cluster, ordinal));
        return othersBelong ? 2 : 1;
    }

    /** Whether brokers have run, as far as the notes and the status tell. */
    static boolean hasFormed(KubeObject cluster) {
        return StatusBuilder.hasHeardBrokers(cluster)
                || Stream.of(Annotations.NEWCOMERS, Annotations.BEFORE_ZERO)
                        .anyMatch(key -> cluster.meta().annotation(key).isPresent());
    }

    public Decision plan() {
        Decision decision = decide(pods.wanted(), model.replicas());
        UsedClaims.use(draft, decision.replicas());
        if (decision.replicas() == pods.wanted()) {
            census.current().ifPresent(statuses -> UsedClaims.release(draft, pods, statuses));
        }
        return decision;
    }

    private Decision decide(int now, int wanted) {
        if (wanted == 0) {
            return stop(now);
        }
        if (now == 0) {
            return start(wanted);
        }
        if (pods.all().stream().anyMatch(BrokerPod::running)) {
            draft.note(Annotations.BEFORE_ZERO, null, "the cluster runs again");
        }
        Optional<Integer> leaving = LeavingNode.storedOn(cluster);
        Optional<Integer> stale = leaving.filter(ordinal -> ordinal < wanted || ordinal < now - 1 || ordinal > now);
        stale.ifPresent(this::callOff);
        if (wanted > now) {
            PendingBackfill.expect(draft, pods, now, wanted);
            return new Decision(wanted, stale.isPresent());
        }
        if (stale.isPresent()) {
            return new Decision(now, true);
        }
        Decommission removal = new Decommission(draft, model, pods, census);
        if (LeavingNode.isOf(cluster, now)) {
            removal.confirmGone(now);
            return new Decision(now, true);
        }
        return wanted < now ? removal.takeOut(now - 1) : new Decision(now, false);
    }

    /** The annotation is for the upstream operator, should the cluster go back to it. */
    private Decision stop(int now) {
        if (now > 0 && !Annotations.number(cluster.meta(), Annotations.BEFORE_ZERO).equals(Optional.of(now))) {
            draft.step(Action.PatchMetadata.annotation(
                    cluster, Annotations.BEFORE_ZERO, Integer.toString(now), "the cluster is about to stop"));
        }
        return new Decision(0, false);
    }

    /** Every member comes back, since it may take all of them to have a majority. */
    private Decision start(int wanted) {
        // Pods that stop together are told not to wait for each other, but only while none is wanted.
        if (pods.anyStopping()) {
            return new Decision(0, true);
        }
        int members = UsedClaims.members(draft.snapshot());
        if (members > 0 && wanted > members) {
            PendingBackfill.expect(draft, pods, members, wanted);
        }
        return new Decision(initial(draft.snapshot(), model), true);
    }

    /** The spec no longer asks for this removal, or never did. The node may be drained, stopped or reset by now. */
    private void callOff(int ordinal) {
        Optional<BrokerTask> revive = pods.owned(names.pod(ordinal))
                .filter(pod -> pod.running() && !pod.stopping())
                .map(BrokerTask.ReviveNode::new);
        revive.ifPresent(draft.tasks::add);
        if (revive.map(draft.snapshot().memory().brokers()::isDone).orElse(true)) {
            draft.step(LeavingNode.end(cluster, names.pod(ordinal) + " is not to leave"));
            return;
        }
        String failure = revive.flatMap(draft.snapshot().memory().brokers()::failure)
                .map(why -> ": " + why.cause())
                .orElse("");
        draft.waits.add(new StatusReason("RevivingNode", "Putting " + names.pod(ordinal) + " back in service" + failure));
    }
}
