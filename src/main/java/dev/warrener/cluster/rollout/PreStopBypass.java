package dev.warrener.cluster.rollout;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.BrokerTask;

import java.util.List;
import java.util.Optional;

/** Word to the preStop hooks of some pods that they need not wait for a majority, and whether it has got there. */
public final class PreStopBypass {
    private final List<BrokerTask> tasks;
    private final BrokerState known;

    private PreStopBypass(Draft draft, List<BrokerTask> tasks) {
        this.tasks = tasks;
        this.known = draft.snapshot().memory().brokers();
        draft.tasks.addAll(tasks);
    }

    /** For good, and for any hook: the pods are labelled, and those that run are then told. */
    public static PreStopBypass release(Draft draft, List<BrokerPod> pods, String reason) {
        draft.step(pods.stream()
                .filter(pod -> !pod.skipsPreStop())
                .map(pod -> new Action.LabelPod(pod, reason))
                .toList());
        return new PreStopBypass(
                draft,
                pods.stream()
                        .filter(BrokerPod::running)
                        .<BrokerTask>map(BrokerTask.SkipPreStop::new)
                        .toList());
    }

    /** For the next minute, and for our own hook only. */
    static PreStopBypass allowRestart(Draft draft, BrokerPod pod) {
        return new PreStopBypass(draft, List.of(new BrokerTask.AllowRestart(pod)));
    }

    public boolean reachedAll() {
        return tasks.stream().allMatch(known::isDone);
    }

    /** Whether each pod has it, or has turned out to be out of reach. */
    public boolean triedAll() {
        return tasks.stream()
                .allMatch(
                        task -> known.isDone(task) || known.failure(task).isPresent());
    }

    Optional<String> failure() {
        return tasks.stream()
                .flatMap(task -> known.failure(task).stream())
                .map(BrokerTask.Failure::cause)
                .findFirst();
    }
}
