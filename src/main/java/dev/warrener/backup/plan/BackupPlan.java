package dev.warrener.backup.plan;

import dev.warrener.api.backup.BackupStatus;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What to do about a backup now. The status is written first, so each command can rely on the phase being stored.
 *
 * @param commands in order
 */
public record BackupPlan(BackupStatus status, List<Command> commands) {
    /** One thing to do. Doing it twice does no harm. */
    public sealed interface Command {}

    public record CreateJob(ObjectNode job) implements Command {}

    public record DeleteJob(KubeObject job) implements Command {}

    public record RequestHold(KubeObject cluster, BackupHold hold) implements Command {}

    public record ReleaseHold(KubeObject cluster) implements Command {}

    /** Has all nodes stop, for that long at most. */
    public record StopBrokers(BrokerPod via, int nodes, Duration longest) implements Command {}

    public record ResumeBrokers(List<BrokerPod> pods) implements Command {}
}
