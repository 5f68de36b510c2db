package dev.warrener.cluster.status;

import static java.util.function.Predicate.not;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cluster.credentials.RotationStep;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.storage.VolumeExpansionStep;
import dev.warrener.cluster.validate.InterNodeChecks;
import dev.warrener.limit.Excerpt;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps {@code status.operations}. An operation begins when a step first waits for it, and ends when the cluster waits for
 * nothing any more, so that a rolling restart includes the return of its last pod.
 */
public final class Operations {

    private static final int MOST_ENDED = 8;
    private static final int LONGEST_MESSAGE = 300;

    /** The operation that each reason of a wait belongs to. These types are stored, and are the start of events' reasons. */
    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry(StatusReasons.ROLLING_RESTART, "RollingRestart"),
            Map.entry(StatusReasons.SCALING_DOWN, "ScaleDown"),
            Map.entry(StatusReasons.SCALE_DOWN_BLOCKED, "ScaleDown"),
            Map.entry(StatusReasons.NODE_NOT_JOINED, "Rejoin"),
            Map.entry(StatusReasons.PLACING_MEMBERS, "Backfill"),
            Map.entry(StatusReasons.ROTATING_CREDENTIALS, RotationStep.OPERATION),
            Map.entry(VolumeExpansionStep.GROWING.reason(), VolumeExpansionStep.OPERATION),
            Map.entry(StatusReasons.MOVING_VOLUMES, "VolumeMove"),
            Map.entry(StatusReasons.RESTORING, "Restore"),
            Map.entry(StatusReasons.STOPPED_FOR_BACKUP, "BackupStop"),
            Map.entry(InterNodeChecks.FULL_STOP, "FullStop"));

    private Operations() {}

    public static boolean isUnderWay(OperationStatus operation) {
        return operation.endedAt() == null;
    }

    static List<OperationStatus> next(Snapshot snapshot, StepResult result, Optional<Pods> pods) {
        String now = snapshot.now().truncatedTo(ChronoUnit.SECONDS).toString();
        Map<String, String> seen = seenNow(snapshot, result, pods);
        List<OperationStatus> next = new ArrayList<>();
        for (OperationStatus operation : snapshot.operations()) {
            boolean goesOn = isUnderWay(operation)
                    && (seen.remove(operation.type()) != null
                            || !result.waits().isEmpty()
                            || isOnlyPaused(operation, snapshot, result));
            boolean ends = isUnderWay(operation) && !goesOn;
            next.add(
                    ends
                            ? new OperationStatus(operation.type(), operation.message(), operation.startedAt(), now)
                            : operation);
        }
        seen.forEach((type, message) ->
                next.add(new OperationStatus(type, Excerpt.of(message, LONGEST_MESSAGE), now, null)));
        List<OperationStatus> ended =
                next.stream().filter(not(Operations::isUnderWay)).toList();
        ended.subList(0, Math.max(0, ended.size() - MOST_ENDED)).forEach(next::remove);
        return next;
    }

    /** A pause is no wait, since the cluster is as its spec asks. */
    private static boolean isOnlyPaused(OperationStatus operation, Snapshot snapshot, StepResult result) {
        return switch (operation.type()) {
            case "RollingRestart" ->
                result.each(Effect.Report.class).anyMatch(report -> report.type() == ConditionType.RestartPending);
            case "VolumeMove" ->
                result.last(
                                        Effect.Moving.class,
                                        new Effect.Moving(snapshot.status().volumeMove()))
                                .status()
                        != null;
            default -> false;
        };
    }

    /** A volume that no pod mounts may never grow, and a request that was taken back stays a little above its volume. */
    private static boolean hasGrowingVolume(Snapshot snapshot, Pods pods) {
        return pods.statefulSet().claimTemplates().stream()
                .anyMatch(template -> snapshot.claimsFrom(ClaimTemplates.nameOf(template)).stream()
                        .filter(claim -> snapshot.ordinalOf(claim) < pods.wanted())
                        .map(VolumeClaim::of)
                        .anyMatch(claim -> claim.isGrowing()
                                && claim.capacityBytes().compareTo(ClaimTemplates.sizeOf(template)) < 0));
    }

    /** The message of each operation that this plan shows, by its type. */
    private static Map<String, String> seenNow(Snapshot snapshot, StepResult result, Optional<Pods> pods) {
        Map<String, String> seen = new LinkedHashMap<>();
        for (StatusReason wait : result.waits()) {
            Optional.ofNullable(TYPES.get(wait.reason())).ifPresent(type -> seen.putIfAbsent(type, wait.message()));
        }
        int before = snapshot.status().replicas();
        int after = pods.map(Pods::wanted).orElse(before);
        boolean wasStopped = ConditionType.Ready.in(snapshot.status())
                .map(Condition::reason)
                .equals(Optional.of(StatusReasons.SCALED_TO_ZERO));
        if (after > before && before > 0) {
            seen.put("ScaleUp", "The cluster grows from %d to %d nodes".formatted(before, after));
        } else if (after > 0 && wasStopped) {
            seen.put("Start", "The nodes start again");
        } else if (after == 0 && before > 0 && seen.isEmpty()) {
            seen.put("Stop", "All nodes stop, and their claims are kept");
        }
        if (pods.filter(found -> hasGrowingVolume(snapshot, found)).isPresent()) {
            seen.put(VolumeExpansionStep.OPERATION, VolumeExpansionStep.GROWING.message());
        }
        return seen;
    }
}
