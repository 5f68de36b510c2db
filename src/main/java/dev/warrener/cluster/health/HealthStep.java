package dev.warrener.cluster.health;

import dev.warrener.api.Condition;
import dev.warrener.broker.LoginSetup;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.membership.MemberMoves;
import dev.warrener.cluster.membership.PendingBackfill;
import dev.warrener.cluster.membership.SplitBrain;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.SetAside;

import dev.warrener.broker.BrokerException.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Reads a survey for what is wrong with the brokers, and has a node that is in a cluster of its own rejoined. */
public final class HealthStep {
    public static final Draft.Diagnosis UNKNOWN =
            new Draft.Diagnosis(Condition.Status.Unknown, List.of(new StatusReason("NoAnswer", "No broker has answered")));

    private static final Version OLDEST_SUPPORTED = new Version(3, 13, 0);
    private static final String NOT_JOINED = "NodeNotJoined";

    /** What the brokers mend by themselves, such as an election or a short partition, is over by then. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** A long log takes its time to be copied. */
    private static final Duration CATCHING_UP_PATIENCE = Duration.ofMinutes(30);

    private final Draft draft;
    private final Pods pods;
    private final BrokerView census;
    private final NodeStatuses statuses;
    private final Names names;
    private final SplitBrain strays;
    private final List<StatusReason> ailments = new ArrayList<>();

    public HealthStep(Draft draft, Pods pods, BrokerView census, NodeStatuses statuses) {
        this.draft = draft;
        this.pods = pods;
        this.census = census;
        this.statuses = statuses;
        this.names = draft.snapshot().names();
        this.strays = new SplitBrain(draft.snapshot(), pods, statuses);
    }

    /** Returns whether every node that answered is in the one cluster. */
    public boolean assess(boolean credentialsChanging) {
        if (statuses.whyDropped().isPresent()) {
            StatusReason dropped = new StatusReason(
                    SetAside.OVER_SHARE.reason(),
                    "The brokers' answers are not kept: " + statuses.whyDropped().get());
            draft.health = Optional.of(new Draft.Diagnosis(Condition.Status.Unknown, List.of(dropped)));
            draft.waits.add(0, dropped);
            return true;
        }
        List<BrokerPod> answering = strays.answering();
        if (!answering.isEmpty() || StatusBuilder.hasHeardBrokers(draft.snapshot().cluster())) {
            reportSilent();
        }
        if (answering.isEmpty()) {
            draft.health = Optional.of(ailments.isEmpty() ? UNKNOWN : unhealthy());
            return true;
        }

        BrokerPod anchor = strays.anchor();
        List<BrokerPod> outside = strays.all();
        // A silent broker is the better explanation of a check that has failed.
        if (ailments.isEmpty() || statuses.logs().found().isPresent()) {
            LogProblems.of(statuses.logs(), pods.allReady()).ifPresent(this::serious);
        }
        answering.forEach(this::examine);
        reportMembersWithoutPod(report(anchor));
        outside.stream().filter(pod -> ordinal(pod) < pods.wanted()).forEach(pod -> rejoin(pod, anchor));
        examineAccess(credentialsChanging);
        warnOfVersion(report(anchor));
        if (outside.isEmpty() && pods.allReady()) {
            DataLoss.check(draft, pods, statuses).ifPresent(ailments::add);
        }

        draft.health = Optional.of(
                ailments.isEmpty()
                        ? new Draft.Diagnosis(
                                Condition.Status.True,
                                List.of(
                                        new StatusReason(
                                                "Healthy",
                                                "Every node answers, has joined and holds its logs, with no alarm or partition")))
                        : unhealthy());
        return outside.isEmpty();
    }

    private Draft.Diagnosis unhealthy() {
        return new Draft.Diagnosis(Condition.Status.False, ailments);
    }

    /** The kernel accepts connections for a frozen broker, so its pod stays ready. */
    private void reportSilent() {
        pods.owned().stream()
                .filter(pod -> pod.ready() && statuses.runningReport(pod).isEmpty() && !isLeaving(ordinal(pod)))
                .forEach(pod -> serious(StatusReason.stall(
                        "BrokerNotAnswering",
                        "Pod %s is ready, but its broker does not answer. If its log and its machine show no cause, delete the pod"
                                .formatted(pod.name()))));
    }

    /** Such a member never comes back, yet counts towards every majority. */
    private void reportMembersWithoutPod(NodeReport report) {
        for (String member : new TreeSet<>(report.members())) {
            names.ordinalOfNode(member)
                    .filter(ordinal -> ordinal >= pods.wanted() && !isLeaving(ordinal))
                    .ifPresent(ordinal -> serious(StatusReason.stall(
                            "MemberWithoutPod",
                            "%s is a member of the cluster, but has no pod. Scale up to bring it back, or remove it with rabbitmqctl forget_cluster_node"
                                    .formatted(member))));
        }
    }

    private void examine(BrokerPod pod) {
        NodeReport report = report(pod);
        if (report.partitioned() || isCutOffFromAPeer(pod)) {
            serious(StatusReason.stall(
                    "Partitioned",
                    "Pod %s sees a network partition. Mend the network, and restart the nodes on the losing side"
                            .formatted(pod.name())));
        }
        // The others may have been asked a moment before it had booted, and are asked again soon.
        if (pods.allReady() && !isCutOffFromAPeer(pod) && pods.owned().stream().anyMatch(peer -> lacks(report, peer))) {
            ailments.add(new StatusReason(StatusBuilder.BROKER_DOWN, "Pod " + pod.name() + " does not find every node running"));
        }
        if (!report.alarms().isEmpty()) {
            ailments.add(new StatusReason(
                    "ResourceAlarm",
                    "Pod %s is short of %s, so publishers are blocked"
                            .formatted(pod.name(), String.join(" and ", report.alarms()))));
        }
    }

