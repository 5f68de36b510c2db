package dev.warrener.cluster.plan;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.cluster.render.Blueprint;
import java.util.List;
import java.util.Optional;

/** Mends what the brokers show to be amiss, whatever the notes on the cluster say of how it came about. */
final class Repairs {
    private Repairs() {}

    /** Refills and reseats the members that lack their logs. */
    static void members(Draft draft, Pods pods, Census census, Survey survey) {
        boolean mendable = survey.logs()
                .found()
                .filter(inventory ->
                        !Placement.fill(inventory, List.of()).moves().isEmpty())
                .isPresent();
        if (mendable && pods.allReady() && !pods.owned().isEmpty()) {
            Stocktaking.fill(draft, census, pods.owned().get(0), List.of());
        }
    }

    /** A pod may be unready only because an operator left its node closed, or has lowered the size hint since it booted. */
    static void unreadyNodes(Draft draft, Blueprint blueprint, Pods pods, Census census, Survey survey) {
        int hint = Scaling.sizeHint(draft.snapshot(), blueprint, Optional.of(pods.statefulSet()));
        boolean formed = Scaling.hasFormed(draft.snapshot().cluster());
        for (BrokerPod pod : pods.owned()) {
            int ordinal = blueprint.names().ordinalOf(pod.name()).orElseThrow();
            boolean booted = survey.runningReport(pod).isPresent();
            boolean stays = hint > 0 && !Departure.isOf(draft.snapshot().cluster(), ordinal);
            if (stays && !pod.ready() && census.asks(pod) && (formed || booted)) {
                Errand errand = new Errand.ReopenNode(pod, hint, booted);
                // A rejoin closes its node itself, and that must not be undone halfway.
                if (draft.errands.stream().noneMatch(other -> isRejoinOf(other, pod))) {
                    draft.errands.add(errand);
                }
            }
        }
    }

    private static boolean isRejoinOf(Errand errand, BrokerPod pod) {
        return errand instanceof Errand.RejoinNode rejoin && rejoin.closes().contains(pod);
    }
}
