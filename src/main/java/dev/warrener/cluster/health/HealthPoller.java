package dev.warrener.cluster.health;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link HealthPoll} of each settled cluster, and has the cluster reconciled when its brokers say something new. */
public final class HealthPoller {
    private static final class Entry {
        HealthPoll poll;
        Disposable running = Disposable.disposed();
        int checks;

        Entry(HealthPoll poll) {
            this.poll = poll;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(HealthPoller.class);

    private static final int TICKS_IN_AN_INTERVAL = 20;

    private final NodeStatusReader reader;
    private final Scheduler loop;
    private final Consumer<Ref> reconcile;
    private final Map<Ref, Entry> entries = new HashMap<>();

    public HealthPoller(PodBrokers brokers, Consumer<Ref> reconcile) {
        this.reader = new NodeStatusReader(brokers);
        this.loop = brokers.context().loop();
        this.reconcile = reconcile;
    }

    /** A poll of the same pods goes on at its pace, so that frequent reconciles cannot put it off. */
    public void start(Ref cluster, BrokerState state, HealthPoll poll) {
        Entry kept = entries.get(cluster);
        if (kept != null && kept.poll.task().scope().equals(poll.task().scope())) {
            kept.poll = poll;
            return;
        }
        cancel(cluster);
        Entry entry = new Entry(poll);
        entries.put(cluster, entry);
        entry.running = Completable.defer(() -> pause(entry.poll.interval()))
                .andThen(Completable.defer(() -> check(cluster, entry, state)))
                .doOnError(error -> LOG.error(
                        "{}: a poll of its brokers failed, and will be repeated: {}", cluster, Failures.origin(error)))
                .onErrorComplete()
                .repeat()
                .subscribe();
    }

    public void cancel(Ref cluster) {
        Optional.ofNullable(entries.remove(cluster)).ifPresent(entry -> entry.running.dispose());
    }

    public void stop() {
        List.copyOf(entries.keySet()).forEach(this::cancel);
    }

    /**
     * Up to a fifth more, so that a fleet does not ask all at once. The pause ends on one of a few shared ticks, since
     * waking for each cluster alone costs more than its poll.
     */
    private Completable pause(Duration interval) {
        long tick = Math.max(1, interval.toMillis() / TICKS_IN_AN_INTERVAL);
        long now = loop.now(MILLISECONDS);
        long first = Math.floorDiv(now + interval.toMillis(), tick) + 1;
        long chosen = first + ThreadLocalRandom.current().nextLong(TICKS_IN_AN_INTERVAL / 5);
        return Completable.timer(chosen * tick - now, MILLISECONDS, loop);
    }

    private Completable check(Ref cluster, Entry entry, BrokerState state) {
        ReadNodeStatuses task = entry.poll.task();
        NodeStatuses last = state.polls().statuses().orElseThrow();
        BrokerPod via =
                task.pods().get(Math.floorMod(entry.checks++, task.pods().size()));
        boolean recent = last.at()
                .plus(entry.poll.taskInterval())
                .isAfter(reader.brokers().now());
        // One lost call is not reported. A broker that hangs is reported at once, since a full poll takes a minute.
        Maybe<Boolean> reportHang = Maybe.fromRunnable(() -> {
            state.polls().markStale();
            reconcile.accept(cluster);
        });
        return reader.confirms(via, task, last)
                .retry(1)
                .timeout(ManagementClient.DEADLINE.toMillis(), MILLISECONDS, loop)
                .filter(confirmed -> !(confirmed && recent))
                .onErrorResumeNext(error -> error instanceof TimeoutException ? reportHang : Maybe.just(false))
                .flatMapSingle(unused -> reader.read(task, Optional.of(last)))
                .doOnSuccess(state::setStatuses)
                .filter(statuses -> !statuses.saysTheSameAs(last))
                .doOnSuccess(changed -> reconcile.accept(cluster))
                .ignoreElement();
    }
}
