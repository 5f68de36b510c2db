package dev.warrener.cluster.health;

import dev.warrener.api.Condition;
import dev.warrener.broker.LoginSetup;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.membership.Objections;
import dev.warrener.cluster.membership.RejoinStep;
import dev.warrener.cluster.membership.SplitBrain;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.rollout.RestartChoice;
import dev.warrener.cluster.step.BrokerProblem;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.SetAside;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the brokers' answers for what is wrong with them, and reports the condition {@code BrokersHealthy}. */
public record HealthStep(RunningCluster cluster, NodeStatuses statuses) {
    public static final StatusReason NO_ANSWER = new StatusReason("NoAnswer", "No broker has answered");
    public static final String BROKER_DOWN = "BrokerDown";

    private static final Version OLDEST_SUPPORTED = new Version(3, 13, 0);
    private static final StatusReason HEALTHY = new StatusReason(
            "Healthy", "Every node answers, has joined and holds its logs, with no alarm or partition");

    /** Takes what {@link RejoinStep} has returned, whose reasons are shown first. */
    public StepResult plan(SplitBrain nodes, StepResult rejoin, boolean isRotating) {
        if (statuses.whyDropped().isPresent()) {
            String message = "The brokers' answers are not kept: "
                    + statuses.whyDropped().get();
            StatusReason dropped = new StatusReason(SetAside.OVER_SHARE.reason(), message);
            return StepResult.cause(dropped).and(report(List.of(), Condition.Status.Unknown, dropped));
        }
        if (nodes.answering().isEmpty()) {
            StepResult silent =
                    silentBrokers().onlyIf(cluster.snapshot().stored().hasHeardBrokers());
            return silent.and(report(silent.waits(), Condition.Status.Unknown, NO_ANSWER));
        }
        NodeReport real = nodes.report(nodes.realNode());
        StepResult silent = silentBrokers();
        // A silent broker is the better explanation of a check that has failed.
        boolean reportsLogs =
                silent.waits().isEmpty() || statuses.logs().found().isPresent();
        Stream<StepResult> partitions = nodes.answering().stream().map(pod -> partition(pod, nodes.report(pod)));
        StepResult problems =
                silent.and(logs().onlyIf(reportsLogs), StepResult.all(partitions), membersWithoutPod(real));
        boolean isWhole = nodes.allJoined() && cluster.pods().allReady();
        StepResult dataLoss = isWhole ? DataLoss.check(cluster, statuses) : StepResult.NONE;

        List<StatusReason> faults = new ArrayList<>(problems.and(rejoin).waits());
        nodes.answering().forEach(pod -> faults.addAll(faultsThatLeaveItReady(pod, nodes.report(pod))));
        faults.addAll(dataLoss.warnings());
        StepResult healthy = report(faults, Condition.Status.True, HEALTHY);
        return problems.and(warnOfAccess(isRotating), warnOfVersion(real), dataLoss, healthy);
    }

    private static StepResult report(List<StatusReason> faults, Condition.Status otherwise, StatusReason why) {
        return faults.isEmpty()
                ? StepResult.report(ConditionType.BrokersHealthy, otherwise, why)
                : StepResult.of(new Effect.Report(ConditionType.BrokersHealthy, Condition.Status.False, faults));
    }

    /** The kernel accepts connections for a frozen broker, so its pod stays ready. */
    private StepResult silentBrokers() {
        String message =
                "Pod %s is ready, but its broker does not answer. If its log and its machine show no cause, delete the pod";
        return StepResult.all(cluster.pods().ownedAndReady().stream()
                .filter(pod -> statuses.runningReport(pod).isEmpty() && !isLeaving(pod.ordinal()))
                .map(pod -> problem("BrokerNotAnswering", message.formatted(pod.name()))));
    }

    private StepResult logs() {
        return StepResult.from(
                LogProblems.worst(statuses.logs(), cluster.pods().allReady()),
                found -> BrokerProblem.of(cluster.snapshot(), found.reason(), found.message(), found.patience()));
    }

    /** Such a member never comes back, yet counts towards every majority. */
    private StepResult membersWithoutPod(NodeReport report) {
        String message = " is a member of the cluster, but has no pod. Scale up to bring it back,"
                + " or remove it with rabbitmqctl forget_cluster_node";
        Stream<String> nodes = report.members().stream().sorted().filter(this::hasNoPod);
        return StepResult.all(nodes.map(node -> problem("MemberWithoutPod", node + message)));
    }

    private boolean hasNoPod(String node) {
        int ordinal = cluster.names().ordinalOfNode(node).orElse(-1);
        return ordinal >= cluster.pods().wanted() && !isLeaving(ordinal);
    }

