package dev.warrener.cluster.observe;

import dev.warrener.cluster.health.HealthPoll;
import dev.warrener.cluster.health.PodFailures;
import dev.warrener.cluster.membership.LeavingNode;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.validate.ClusterSettings;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What the brokers say of themselves, and when they are asked again. */
public final class BrokerView {
    /** A pod that is merely booting is left in peace. */
    private static final Duration BOOT_TIME = Duration.ofSeconds(30);

    /** How old an answer may be for a node to be stopped on it. */
    private static final Duration FRESH = Duration.ofSeconds(5);

    private static final Duration POLL_WHILE_WAITING = Duration.ofSeconds(15);
    private static final Duration STATUS_WAITS = Duration.ofSeconds(20);

    /** One period of the readiness probe. */
    private static final Duration OTHERS_FOLLOW = Duration.ofSeconds(10);

    /** Each exec starts an Erlang runtime in the pod, and each refused login is a line in the broker's log. */
    private static final int SLOWER_BY_DETOUR = 5;

    private static final int QUICK_REPEATS = 2;

    private final Draft draft;
    private final Snapshot snapshot;
    private final Pods pods;
    private final List<BrokerPod> asked;
    private final String subject;
    private boolean hurried;
    private boolean aboutToAct;
    private boolean upgradeIsHeld;
    private boolean asksUnreadyThroughExec;

    public BrokerView(Draft draft, Pods pods) {
        this.draft = draft;
        this.snapshot = draft.snapshot();
        this.pods = pods;
        asked = pods.owned().stream()
                .filter(pod -> pod.ready() || isOverdue(pod))
                .toList();
        // No answer from before a change was made may let it restart a node.
        String rollingTo =
                pods.revision().filter(unused -> !pods.outdated().isEmpty()).orElse("");
        // Nor may one from before a node was forgotten be taken to show a member with no pod.
        String departed = LeavingNode.isOf(snapshot.cluster(), pods.wanted()) ? " departed " : "";
        subject = readySubject(pods)
                + snapshot.cluster().meta().annotation(Annotations.CREDENTIALS).orElse("")
                + rollingTo
                + departed
                + asked.stream().filter(pod -> !pod.ready()).map(BrokerPod::uid).collect(joining(" "));
    }

    /** The latest survey, if it was of the pods as they are now. */
    public Optional<NodeStatuses> current() {
        return ofTheReadyPods(snapshot, pods).filter(statuses -> statuses.subject().equals(subject));
    }

    /** The latest survey, if the same pods were ready then. It is good enough for the status, but not to act on. */
    public static Optional<NodeStatuses> ofTheReadyPods(Snapshot snapshot, Pods pods) {
        BrokerState known = snapshot.memory().brokers();
        return known.statuses()
                .filter(statuses -> !known.isStale() && statuses.subject().startsWith(readySubject(pods)));
    }

    /** Why a change that rests on RabbitMQ's internals is not made, if a node is of a series that we do not know. */
    public Optional<StatusReason> declined(String deedAndWayOut) {
        return snapshot.memory()
                .brokers()
                .statuses()
                .flatMap(NodeStatuses::unknownVersion)
                .map(version -> StatusReason.stall(
                        "UnknownVersion",
                        "This release of the operator does not know the internals of RabbitMQ %s, so it does not %s"
                                .formatted(version, deedAndWayOut)));
    }

    /** The current survey if it is recent enough to stop a node on. Asking for it keeps surveys coming that fast. */
    public Optional<NodeStatuses> fresh() {
        aboutToAct = true;
        return current().filter(statuses -> statuses.at().plus(FRESH).isAfter(snapshot.now()));
    }

    /** Whether surveys include that pod. */
    public boolean asks(BrokerPod pod) {
        return asked.contains(pod);
    }

    /** Only through exec can a broker say that it does not run. */
    public void askUnreadyThroughExec() {
        asksUnreadyThroughExec = true;
    }

    /** Whether the current survey has an answer from the broker of every ready pod. */
    public boolean hasHeardAllReady() {
        return current()
                .filter(statuses -> pods.owned().stream()
                        .filter(BrokerPod::ready)
                        .allMatch(pod -> statuses.runningReport(pod).isPresent()))
                .isPresent();
    }

    public void hurry() {
        hurried = true;
    }

    /** Has the brokers asked at once, and then often, for all that the upgrade gate rests on. */
    public void askForUpgrade() {
        hurried = true;
        upgradeIsHeld = true;
    }

    /** Comes last, when it is known whether anything is in a hurry. */
    public void planSurvey(BrokerTask.Access access, ClusterSettings settings) {
        if (awaitsOnlyReadiness()) {
            draft.awaitsOnlyReadiness = true;
            draft.reached(snapshot.now().plus(BOOT_TIME));
        }
        // While a pod stops or others are about to be ready, any answer would be outdated within seconds.
        if (asked.isEmpty() || isAnyJustStopping() || awaitsOthers()) {
            return;
        }
        Optional<NodeStatuses> known = current();
        Optional<Duration> deprecations = upgradeIsHeld
                ? Optional.of(Duration.ZERO)
                : Optional.of(settings.deprecationsInterval()).filter(unused -> settings.checkDeprecatedFeatures());
        if (known.filter(this::isSettled).isPresent()) {
            draft.poll = Optional.of(new HealthPoll(statuses(access, deprecations), settings.pollInterval()));
        } else if (known.isEmpty() || draft.reached(dueAt(known.get(), settings))) {
            draft.tasks.add(statuses(access, deprecations));
        }
    }

