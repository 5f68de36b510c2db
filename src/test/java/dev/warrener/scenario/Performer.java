package dev.warrener.scenario;

import dev.warrener.testing.Backups;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Carries out actions. One that lasts, such as a freeze, goes on beside the later steps. */
final class Performer {
    /** How long an action waits for the moment that it needs, such as a pod that is still to be created. */
    private static final Duration OPPORTUNITY = Duration.ofSeconds(90);

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(3);

    private static final Set<String> OUTCOMES_OF_BACKUPS = Set.of(
            "Proved", "BrokerStarted", "BrokerUnreachable", "DeadlineExceeded", "Interrupted", "StopTimeoutExceeded");

    private final Context context;
    private final Resource resource;
    private final Pods pods;
    private final Tasks tasks;
    private final OperatorProcess operator;
    private final Judge judge;
    private final Freezer freezer;
    private final Volumes volumes;
    private final List<Status> exports = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    Performer(Context context, OperatorProcess operator, Judge judge, Freezer freezer, Volumes volumes) {
        this.context = context;
        this.operator = operator;
        this.judge = judge;
        this.freezer = freezer;
        this.volumes = volumes;
        resource = context.resource();
        pods = context.pods();
        tasks = context.tasks();
    }

    /** Called after the creation and after each step. */
    void export() {
        exports.add(resource.read());
    }

    /** The actions that found nothing to act on. */
    List<String> skipped() {
        return List.copyOf(skipped);
    }

    void perform(Action action) {
        context.staleness().stepTaken();
        if (action instanceof Action.Scale scale) {
            resource.setReplicas(scale.replicas());
        } else if (action instanceof Action.Flip flip) {
            flip(flip);
        } else if (action instanceof Action.Configure configure) {
            resource.setHeartbeat(configure.heartbeat());
        } else if (action instanceof Action.Misspell) {
            resource.misspell();
        } else if (action instanceof Action.Upgrade upgrade) {
            resource.setImage(Resource.image(upgrade.version()));
        } else if (action instanceof Action.Grow grow) {
            resource.grow(grow.gibibytes());
        } else if (action instanceof Action.Move move) {
            resource.move(move.storageClass());
        } else if (action instanceof Action.BackUp) {
            backUp(action);
        } else if (action instanceof Action.Rotate) {
            context.namespace()
                    .patch("Secret", "mq-default-user", "stringData: {password: '" + UUID.randomUUID() + "'}");
        } else if (action instanceof Action.Drain drain) {
            awaitPod(action, drain.ordinal(), pod -> !pod.node().isEmpty()).ifPresent(pod -> drain(drain, pod.node()));
        } else if (action instanceof Action.DeletePod delete) {
            awaitPod(action, delete.ordinal(), pod -> true).ifPresent(this::deletePod);
        } else if (action instanceof Action.DeleteStatefulSet) {
            deleteStatefulSet(action);
        } else if (action instanceof Action.LoseVolume lose) {
            loseVolume(lose);
        } else if (action instanceof Action.Freeze freeze) {
            awaitPod(action, freeze.ordinal(), Pod::ready).ifPresent(pod -> freeze(freeze, pod));
        } else if (action instanceof Action.Alarm alarm) {
            awaitPod(action, alarm.ordinal(), Pod::serves).ifPresent(pod -> raiseAlarm(alarm, pod));
        } else if (action instanceof Action.Replace replace) {
            // The docs forbid a replace while no operator runs.
            awaitOperator();
            resource.replace(replace.replicas());
        } else if (action instanceof Action.OldExport export) {
            resource.applyExport(exports.get(export.afterStep()));
        } else if (action instanceof Action.KillOperator kill) {
            killOperator(kill);
        } else {
            throw new IllegalArgumentException("There is no way to perform " + action);
        }
        context.staleness().stepTaken();
    }

    void awaitOperator() {
        // The start has a limit of its own, and its failure ends this wait.
        tasks.await(
                Duration.ofDays(1), () -> context.staleness().operatorUpSince().isPresent());
    }

    private void flip(Action.Flip flip) {
        List<Integer> counts = flip.counts();
        resource.setReplicas(counts.get(0));
        long generation = resource.read().generation();
        tasks.await(
                OPPORTUNITY,
                () -> context.watch()
                        .latest()
                        .map(StatusWatch.Seen::status)
                        .filter(status -> status.generation() == generation)
                        .filter(status -> status.marksANodeAsLeaving() || status.isStalled() || status.isReady())
                        .isPresent());
        for (int i = 1; i < counts.size(); i++) {
            if (i > 1) {
                tasks.pause(flip.pauseSeconds());
            }
            boolean leaving = resource.read().marksANodeAsLeaving();
            resource.setReplicas(counts.get(i));
            note("replicas are now " + counts.get(i) + (leaving ? ", while a node is leaving" : ""));
        }
    }