    private void examineAccess(boolean credentialsChanging) {
        if (!statuses.lockedOut()) {
            statuses.execFallback()
                    .ifPresent(why -> draft.warnings.add(
                            new StatusReason("ManagementUnreachable", "Checks go through exec, which is slower: " + why)));
        } else if (!credentialsChanging) {
            draft.warnings.add(
                    0,
                    new StatusReason(
                            StatusBuilder.LOCKED_OUT,
                            "Checks go through exec, and topology resources cannot log in. The brokers refuse the default user: "
                                    + statuses.execFallback().orElse(LoginSetup.UNKNOWN_CAUSE)));
        }
    }

    /** Khepri keeps no list of partitions. Both must say so, since one may have booted after the other was asked. */
    private boolean isCutOffFromAPeer(BrokerPod pod) {
        return pods.owned().stream().anyMatch(peer -> misses(pod, peer) && misses(peer, pod));
    }

    /** A node answers a little before it has booted, and does not count itself as running until then. */
    private boolean misses(BrokerPod pod, BrokerPod peer) {
        return statuses.runningReport(pod)
                .filter(report -> report.runningMembers().stream().anyMatch(pod::isNode))
                .filter(report -> lacks(report, peer))
                .isPresent();
    }

    private static boolean lacks(NodeReport report, BrokerPod peer) {
        return report.members().stream().anyMatch(peer::isNode)
                && report.runningMembers().stream().noneMatch(peer::isNode);
    }

    /** The errand resets nothing that it cannot prove to be empty, and its refusal is what the status then says. */
    private void rejoin(BrokerPod pod, BrokerPod anchor) {
        String problem = "Pod " + pod.name() + " is not a member of the cluster";
        List<BrokerPod> companions = strays.newCluster(pod).orElse(List.of()).stream()
                .filter(other -> !other.equals(pod))
                .toList();
        if (report(pod).members().size() > 1 && companions.isEmpty()) {
            serious(
                    StatusReason.stall(
                            NOT_JOINED,
                            problem + ", but of another with other nodes. It may hold data, so it is not reset."
                                    + " Save what you need, then delete the claims and pods of those nodes, one node at a time"));
            return;
        }
        if (companions.stream().anyMatch(other -> ordinal(other) < pods.wanted() && strays.goesBefore(other, pod))) {
            return;
        }
        PendingBackfill.expectStray(draft, pods, ordinal(pod));
        Optional<StatusReason> declined =
                census.declined("rejoin %s. If it holds nothing, run rabbitmqctl stop_app, reset and join_cluster there"
                        .formatted(pod.name()));
        if (declined.isPresent()) {
            decisive(declined.get());
            return;
        }
        BrokerTask task = new BrokerTask.RejoinNode(
                pod, names.node(ordinal(pod)), isStillEmpty(pod), companions, anchor, names.node(ordinal(anchor)));
        draft.tasks.add(task);
        Optional<BrokerTask.Failure> failure = draft.snapshot().memory().brokers().failure(task);
        if (failure.isEmpty()) {
            decisive(new StatusReason(NOT_JOINED, problem + "; rejoining it"));
        } else if (failure.get().fault() == Fault.DECLINED) {
            decisive(StatusReason.stall(NOT_JOINED, problem + ": " + failure.get().cause()));
        } else {
            serious(StatusReason.stall(
                    NOT_JOINED,
                    problem + ": " + failure.get().cause() + ". If that lasts, delete its claim and its pod"));
        }
    }

    private void warnOfVersion(NodeReport report) {
        if (Version.parse(report.version())
                .filter(version -> !version.isAtLeast(OLDEST_SUPPORTED))
                .isPresent()) {
            draft.warnings.add(new StatusReason(
                    "UnsupportedVersion",
                    "RabbitMQ " + report.version()
                            + " is older than 3.13. It is left running, but checks and scaling may not work"));
        }
        if (pods.wanted() > 1) {
            census.declined("remove or rejoin nodes, or change the members of queues. Upgrade the operator")
                    .ifPresent(draft.warnings::add);
        }
    }

    /** The cluster is not Ready with this. One that needs a person does so only once it has lasted. */
    private void serious(StatusReason finding) {
        Duration patience = finding.reason().equals(MemberMoves.AWAITING) ? CATCHING_UP_PATIENCE : PATIENCE;
        boolean hasLasted = StatusBuilder.isStalledOn(draft.snapshot(), finding.reason())
                || draft.reached(draft.snapshot().memory().brokers().lastClean().plus(patience));
        decisive(hasLasted ? finding : new StatusReason(finding.reason(), finding.message()));
        census.hurry();
    }

    private void decisive(StatusReason finding) {
        ailments.add(0, finding);
        draft.waits.add(0, finding);
    }

    private boolean isLeaving(int ordinal) {
        return LeavingNode.isOf(draft.snapshot().cluster(), ordinal);
    }

    private boolean isStillEmpty(BrokerPod pod) {
        return PendingBackfill.isStillEmpty(draft.snapshot(), pod);
    }

    private NodeReport report(BrokerPod pod) {
        return statuses.runningReport(pod).orElseThrow();
    }

    private int ordinal(BrokerPod pod) {
        return names.ordinalOf(pod.name()).orElseThrow();
    }
}
