package dev.warrener.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.pipeline.PipelineMetrics.Result;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.observables.GroupedObservable;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stream that turns events into runs of a worker: filter, key, debounce, coalesce, and one run at a time for a key.
 *
 * <ul>
 *   <li>A key never has two runs at once, and events during a run earn exactly one more.
 *   <li>The number of runs is bounded by time, not by events; see {@link Pacing}.
 *   <li>Each tick of the event loop starts at most one run.
 *   <li>No key is dropped or starved, and a failing one is retried for ever.
 *   <li>Keys may be in groups. Groups alternate, and one whose runs fill every slot keeps no other waiting.
 *   <li>A key with nothing pending and no follow-up is forgotten.
 * </ul>
 *
 * <p>Not thread-safe: call it only on the scheduler, which must have a single thread.
 */
public final class Pipeline<K> {
    /** One run for one key. An error or a time-out counts as {@link Outcome.Failed}. */
    public interface Worker<K> {
        Single<Outcome> run(K key, Triggers triggers);
    }

    /** Why a key should run, and how soon. */
    public record Cause(Trigger trigger, Urgency urgency) {}

    private record Event<K>(K key, Cause cause) {}

    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

    private final Pacing pacing;
    private final Scheduler scheduler;
    private final RandomGenerator random;
    private final PipelineMetrics metrics;
    private final Worker<K> worker;
    private final Slots<K> slots;
    private final Subject<Event<K>> events = PublishSubject.create();
    private int rememberedKeys;

    public Pipeline(
            Pacing pacing, Scheduler scheduler, RandomGenerator random, PipelineMetrics metrics, Worker<K> worker) {
        this(pacing, scheduler, random, metrics, key -> "", worker);
    }

    /** @param groupOf is asked each time that a key becomes due */
    public Pipeline(
            Pacing pacing,
            Scheduler scheduler,
            RandomGenerator random,
            PipelineMetrics metrics,
            Function<K, String> groupOf,
            Worker<K> worker) {
        this.pacing = pacing;
        this.scheduler = scheduler;
        this.random = random;
        this.metrics = metrics;
        this.worker = worker;
        slots = new Slots<>(new FairQueue<>(pacing.concurrency(), groupOf), scheduler);

        // Each key takes its events at once, so it needs no buffer. No error gets past a key's own stream.
        events.doOnNext(event -> metrics.received(event.cause().trigger().kind()))
                .groupBy(Event::key, Event::cause, false, 1)
                .flatMapCompletable(this::runsOfOneKey)
                .subscribe();
    }

    /**
     * Feeds the stream from a source of changes, until the result is disposed.
     *
     * @param kindOf labels the count of the changes that are filtered out
     * @param keysOf the keys that a change concerns
     * @param filter gets a change and its keys, if it has any, and gives no cause for one that does not matter
     */
    public <C> Disposable watch(
            Observable<C> changes,
            Function<C, String> kindOf,
            Function<C, List<K>> keysOf,
            BiFunction<C, List<K>, Optional<Cause>> filter) {
        Function<C, Observable<Event<K>>> eventsOf = change -> Single.fromCallable(() -> keysOf.apply(change))
                .filter(keys -> !keys.isEmpty())
                .mapOptional(keys ->
                        filter.apply(change, keys).map(cause -> keys.stream().map(key -> new Event<>(key, cause))))
                .doOnComplete(() -> metrics.filtered(kindOf.apply(change)))
                .doOnError(error -> logFault("A change of a " + kindOf.apply(change), error))
                .onErrorComplete()
                .flattenStreamAsObservable(keyed -> keyed);
        return changes.flatMap(eventsOf::apply)
                .subscribe(events::onNext, error -> logFault("A source of changes", error));
    }

    /** Feeds the stream one event that needs no filter. A run may call it too. */
    public void submit(K key, Trigger trigger, Urgency urgency) {
        events.onNext(new Event<>(key, new Cause(trigger, urgency)));
    }

    /** Starts no more runs, and completes when those under way have ended. */
    public Completable stop() {
        return slots.close();
    }

    int rememberedKeys() {
        return rememberedKeys;
    }

