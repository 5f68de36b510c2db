package dev.warrener.scenario;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits for Ready as a person on call would, who does nothing until the status is Stalled and then what it says. */
final class Recovery {
    /** How long a stall may last with nothing to explain it. One can outlive its cause by a restart of a broker. */
    private static final Duration UNEXPLAINED = Duration.ofMinutes(2);

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(20);
    private static final String RELEASE_FILE = "/var/lib/rabbitmq/.skip-pre-stop-checks";

    private final Context context;
    private final Judge judge;
    private final Freezer freezer;
    private final Volumes volumes;
    private final Duration bound;

    Recovery(Context context, Judge judge, Freezer freezer, Volumes volumes, Duration bound) {
        this.context = context;
        this.judge = judge;
        this.freezer = freezer;
        this.volumes = volumes;
        this.bound = bound;
    }

    /** The bound starts again with each new remedy, but not when one is repeated. */
    void awaitReady(int replicas) {
        Map<Remedy, Instant> applied = new HashMap<>();
        Instant boundStart = Instant.now();
        Instant stallStart = Instant.now();
        String stallReason = "";
        while (true) {
            Status status = context.resource().read();
            if (isReady(status, replicas)) {
                volumes.forgetLoss();
                return;
            }

            String reason = status.isStalled() ? status.reason("Stalled") : "";
            if (!reason.equals(stallReason)) {
                stallReason = reason;
                stallStart = Instant.now();
            }
            if (status.isStalled() && context.staleness().operatorUpSince().isPresent()) {
                Optional<Remedy> remedy = Remedy.of(stall(status, stallStart));
                if (remedy.isEmpty() && Time.hasPassed(UNEXPLAINED, stallStart)) {
                    throw new AssertionError(
                            "No remedy fits this stall, after %s: %s".formatted(applied.keySet(), status));
                }
                if (remedy.isPresent() && isDue(applied.get(remedy.get()))) {
                    apply(remedy.get(), replicas);
                    if (applied.put(remedy.get(), Instant.now()) == null) {
                        boundStart = Instant.now();
                    }
                }
            }

            if (Time.hasPassed(bound, boundStart)) {
                throw new AssertionError(overdue(status, replicas, List.copyOf(applied.keySet())));
            }
            context.tasks().pause(1);
        }
    }

    private static boolean isDue(Instant lastAttempt) {
        return lastAttempt == null || Time.hasPassed(BETWEEN_ATTEMPTS, lastAttempt);
    }

    private boolean isReady(Status status, int replicas) {
        if (status.replicas() != replicas || !context.tasks().faults().isEmpty()) {
            return false;
        }
        if (replicas == 0) {
            boolean stopped = status.isCurrent() && status.reason("Ready").equals("ScaledToZero");
            return stopped && context.pods().cached().isEmpty();
        }
        return status.isGreen() && judge.approves(status.generation());
    }

    private String overdue(Status status, int replicas, List<Remedy> remedies) {
        String state = status.isStalled() ? "still Stalled" : "neither Ready and healthy nor Stalled";
        String text = "After %d s, the cluster of %d is %s: %s".formatted(bound.toSeconds(), replicas, state, status);
        if (!remedies.isEmpty()) {
            text += ". Remedies applied: " + remedies;
        }
        List<String> faults = context.tasks().faults();
        return faults.isEmpty() ? text : text + ". Steps that have not ended: " + faults;
    }

    private Remedy.Stall stall(Status status, Instant since) {
        return new Remedy.Stall(
                status.reason("Stalled"),
                status.message("Stalled"),
                Duration.between(since, Instant.now()),
                context.resource().isMisspelt(),
                freezer.anyIsFrozen(),
                context.pods().cached().stream().filter(Pod::stopping).toList(),
                context.resource().newestImageInUse(context.pods()).filter(image -> !image.equals(status.image())),
                volumes.lost());
    }

    private void apply(Remedy remedy, int replicas) {
        context.transcript().note("remedy  " + remedy);
        if (remedy instanceof Remedy.DeleteQueue delete) {
            context.load().readBackAndDelete(delete.queue()).ifPresent(this::noteFailure);
        } else if (remedy instanceof Remedy.RevertConfig) {
            context.resource().revertMisspelling();
        } else if (remedy instanceof Remedy.EnableFeatureFlags) {
            runOnAnyBroker("rabbitmqctl", "enable_feature_flag", "all");
        } else if (remedy instanceof Remedy.SetImage set) {
            context.resource().setImage(set.image());
        } else if (remedy instanceof Remedy.RestoreSize) {
            context.resource().restoreSize();
        } else if (remedy instanceof Remedy.Release release) {
            release.pods().forEach(pod -> run(pod, "touch", RELEASE_FILE));
        } else if (remedy instanceof Remedy.AddMembers add) {
            addMembers(add.queue(), replicas);
        } else if (remedy instanceof Remedy.ReplaceVolume replace) {
            volumes.lose(replace.ordinal());
            // A node that fails to join a second time has no excuse.
            volumes.forgetLoss();
        } else if (remedy instanceof Remedy.Thaw) {
            freezer.thawAll();
        } else {
            throw new IllegalArgumentException("There is no way to apply " + remedy);
        }
    }

    private void addMembers(Queue queue, int replicas) {
        for (int ordinal = 0; ordinal < replicas; ordinal++) {
            String node = context.pods().nodeName(ordinal);
            if (queue.type() == Queue.Type.STREAM) {
                runOnAnyBroker("rabbitmq-streams", "add_replica", "--vhost", queue.vhost(), queue.name(), node);
            } else {
                runOnAnyBroker("rabbitmq-queues", "add_member", "--vhost", queue.vhost(), queue.name(), node);
            }
        }
    }

    private void runOnAnyBroker(String... command) {
        context.pods().anyServing().ifPresentOrElse(pod -> run(pod, command), () -> noteFailure("no pod is ready"));
    }

    private void run(Pod pod, String... command) {
        Pods.Output output = context.pods().exec(pod, command);
        if (!output.succeeded()) {
            noteFailure(output.text());
        }
    }

    private void noteFailure(String why) {
        context.transcript().note("        that failed: " + why);
    }
}
