package dev.warrener.cluster.rollout;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StepResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What it takes to let some pods stop without waiting for a majority, and how far that has got. */
public record PreStopBypass(Snapshot snapshot, StepResult result) {
    /** For good, and for any hook: the pods are labelled, and those that run are then told. */
    public static PreStopBypass forGood(Snapshot snapshot, List<BrokerPod> pods, String reason) {
        Stream<BrokerPod> unlabelled = pods.stream().filter(pod -> !pod.skipsPreStop());
        StepResult labelled = StepResult.write(
                unlabelled.map(pod -> new Action.LabelPod(pod, reason)).toList());
        Stream<BrokerPod> running = pods.stream().filter(BrokerPod::running);
        StepResult told =
                StepResult.all(running.map(PreStopTask.SkipPreStop::new).map(StepResult::run));
        return new PreStopBypass(snapshot, labelled.and(told));
    }

    /** Holds for the next minute, and only our own hook reads it. */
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
