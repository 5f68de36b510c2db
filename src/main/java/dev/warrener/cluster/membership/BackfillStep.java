package dev.warrener.cluster.membership;

import static java.util.stream.Collectors.joining;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.Operation;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Gives the nodes that started empty their members of the quorum queues and streams. */
public final class BackfillStep {

    /**
     * The value is whether members are being placed, or are about to be.
     *
     * @param earlier the operation that comes before a backfill, if any
     * @param allJoined whether every ready broker has said that it is in the one cluster
     */
    public static StepResult.With<Boolean> plan(RunningCluster cluster, Operation earlier, boolean allJoined) {
        Pods pods = cluster.pods();
        Optional<PendingBackfill> stored = PendingBackfill.storedOn(cluster.object());
        if (stored.isEmpty()) {
            // The nodes of a new cluster all start empty, and have nothing to get from each other.
            Optional<NodeStatuses> answers =
                    cluster.statuses().filter(found -> !found.reports().isEmpty());
            boolean hasFormed = pods.settled() && answers.isPresent();
            return (hasFormed ? store(PendingBackfill.none(pods.all()), "the cluster has formed") : StepResult.NONE)
                    .with(false);
        }

        PendingBackfill pending = stored.get().updatedFor(cluster.snapshot(), pods, cluster.model());
        List<Integer> toFill = pending.toFill(cluster.model());
        boolean allOurs = pods.wanted() > 0 && pods.allOursAndReady();
        boolean allAdded = pending.added().stream().allMatch(ordinal -> ordinal < pods.wanted());
        boolean allHere = allOurs && allAdded && (pending.strays().isEmpty() || allJoined);
        boolean nothingToCopy = toFill.isEmpty() || pods.wanted() == 1;
        StepResult.With<Boolean> filled = allHere && !nothingToCopy && allJoined && earlier == Operation.NONE
                ? fill(cluster, toFill)
                : StepResult.NONE.with(allHere && nothingToCopy);

        boolean done = filled.value();
        boolean isFilling = !done && !toFill.isEmpty();
        String names = toFill.stream().map(cluster.names()::pod).collect(joining(", "));
        PendingBackfill next = done ? pending.filled(cluster.model()) : pending;
        StepResult waiting = StepResult.waitFor(
                StatusReasons.PLACING_MEMBERS, "Giving " + names + " members of the quorum queues and streams");
        String reason = done ? "every node has its members" : "a node has started empty";
        StepResult changed = next.equals(stored.get()) ? StepResult.NONE : store(next, reason);
        return filled.result().and(waiting.onlyIf(isFilling), changed).with(isFilling);
    }

    static StepResult expectAdded(RunningCluster cluster, int from, int to) {
        return storeFirst(cluster, pending -> pending.withAdded(from, to), "nodes are about to be added");
    }

    /** For a node that is about to be rejoined. Its pod need not show that it was ever empty. */
    static StepResult expectRejoined(RunningCluster cluster, int ordinal) {
        return storeFirst(cluster, pending -> pending.withStray(ordinal), "a node is outside the cluster");
    }

    static StepResult expectVacated(RunningCluster cluster, int ordinal) {
        return storeFirst(cluster, pending -> pending.withVacated(ordinal), "a node is about to hand its members over");
    }

    /** A node that is not empty is asked if there is one. The annotation may be wrong in calling every node empty. */
    private static StepResult.With<Boolean> fill(RunningCluster cluster, List<Integer> ordinals) {
        BrokerPod via = cluster.pods().owned().stream()
                .min(Comparator.comparing(pod -> ordinals.contains(pod.ordinal())))
                .orElseThrow();
        List<String> nodes = ordinals.stream().map(cluster.names()::node).toList();
        return MemberChanges.fill(cluster.snapshot(), via, nodes);
    }

    private static StepResult store(PendingBackfill pending, String reason) {
        return StepResult.annotate(Annotations.NEWCOMERS, pending.text(), reason);
    }

    /** A write of its own, which whatever is planned after it has to wait for. The annotation may have been lost. */
    private static StepResult storeFirst(RunningCluster cluster, UnaryOperator<PendingBackfill> change, String reason) {
        Optional<PendingBackfill> stored = PendingBackfill.storedOn(cluster.object());
        PendingBackfill next = change.apply(
                stored.orElseGet(() -> PendingBackfill.none(cluster.pods().ready())));
        return StepResult.writeAnnotation(cluster.object(), Annotations.NEWCOMERS, next.text(), reason)
                .onlyIf(cluster.snapshot().hasFormed() && !stored.equals(Optional.of(next)));
    }
}