    /**
     * Completes when the key has rested with nothing pending. That ends its group in the same step, so a later event
     * opens a new group and is not lost.
     */
    private Completable runsOfOneKey(GroupedObservable<K, Cause> causes) {
        K key = requireNonNull(causes.getKey());
        KeyState state = new KeyState(pacing);
        return causes.doOnNext(cause -> coalesce(state, cause))
                .publish(arrivals -> waitUntilDue(state, arrivals)
                        .andThen(waitForSlot(key, state, arrivals))
                        .andThen(Single.defer(() -> run(key, state)))
                        .flatMapCompletable(outcome -> rest(state, outcome, arrivals))
                        .toObservable()
                        .repeatUntil(() -> !state.hasPending()))
                .ignoreElements()
                .doOnSubscribe(subscription -> rememberedKeys++)
                .doFinally(() -> rememberedKeys--)
                .doOnError(error -> logFault("The work for " + key, error))
                .onErrorComplete();
    }

    private void coalesce(KeyState state, Cause cause) {
        if (state.hasPending()) {
            metrics.coalesced();
        }
        add(state, cause.trigger(), cause.urgency());
    }

    /** Debounce, pacing and back-off. Each event may move the time, so each sets the timer again. */
    private Completable waitUntilDue(KeyState state, Observable<Cause> arrivals) {
        return arrivals.cast(Object.class)
                .startWithItem(state)
                .filter(any -> state.hasPending())
                .switchMapSingle(any -> timerUntil(state.dueAt()))
                .take(1)
                .ignoreElements();
    }

    /** An event that comes during the wait may make the key more urgent. */
    private Completable waitForSlot(K key, KeyState state, Observable<Cause> arrivals) {
        return arrivals.doOnNext(cause -> slots.setUrgency(key, state.urgency()))
                .ignoreElements()
                .ambWith(Completable.defer(() -> slots.acquire(key, state.urgency())));
    }

    private Single<Outcome> run(K key, KeyState state) {
        long startedAt = now();
        Triggers triggers = state.take(startedAt);
        metrics.started(triggers, startedAt - state.firstEventAt());
        return Single.defer(() -> worker.run(key, triggers))
                .timeout(pacing.timeout().toMillis(), MILLISECONDS, scheduler)
                .observeOn(scheduler)
                .doOnEvent((outcome, error) -> metrics.ended(resultOf(outcome, error), now() - startedAt))
                .doOnError(error -> logFailure(key, error))
                .onErrorReturnItem(new Outcome.Failed(Duration.ZERO))
                .doFinally(() -> slots.release(key));
    }

    /** Completes when there is a reason for another run, or when the key may be forgotten. */
    private Completable rest(KeyState state, Outcome outcome, Observable<Cause> arrivals) {
        if (outcome instanceof Outcome.Failed failed) {
            state.failed(failed.retryAfter(), now(), random);
            add(state, Trigger.RETRY, Urgency.SWEEP);
        } else {
            state.succeeded();
        }
        if (state.hasPending()) {
            return Completable.complete();
        }
        Single<Long> timer = outcome instanceof Outcome.Again again
                ? timerUntil(now() + again.delay().toMillis())
                        .doOnSuccess(due -> add(state, Trigger.TIMER, Urgency.SWEEP))
                : timerUntil(state.restedAt());
        return timer.ignoreElement().ambWith(arrivals.take(1).ignoreElements());
    }

    private void add(KeyState state, Trigger trigger, Urgency urgency) {
        if (!state.hasPending()) {
            metrics.queued();
        }
        state.add(trigger, urgency, now());
    }

    private void logFailure(K key, Throwable error) {
        if (error instanceof TimeoutException) {
            long seconds = pacing.timeout().toSeconds();
            LOG.warn("{}: cancelled after {} s; will retry", key, seconds);
        } else {
            LOG.error("{}: failed unexpectedly; will retry", key, error);
        }
    }

    /** The error's message is left out, since it may quote a secret. */
    private static void logFault(String what, Throwable error) {
        List<StackTraceElement> frames =
                Stream.of(error.getStackTrace()).limit(8).toList();
        LOG.error("{} was dropped: {} at {}", what, error.getClass().getName(), frames);
    }

    private static Result resultOf(@Nullable Outcome outcome, @Nullable Throwable error) {
        if (error instanceof TimeoutException) {
            return Result.TIMEOUT;
        }
        return error != null || outcome instanceof Outcome.Failed ? Result.ERROR : Result.SUCCESS;
    }

    private Single<Long> timerUntil(long time) {
        return Single.timer(Math.max(0, time - now()), MILLISECONDS, scheduler);
    }

    private long now() {
        return scheduler.now(MILLISECONDS);
    }
}