    /**
     * Whether a pod has just become ready while others are still starting. The status then waits for those a little,
     * so that it is written once. Meanwhile it says only that the cluster is less ready than it is.
     */
    public boolean awaitsOthers() {
        if (!awaitsOnlyReadiness()
                || !StatusBuilder.awaitsMorePods(snapshot, pods.ready().size())) {
            return false;
        }
        return lastBecameReady()
                .filter(since -> !draft.reached(since.plus(OTHERS_FOLLOW)))
                .isPresent();
    }

    /** Whether a survey is about to come in that the status should wait for, so as to be written once and to be right. */
    public boolean isImminent() {
        if (current().isPresent()
                || snapshot.memory().brokers().isStale()
                || asked.isEmpty()
                || isAnyJustStopping()
                || !StatusBuilder.isOfCurrentGeneration(snapshot)) {
            return false;
        }
        // The stored status rests on a survey that a new process has yet to repeat, even if no broker answered it.
        if (snapshot.memory().brokers().statuses().isEmpty()
                && (StatusBuilder.restsOnBrokers(snapshot) || (pods.allReady() && StatusBuilder.hasAllPodsReady(snapshot)))) {
            return true;
        }
        if (!pods.allReady()) {
            return false;
        }
        return !draft.reached(lastBecameReady().orElseThrow().plus(STATUS_WAITS));
    }

    private Optional<Instant> lastBecameReady() {
        return asked.stream().flatMap(pod -> pod.readySince().stream()).max(Instant::compareTo);
    }

    private boolean awaitsOnlyReadiness() {
        return draft.waits.stream().map(StatusReason::reason).toList().equals(List.of("PodsNotReady"))
                && draft.refusals.isEmpty()
                && pods.outdated().isEmpty()
                && draft.tasks.stream().allMatch(BrokerTask.ReadNodeStatuses.class::isInstance)
                && !(aboutToAct || hurried);
    }

    private BrokerTask.ReadNodeStatuses statuses(BrokerTask.Access access, Optional<Duration> deprecationsInterval) {
        Optional<NodeStatuses> last = snapshot.memory().brokers().statuses();
        // A node is back in its queues a little before its pod is ready, which is not worth a status of its own.
        Optional<String> kept = last.filter(statuses ->
                        pods.owned().stream().anyMatch(pod -> pod.running() && !pod.ready() && !pod.stopping())
                                && statuses.subject().startsWith(readySubject(pods)))
                .map(NodeStatuses::quorumStatus);
        String id = "survey " + subject + " after " + last.map(NodeStatuses::at).orElse(Instant.EPOCH);
        // An exec slows a boot down further, and only a restart or a removal must know that a broker is not running.
        boolean askBooting = asksUnreadyThroughExec || !pods.outdated().isEmpty();
        return new BrokerTask.ReadNodeStatuses(id, subject, asked, pods.wanted(), access, deprecationsInterval, askBooting, kept);
    }

    /** Whether every pod is ready and has answered over HTTP, and nothing waits for what they say next. */
    private boolean isSettled(NodeStatuses statuses) {
        return !(aboutToAct || hurried)
                && pods.allReady()
                && !deservesRepeat()
                && !snapshot.memory().brokers().isMembershipChanged()
                && statuses.execFallback().isEmpty()
                && statuses.runningReports().count() == pods.wanted();
    }

    /** One lost call would otherwise show in the status for several poll intervals. */
    private boolean deservesRepeat() {
        int patchy = snapshot.memory().brokers().degradedInARow();
        return pods.allReady() && patchy > 0 && patchy <= QUICK_REPEATS;
    }

    private Instant dueAt(NodeStatuses statuses, ClusterSettings settings) {
        if (snapshot.memory().brokers().isMembershipChanged()) {
            return statuses.at();
        }
        if (deservesRepeat()
                || (upgradeIsHeld && statuses.freshDeprecations(snapshot.now()).isEmpty())) {
            return statuses.at().plus(FRESH);
        }
        boolean unwell = !asked.stream().allMatch(BrokerPod::ready);
        if (aboutToAct || hurried || unwell) {
            return statuses.at().plus(aboutToAct ? FRESH : POLL_WHILE_WAITING);
        }
        boolean execFallback = statuses.execFallback().isPresent() || statuses.reports().isEmpty();
        Duration interval = settings.pollInterval().multipliedBy(execFallback ? SLOWER_BY_DETOUR : 1);
        // Up to a fifth more, and another share each time, so that a fleet does not ask all at once.
        long share = Math.floorMod(Objects.hash(snapshot.cluster().meta().uid(), statuses.at()), 200);
        return statuses.at().plus(interval).plus(interval.multipliedBy(share).dividedBy(1000));
    }

    private boolean isAnyJustStopping() {
        return pods.all().stream()
                .flatMap(pod -> pod.stoppingSince().stream())
                .anyMatch(since -> !draft.reached(since.plus(PodFailures.STOPPING_PATIENCE)));
    }

    private boolean isOverdue(BrokerPod pod) {
        return !pod.stopping()
                && pod.runningSince()
                        .filter(since -> draft.reached(since.plus(BOOT_TIME)))
                        .isPresent();
    }

    /** A container that has restarted in its pod counts as another. */
    private static String readySubject(Pods pods) {
        return pods.wanted()
                + pods.owned().stream()
                        .filter(BrokerPod::ready)
                        .map(pod -> pod.uid() + "@" + pod.runningSince().orElse(Instant.EPOCH))
                        .collect(joining(" ", " [", "] "));
    }
}
