package dev.warrener.cluster.health;

import dev.warrener.api.Condition;
import dev.warrener.broker.LoginSetup;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.membership.MemberMoves;
import dev.warrener.cluster.membership.Objections;
import dev.warrener.cluster.membership.RejoinStep;
import dev.warrener.cluster.membership.SplitBrain;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.StoredStatus;
import dev.warrener.cluster.rollout.RestartChoice;
import dev.warrener.cluster.step.BrokerProblem;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.SetAside;
import java.time.Duration;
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

    /** A long log takes its time to be copied. */
    private static final Duration CATCHING_UP_PATIENCE = Duration.ofMinutes(30);

    /** @param rejoin what {@link RejoinStep} has returned, whose reasons are shown first */
    public StepResult plan(StepResult.With<Boolean> rejoin, boolean credentialsChanging) {
        if (statuses.whyDropped().isPresent()) {
            StatusReason dropped = new StatusReason(
                    SetAside.OVER_SHARE.reason(),
                    "The brokers' answers are not kept: "
                            + statuses.whyDropped().get());
            return StepResult.cause(dropped)
                    .and(StepResult.report(ConditionType.BrokersHealthy, Condition.Status.Unknown, dropped));
        }
        SplitBrain nodes = new SplitBrain(cluster, statuses);
        if (nodes.answering().isEmpty()) {
            StepResult silent =
                    silentBrokers().onlyIf(cluster.snapshot().stored().hasHeardBrokers());
            return silent.and(report(silent.waits(), Condition.Status.Unknown, NO_ANSWER));
        }

        NodeReport real = nodes.report(nodes.realNode());
        StepResult silent = silentBrokers();
        // A silent broker is the better explanation of a check that has failed.
        StepResult problems = silent.and(
                logs().onlyIf(silent.waits().isEmpty()
                        || statuses.logs().found().isPresent()),
                StepResult.all(nodes.answering().stream().map(pod -> partition(pod, nodes.report(pod)))),
                membersWithoutPod(real));
        StepResult dataLoss =
                rejoin.value() && cluster.pods().allReady() ? DataLoss.check(cluster, statuses) : StepResult.NONE;

        List<StatusReason> faults =
                new ArrayList<>(problems.and(rejoin.result()).waits());
        nodes.answering().forEach(pod -> faults.addAll(faultsThatLeaveItReady(pod, nodes.report(pod))));
        faults.addAll(dataLoss.warnings());
        return problems.and(
                warnOfAccess(credentialsChanging),
                warnOfVersion(real),
                dataLoss,
                report(faults, Condition.Status.True, HEALTHY));
    }

    private static StepResult report(List<StatusReason> faults, Condition.Status otherwise, StatusReason why) {
        return faults.isEmpty()
                ? StepResult.report(ConditionType.BrokersHealthy, otherwise, why)
                : StepResult.of(new Effect.Report(ConditionType.BrokersHealthy, Condition.Status.False, faults));
    }

    /** The kernel accepts connections for a frozen broker, so its pod stays ready. */
    private StepResult silentBrokers() {
        return StepResult.all(cluster.pods().owned().stream()
                .filter(pod -> pod.ready()
                        && statuses.runningReport(pod).isEmpty()
                        && !LeavingNode.isOf(cluster.object(), pod.ordinal()))
                .map(pod -> problem(
                        "BrokerNotAnswering",
                        "Pod %s is ready, but its broker does not answer. If its log and its machine show no cause, delete the pod"
                                .formatted(pod.name()))));
    }

    private StepResult logs() {
        return LogProblems.of(statuses.logs(), cluster.pods().allReady())
                .map(problem -> problem(problem.reason(), problem.message()))
                .or(() -> LogProblems.catchingUp(statuses.logs(), cluster.pods().allReady())
                        .map(message -> BrokerProblem.of(
                                cluster.snapshot(), MemberMoves.AWAITING, message, CATCHING_UP_PATIENCE)))
                .orElse(StepResult.NONE);
    }

    /** Such a member never comes back, yet counts towards every majority. */
    private StepResult membersWithoutPod(NodeReport report) {
        return StepResult.all(
                report.members().stream()
                        .sorted()
                        .filter(member -> cluster.names()
                                .ordinalOfNode(member)
                                .filter(ordinal -> ordinal >= cluster.pods().wanted()
                                        && !LeavingNode.isOf(cluster.object(), ordinal))
                                .isPresent())
                        .map(
                                member -> problem(
                                        "MemberWithoutPod",
                                        member
                                                + " is a member of the cluster, but has no pod. Scale up to bring it back, or remove it with rabbitmqctl forget_cluster_node")));
    }

    private StepResult partition(BrokerPod pod, NodeReport report) {
        String message = "Pod %s sees a network partition. Mend the network, and restart the nodes on the losing side";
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
            faults.add(new StatusReason(
                    "ResourceAlarm",
                    "Pod %s is short of %s, so publishers are blocked"
                            .formatted(pod.name(), String.join(" and ", report.alarms()))));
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

    private StepResult warnOfAccess(boolean credentialsChanging) {
        if (!statuses.lockedOut()) {
            return statuses.execFallback()
                    .map(why -> StepResult.warn(new StatusReason(
                            "ManagementUnreachable", "Checks go through exec, which is slower: " + why)))
                    .orElse(StepResult.NONE);
        }
        String message =
                "Checks go through exec, and topology resources cannot log in. The brokers refuse the default user: "
                        + statuses.execFallback().orElse(LoginSetup.UNKNOWN_CAUSE);
        return StepResult.of(new Effect.Warn(new StatusReason(StoredStatus.LOCKED_OUT, message), true))
                .onlyIf(!credentialsChanging);
    }

    private StepResult warnOfVersion(NodeReport report) {
        Optional<StatusReason> old = Version.parse(report.version())
                .filter(version -> !version.isAtLeast(OLDEST_SUPPORTED))
                .map(unused -> new StatusReason(
                        "UnsupportedVersion",
                        "RabbitMQ " + report.version()
                                + " is older than 3.13. It is left running, but checks and scaling may not work"));
        Optional<StatusReason> unknown = Objections.unknownVersion(
                        cluster.snapshot(),
                        "remove or rejoin nodes, or change the members of queues. Upgrade the operator")
                .filter(unused -> cluster.pods().wanted() > 1);
        return StepResult.all(Stream.concat(old.stream(), unknown.stream()).map(StepResult::warn));
    }

    /** With growth off, more nodes look safer than they make the queues. */
    public static StepResult warnOfTooFewMembers(RunningCluster cluster) {
        Pods pods = cluster.pods();
        String message =
                "With one node down, %s would lose its majority, and spec.scaling.growQueues is off. Give it more members";
        return cluster.statuses().stream()
                .flatMap(NodeStatuses::runningReports)
                .flatMap(report -> report.critical().stream().flatMap(List::stream))
                .findFirst()
                .map(queue -> StepResult.warn(new StatusReason("TooFewMembers", message.formatted(queue))))
                .orElse(StepResult.NONE)
                .onlyIf(!cluster.model().spec().scaling().growQueues()
                        && pods.wanted() >= RestartChoice.SMALLEST_WITH_A_SPARE_NODE
                        && pods.allReady());
    }

    private StepResult problem(String reason, String message) {
        return BrokerProblem.of(cluster.snapshot(), reason, message);
    }
}