    /** The node is not cordoned, because other runs use it. */
    private void drain(Action.Drain drain, String node) {
        List<Pod> onNode =
                pods.cached().stream().filter(pod -> pod.node().equals(node)).toList();
        for (Pod pod : onNode) {
            tasks.startFault(Notation.write(drain), () -> {
                while (isUntouched(pod) && !pods.evict(pod)) {
                    Time.pause(BETWEEN_ATTEMPTS);
                }
                tasks.await(OPPORTUNITY, () -> !isUntouched(pod));
                context.staleness().stepTaken();
                note(pod.name() + " is leaving " + node);
            });
        }
    }

    /** Other steps may keep the cluster from being backed up. Any other failure is the operator's. */
    private void backUp(Action action) {
        String name = "step-" + exports.size();
        Backups.onClaim(context.namespace())
                .create(name, "contents: Everything, timeoutSeconds: 300, stopTimeoutSeconds: 90");
        tasks.startFault(Notation.write(action), () -> {
            Supplier<JsonNode> read = () -> context.namespace().get(Backups.KIND, name);
            boolean ended = tasks.await(
                    Duration.ofMinutes(10), () -> read.get().path("status").has("completedAt"));
            JsonNode ready = TestNamespace.condition(read.get(), "Ready");
            if (!ended || !OUTCOMES_OF_BACKUPS.contains(ready.path("reason").asString())) {
                throw new AssertionError("The backup has come to " + ready);
            }
            note("the backup has ended: " + ready.path("reason").asString());
        });
    }

    private void deletePod(Pod pod) {
        pods.delete(pod.ordinal());
        tasks.await(OPPORTUNITY, () -> !isUntouched(pod));
    }

    private void deleteStatefulSet(Action action) {
        var sets = context.namespace().client().apps().statefulSets().withName(Resource.STATEFUL_SET);
        List<Pod> before = pods.cached();
        if (!tasks.await(OPPORTUNITY, () -> !sets.delete().isEmpty())) {
            skip(action, "there is no StatefulSet");
            return;
        }
        // The garbage collector takes a moment, in which the cluster would still pass for Ready.
        tasks.await(OPPORTUNITY, () -> before.stream().noneMatch(this::isUntouched));
    }

    private void loseVolume(Action.LoseVolume lose) {
        if (judge.fewestMembers() < 3) {
            skip(lose, "a queue has fewer than three members");
        } else {
            volumes.lose(lose.ordinal());
        }
    }

    private void freeze(Action.Freeze freeze, Pod pod) {
        if (!freezer.freeze(pod)) {
            skip(freeze, "no broker runs in " + pod.name());
            return;
        }
        tasks.startFault(Notation.write(freeze), () -> {
            tasks.await(Duration.ofSeconds(freeze.seconds()), () -> !freezer.anyIsFrozen());
            freezer.thaw(pod);
        });
    }

    private void raiseAlarm(Action.Alarm alarm, Pod pod) {
        Pods.Output raised = setMemoryLimit(pod, "0.0001");
        if (!raised.succeeded()) {
            skip(alarm, raised.text());
        }
        // Also after a failure: a frozen broker can carry out the command later.
        tasks.startFault(Notation.write(alarm), () -> {
            tasks.pause(alarm.seconds());
            Instant start = Instant.now();
            while (pods.stillRuns(pod) && !setMemoryLimit(pod, "0.6").succeeded()) {
                if (Time.hasPassed(OPPORTUNITY, start)) {
                    note(pod.name() + " does not run RabbitMQ, so its alarm is not cleared");
                    return;
                }
                Time.pause(BETWEEN_ATTEMPTS);
            }
            note("the alarm of " + pod.name() + " is over");
        });
    }

    private Pods.Output setMemoryLimit(Pod pod, String fraction) {
        return pods.exec(pod, "rabbitmqctl", "set_vm_memory_high_watermark", fraction);
    }

    private void killOperator(Action.KillOperator kill) {
        awaitOperator();
        context.staleness().operatorIsDown(true);
        operator.kill();
        tasks.startFault(Notation.write(kill), () -> {
            tasks.pause(kill.secondsDown());
            operator.start();
            context.staleness().operatorIsDown(false);
            note("the operator runs again");
        });
    }

    /** A stalled cluster will not bring the pod about, so that is not waited for. */
    private Optional<Pod> awaitPod(Action action, int ordinal, Predicate<Pod> fit) {
        tasks.await(OPPORTUNITY, () -> pods.find(ordinal).filter(fit).isPresent() || isStalled());
        Optional<Pod> pod = pods.find(ordinal).filter(fit);
        if (pod.isEmpty()) {
            skip(action, Pod.PREFIX + ordinal + " is missing or not ready");
        }
        return pod;
    }

    private boolean isStalled() {
        return context.watch()
                .latest()
                .filter(seen -> seen.status().isStalled())
                .isPresent();
    }

    private boolean isUntouched(Pod pod) {
        return pods.find(pod.ordinal())
                .filter(now -> now.uid().equals(pod.uid()) && !now.stopping())
                .isPresent();
    }

    private void skip(Action action, String why) {
        skipped.add(Notation.write(action));
        note("skipped, because " + why);
    }

    private void note(String text) {
        context.transcript().note("        " + text);
    }
}
