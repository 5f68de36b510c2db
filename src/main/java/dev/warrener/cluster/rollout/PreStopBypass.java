package dev.warrener.cluster.rollout;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import java.util.List;
import java.util.Optional;

/** What it takes to let some pods stop without waiting for a majority, and how far that has got. */
public record PreStopBypass(Snapshot snapshot, StepResult result) {
    /** For good, and for any hook: the pods are labelled, and those that run are then told. */
    public static PreStopBypass forGood(Snapshot snapshot, List<BrokerPod> pods, String reason) {
        StepResult labelled = StepResult.write(pods.stream()
                .filter(pod -> !pod.skipsPreStop())
                .map(pod -> new Action.LabelPod(pod, reason))
                .toList());
        StepResult told = StepResult.all(pods.stream()
                .filter(BrokerPod::running)
                .map(PreStopTask.SkipPreStop::new)
                .map(StepResult::run));
        return new PreStopBypass(snapshot, labelled.and(told));
    }

    /** For the next minute, and for our own hook only. */
    static PreStopBypass forRestart(Snapshot snapshot, BrokerPod pod) {
        return new PreStopBypass(snapshot, StepResult.run(new PreStopTask.AllowRestart(pod)));
    }

    public boolean reachedAll() {
        return result.tasks().stream().allMatch(task -> task.isDone(snapshot));
    }

    /** Whether each pod has been told, or has turned out to be out of reach. */
    public boolean triedAll() {
        return result.tasks().stream()
                .allMatch(
                        task -> task.isDone(snapshot) || task.failure(snapshot).isPresent());
    }

    Optional<String> failure() {
        return result.tasks().stream()
                .flatMap(task -> task.failure(snapshot).stream())
                .map(BrokerState.TaskFailure::cause)
                .findFirst();
    }
}
