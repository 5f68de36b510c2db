package dev.warrener.cluster.restore;

import dev.warrener.broker.BrokerException;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.job.JobState;
import dev.warrener.kube.KubeObject;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Lets a Job go on whose pod waits in the container that runs {@code pause.sh}. */
public record ResumeJob(KubeObject pod) implements BrokerTask {
    static final String CONTAINER = "pause";

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    static Optional<KubeObject> pausedPod(JobSync.Run run) {
        return run.state()
                .filter(state ->
                        state.is(JobState.Stage.RUNNING) && state.container().equals(CONTAINER))
                .flatMap(JobState::pod);
    }

    /** Runs a command in the paused container, and gives its output. */
    static Single<String> exec(PodBrokers brokers, KubeObject pod, String... command) {
        return brokers.context()
                .exec()
                .run(pod.ref(), CONTAINER, List.of(command), "", TIMEOUT)
                .map(result -> {
                    if (!result.succeeded()) {
                        throw new BrokerException(
                                "a command has failed in " + pod.ref().label() + ": " + result.failure());
                    }
                    return result.output();
                });
    }

    @Override
    public String id() {
        return "resume " + pod.meta().uid();
    }

    @Override
    public String lane() {
        return id();
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        return exec(brokers, pod, "touch", "/work/go-on").ignoreElement();
    }
}
