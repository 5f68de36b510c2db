package dev.warrener.cluster.task;

import dev.warrener.broker.BrokerException.Fault;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Subject;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the tasks that plans ask for, on a pipeline of its own, so that a broker that hangs holds up no reconcile. */
public final class TaskRunner {
    private record Wanted(BrokerState known, List<BrokerTask> tasks) {
        List<BrokerTask> open() {
            return tasks.stream().filter(task -> !known.isDone(task.id())).toList();
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    /** Generous, since a slot costs only a few idle connections, and each broker that hangs keeps one for a while. */
    private static final int CLUSTERS_AT_ONCE = 128;

    private final PodBrokers brokers;
    private final Consumer<Ref> wake;
    private final Pipeline<Ref> pipeline;

    private final Map<Ref, Wanted> wanted = new HashMap<>();

    public TaskRunner(PodBrokers brokers, Consumer<Ref> wake) {
        this.brokers = brokers;
        this.wake = wake;
        pipeline = brokers.context().pipeline("broker", Pacing.standard(TIMEOUT, CLUSTERS_AT_ONCE), this::run);
    }

    /** Replaces the cluster's tasks. A task that has failed before waits out its back-off. */
    public void want(Ref cluster, BrokerState known, List<BrokerTask> tasks) {
        known.keepResultsOf(BrokerTask.idsOf(tasks));
        Wanted now = new Wanted(known, tasks);
        Wanted before = tasks.isEmpty() ? wanted.remove(cluster) : wanted.put(cluster, now);
        Set<String> earlier = before == null ? Set.of() : BrokerTask.idsOf(before.tasks());
        now.open().stream()
                .filter(task -> !earlier.contains(task.id()))
                .forEach(task -> pipeline.submit(cluster, new Trigger(task.label(), "", "is needed"), Urgency.EDIT));
    }

    public void cancel(Ref cluster) {

        wanted.remove(cluster);
    }

    public Completable stop() {

        return pipeline.stop();
    }

    /** The tasks of one lane run in order and stop at a failure, so that nodes change one at a time. */
    private Single<Outcome> run(Ref cluster, Triggers triggers) {
        Wanted work = wanted.get(cluster);
        if (work == null) {
            return Single.just(Outcome.DONE);
        }
        // A task that ended after it was no longer wanted may be undone by these, and must then not count as done.
        work.known().keepResultsOf(BrokerTask.idsOf(work.tasks()));
        Map<String, List<BrokerTask>> lanes = work.open().stream().collect(Collectors.groupingBy(BrokerTask::lane));
        return Observable.fromIterable(lanes.values())
                .map(Observable::fromIterable)
                .flatMapCompletable(
                        lane -> lane.concatMapCompletable(task -> attempt(cluster, work.known(), task)), true)
                .toSingleDefault(Outcome.DONE)
                .onErrorReturnItem(new Outcome.Failed(Duration.ZERO));
    }

    private Completable attempt(Ref cluster, BrokerState known, BrokerTask task) {
        Wanted current = wanted.get(cluster);
        if (current == null
                || current.open().stream().noneMatch(open -> open.id().equals(task.id()))) {
            return Completable.complete();
        }
        return Completable.defer(() -> task.run(brokers, known)).doOnEvent(error -> {
            Optional<BrokerState.TaskFailure> failure = Optional.ofNullable(error)
                    .map(thrown -> new BrokerState.TaskFailure(Fault.of(thrown), Failures.cause(thrown)));
            if (known.setResult(task.id(), failure)) {
                failure.ifPresent(why -> LOG.warn("{}: will retry: {}", new Subject(cluster), why.cause()));
                wake.accept(cluster);
            }
        });
    }
}
