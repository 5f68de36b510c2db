package dev.warrener.cluster.health;

import dev.warrener.cluster.membership.DataId;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import java.util.Collections;
import java.util.List;

/** Notices a cluster that has come back with none of its data. */
final class DataLoss {

    /** Stores the id of the present data, or else warns that the former data is lost. */
    static StepResult check(RunningCluster cluster, NodeStatuses statuses) {
        if (statuses.dataId().isEmpty()) {
            return StepResult.NONE;
        }
        List<String> claimUids =
                DataId.claimUidsOf(cluster.snapshot(), cluster.pods().wanted());
        DataId present = new DataId(cluster.object().meta().uid(), statuses.dataId(), claimUids);
        boolean lost = DataId.storedOn(cluster.object())
                .filter(former -> isLost(former, present, cluster.pods()))
                .isPresent();
        if (!lost || cluster.snapshot().brokers().polls().wasImported(statuses.dataId())) {
            return StepResult.annotate(Annotations.DATA_ID, present.text(), "the brokers hold this data");
        }
        String message =
                "The cluster has come back with none of its former data: its queues, messages and users are gone."
                        + " Restore its volumes, or accept the loss by removing the annotation " + Annotations.DATA_ID;
        return StepResult.of(new Effect.Warn(new StatusReason(StatusReasons.DATA_LOST, message), true));
    }

    /**
     * Imported definitions can set the id, so it takes two signs of three: another id, none of the former claims, and
     * pods that all started empty.
     */
    private static boolean isLost(DataId former, DataId present, Pods pods) {
        boolean otherId = !former.id().equals(present.id());
        boolean otherClaims = Collections.disjoint(former.claimUids(), present.claimUids());
        boolean allEmpty = pods.owned().stream().allMatch(BrokerPod::startedEmpty);
        return otherId
                ? otherClaims || allEmpty
                : otherClaims && allEmpty && !former.claimUids().isEmpty();
    }
}
