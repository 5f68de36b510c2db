package dev.warrener.scenario;

import dev.warrener.scenario.Inspection.Complaint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Inspects the brokers each time the status turns green, and fails the run if the status is not true. */
final class Judge {
    static final Duration POLL_INTERVAL = Duration.ofSeconds(10);

    /** The time to notice a change in a broker: one poll, and the time-outs of its requests. */
    static final Duration NOTICE = POLL_INTERVAL.plusSeconds(30);

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

    /** A time through which the status stays green, the operator runs and the pods stay the same. */
    private record Window(Instant greenSince, Instant operatorUpSince, List<Pod> pods) {}

    private record Approval(Window window, long generation, int fewestMembers) {}

    private final StatusWatch watch;
    private final Resource resource;
    private final Pods pods;
    private final Staleness staleness;
    private final Freezer freezer;
    private final Transcript transcript;
    private final AtomicInteger approvals = new AtomicInteger();
    private volatile Optional<Approval> approval = Optional.empty();

    Judge(Context context, Freezer freezer) {
        watch = context.watch();
        resource = context.resource();
        pods = context.pods();
        staleness = context.staleness();
        transcript = context.transcript();
        this.freezer = freezer;
    }

    /** Runs until it is interrupted or has a verdict against the operator. */
    void keepJudging() {
        while (true) {
            Time.pause(Time.TICK);
            window().ifPresent(this::checkFrozenBrokersAreNoticed);
            window().filter(window -> !isApproved(window) && !freezer.anyIsFrozen())
                    .ifPresent(this::inspect);
        }
    }

    /** Whether the status is green at this generation, and has been found true. */
    boolean approves(long generation) {
        return approval.filter(given -> given.generation() == generation && isOpen(given.window()))
                .isPresent();
    }

    /** Of any replicated queue, when the status was last found true. */
    int fewestMembers() {
        return approval.map(Approval::fewestMembers).orElse(0);
    }

    int approvals() {
        return approvals.get();
    }

    private void inspect(Window window) {
        Status status = watch.latest().orElseThrow().status();
        var inspection = new Inspection(pods, status, window.pods());
        Instant start = Instant.now();
        for (int looks = 1; ; looks++) {
            boolean overdue = Time.hasPassed(NOTICE, start);
            List<Complaint> complaints = inspection.look(() -> isUndisturbed(window, start));
            if (!isUndisturbed(window, start) || !serverConfirms(window, status)) {
                transcript.note("judge   no verdict, since the status or a pod changed meanwhile");
                return;
            }
            if (complaints.isEmpty()) {
                approval = Optional.of(new Approval(window, status.generation(), inspection.fewestMembers()));
                approvals.incrementAndGet();
                transcript.note("judge   green is true; each queue has %d or more members"
                        .formatted(inspection.fewestMembers()));
                return;
            }

            String text = complaints.stream().map(Complaint::text).collect(Collectors.joining("; "));
            // A status that turned green after the last step has had its chance to see an empty member.
            boolean inexcusable = looks > 1
                    && staleness.endedBefore(window.greenSince())
                    && complaints.stream().anyMatch(Complaint::emptyMember);
            if (overdue || inexcusable) {
                throw new AssertionError("The status has been green for %d s, but %s"
                        .formatted(secondsSince(window.greenSince()), text));
            }
            transcript.note("judge   will look again, because " + text);
            Time.pause(BETWEEN_LOOKS);
        }
    }

    private void checkFrozenBrokersAreNoticed(Window window) {
        boolean hadTime =
                Time.hasPassed(NOTICE, window.greenSince()) && Time.hasPassed(NOTICE, window.operatorUpSince());
        Optional<Pod> frozen = freezer.frozenFor(NOTICE);
        if (hadTime && frozen.isPresent() && resource.read().isGreen()) {
            throw new AssertionError("The status is still green, though %s has been frozen for %d s"
                    .formatted(frozen.get().name(), NOTICE.toSeconds()));
        }
    }

    private Optional<Window> window() {
        Optional<Instant> operatorUp = staleness.operatorUpSince();
        return watch.latest()
                .filter(seen -> seen.status().isGreen() && operatorUp.isPresent())
                .map(seen -> new Window(seen.since(), operatorUp.orElseThrow(), pods.cached()));
    }

    private boolean isOpen(Window window) {
        return window().equals(Optional.of(window));
    }

    private boolean isApproved(Window window) {
        return approval.filter(given -> given.window().equals(window)).isPresent();
    }

    private boolean isUndisturbed(Window window, Instant start) {
        return isOpen(window) && !freezer.anyWasFrozenSince(start);
    }

    /** The watches may be behind. */
    private boolean serverConfirms(Window window, Status judged) {
        Status now = resource.read();
        return now.isGreen()
                && now.generation() == judged.generation()
                && pods.fresh().equals(window.pods());
    }

    private static long secondsSince(Instant time) {
        return Duration.between(time, Instant.now()).toSeconds();
    }
}