    private boolean isLeaving(int ordinal) {
        return LeavingNode.isOf(cluster.object(), ordinal);
    }

    private StepResult partition(BrokerPod pod, NodeReport report) {
        String message =
                "Pod %s sees a network partition. Repair the network, and restart the nodes on the losing side";
        return report.partitioned() || isCutOffFromAPeer(pod)
                ? problem("Partitioned", message.formatted(pod.name()))
                : StepResult.NONE;
    }

    private List<StatusReason> faultsThatLeaveItReady(BrokerPod pod, NodeReport report) {
        List<StatusReason> faults = new ArrayList<>();
        // The others may have been asked a moment before the peer had booted, and are asked again soon.
        if (cluster.pods().allReady()
                && !isCutOffFromAPeer(pod)
                && cluster.pods().owned().stream().anyMatch(peer -> lacks(report, peer))) {
            faults.add(new StatusReason(BROKER_DOWN, "Pod " + pod.name() + " does not find every node running"));
        }
        if (!report.alarms().isEmpty()) {
            String lack = "Pod " + pod.name() + " is short of " + String.join(" and ", report.alarms());
            faults.add(new StatusReason("ResourceAlarm", lack + ", so publishers are blocked"));
        }
        return faults;
    }

    /** Khepri keeps no list of partitions. Both nodes must say so, since one may have booted after the other was asked. */
    private boolean isCutOffFromAPeer(BrokerPod pod) {
        return cluster.pods().owned().stream().anyMatch(peer -> misses(pod, peer) && misses(peer, pod));
    }

    /** A node answers a little before it has booted, and does not count itself as running until then. */
    private boolean misses(BrokerPod pod, BrokerPod peer) {
        return statuses.runningReport(pod)
                .filter(report -> report.runningMembers().stream().anyMatch(pod::isNode) && lacks(report, peer))
                .isPresent();
    }

    private static boolean lacks(NodeReport report, BrokerPod peer) {
        return report.members().stream().anyMatch(peer::isNode)
                && report.runningMembers().stream().noneMatch(peer::isNode);
    }

    private StepResult warnOfAccess(boolean isRotating) {
        if (!statuses.lockedOut()) {
            Optional<String> message = statuses.execFallback().map("Checks go through exec, which is slower: "::concat);
            return StepResult.from(message, text -> StepResult.warn("ManagementUnreachable", text));
        }
        String message =
                "Checks go through exec, and topology resources cannot log in. The brokers refuse the default user: "
                        + statuses.execFallback().orElse(LoginSetup.UNKNOWN_CAUSE);
        Effect lockedOut = new Effect.Warn(new StatusReason(StoredStatus.LOCKED_OUT, message), true);
        return StepResult.of(lockedOut).onlyIf(!isRotating);
    }

    private StepResult warnOfVersion(NodeReport report) {
        boolean isOld =
                !Version.parse(report.version()).orElse(OLDEST_SUPPORTED).isAtLeast(OLDEST_SUPPORTED);
        String message = "RabbitMQ %s is older than 3.13. It is left running, but checks and scaling may not work";
        StepResult old = StepResult.warn("UnsupportedVersion", message.formatted(report.version()));
        String what = "remove or rejoin nodes, or change the members of queues. Upgrade the operator";
        StepResult unknown = StepResult.from(Objections.unknownVersion(cluster.snapshot(), what), StepResult::warn);
        return old.onlyIf(isOld).and(unknown.onlyIf(cluster.pods().wanted() > 1));
    }

    /** With {@code growQueues} off, added nodes do not make the queues any safer, though users expect them to. */
    public static StepResult warnOfTooFewMembers(RunningCluster cluster) {
        boolean hasSpareNode = cluster.pods().wanted() >= RestartChoice.SMALLEST_WITH_A_SPARE_NODE;
        if (cluster.model().spec().scaling().growQueues()
                || !hasSpareNode
                || !cluster.pods().allReady()) {
            return StepResult.NONE;
        }
        String message =
                "With one node down, %s would lose its majority, and spec.scaling.growQueues is off. Give it more members";
        Stream<NodeReport> reports = cluster.statuses().stream().flatMap(NodeStatuses::runningReports);
        Stream<String> critical = reports.flatMap(report -> report.critical().orElse(List.of()).stream());
        return StepResult.from(
                critical.findFirst(), queue -> StepResult.warn("TooFewMembers", message.formatted(queue)));
    }

    private StepResult problem(String reason, String message) {
        return BrokerProblem.of(cluster.snapshot(), reason, message);
    }
}
