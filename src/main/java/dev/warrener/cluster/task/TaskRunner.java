package dev.warrener.cluster.task;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.health.HealthPoll;
import dev.warrener.cluster.health.HealthPoller;
import dev.warrener.cluster.health.NodeStatusReader;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.PipelineMetrics;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Triggers;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.ControllerContext;

import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.BrokerException.Fault;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs what plans ask of brokers, on a pipeline of its own: a broker that hangs holds up no pass. */
public final class TaskRunner {
    private record Wanted(BrokerState known, List<BrokerTask> tasks) {
        List<BrokerTask> open() {
            return tasks.stream().filter(task -> !known.isDone(task)).toList();
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    /** Generous, since a slot costs only a few idle connections, and each broker that hangs keeps one for a while. */
    private static final int CLUSTERS_AT_ONCE = 128;

    private final BrokerCalls calls;
    private final Consumer<Ref> wake;
    private final Pipeline<Ref> pipeline;
    private final HealthPoller poller;
    private final Map<Ref, Wanted> wanted = new HashMap<>();

    public TaskRunner(ControllerContext context, ManagementClient management, Consumer<Ref> wake) {
        this.calls = new BrokerCalls(context, management);
        this.wake = wake;
        poller = new HealthPoller(
                new NodeStatusReader(new PodBrokers(context, management), context.clock()),
                context.loop(),
                context.clock(),
                wake);
        PipelineMetrics metrics = new PipelineMetrics(context.metrics(), "broker");
        pipeline = new Pipeline<>(
                Pacing.standard(TIMEOUT, CLUSTERS_AT_ONCE),
                context.loop(),
                new Random(),
                metrics,
                Ref::namespace,
                this::run);
    }

    /** Replaces the cluster's errands. One that has failed before waits out its back-off. */
    public void want(Ref cluster, BrokerState known, List<BrokerTask> tasks, Optional<HealthPoll> poll) {
        poll.ifPresentOrElse(wish -> poller.keep(cluster, known, wish), () -> poller.end(cluster));
        known.keepResultsOf(tasks);
        Wanted now = new Wanted(known, tasks);
        Wanted before = tasks.isEmpty() ? wanted.remove(cluster) : wanted.put(cluster, now);
        Set<String> earlier = before == null
                ? Set.of()
                : before.tasks().stream().map(BrokerTask::id).collect(toSet());
        now.open().stream()
                .filter(task -> !earlier.contains(task.id()))
                .forEach(task -> pipeline.submit(
                        cluster, new Trigger(task.getClass().getSimpleName(), "", "is needed"), Urgency.EDIT));
    }

    public void cancel(Ref cluster) {
        poller.end(cluster);
        wanted.remove(cluster);
    }

    public Completable stop() {
        poller.stop();
        return pipeline.stop();
    }

    /** Errands of one lane run in turn and stop at a failure, so that nodes change one at a time. */
    private Single<Outcome> run(Ref cluster, Triggers triggers) {
        Wanted work = wanted.get(cluster);
        if (work == null) {
            return Single.just(Outcome.DONE);
        }
        // One that ended after it was no longer wanted may be undone by these, and must then not count as done.
        work.known().keepResultsOf(work.tasks());
        return Observable.fromIterable(work.open().stream()
                        .collect(Collectors.groupingBy(BrokerTask::lane))
                        .values())
                .flatMapCompletable(
                        lane -> Observable.fromIterable(lane)
                                .concatMapCompletable(task -> attempt(cluster, work.known(), task)),
                        true)
                .toSingleDefault(Outcome.DONE)
                .onErrorReturnItem(new Outcome.Failed(Duration.ZERO));
    }

    private Completable attempt(Ref cluster, BrokerState known, BrokerTask task) {
        Wanted current = wanted.get(cluster);
        if (current == null
                || current.open().stream().noneMatch(open -> open.id().equals(task.id()))) {
            return Completable.complete();
        }
        return Completable.defer(() -> calls.run(task, known)).doOnEvent(error -> {
            Optional<BrokerTask.Failure> failure = Optional.ofNullable(error)
                    .map(thrown -> new BrokerTask.Failure(Fault.of(thrown), Failures.cause(thrown)));
            if (known.ran(task, failure)) {
                failure.ifPresent(
                        why -> LOG.warn("{}/{}: will retry: {}", cluster.namespace(), cluster.name(), why.cause()));
                wake.accept(cluster);
            }
        });
    }
}
