package dev.warrener.cluster.health;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Ref;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Keeps the {@link HealthPoll} of each settled cluster, and wakes the cluster when its brokers say something new. */
public final class HealthPoller {
    private static final class Post {
        HealthPoll poll;
        Disposable rounds = Disposable.disposed();
        int glances;

        Post(HealthPoll poll) {
            this.poll = poll;
        }
    }

    private final NodeStatusReader surveyor;
    private final Scheduler loop;
    private final Clock clock;
    private final Consumer<Ref> wake;
    private final Map<Ref, Post> posts = new HashMap<>();

    public HealthPoller(NodeStatusReader surveyor, Scheduler loop, Clock clock, Consumer<Ref> wake) {
        this.surveyor = surveyor;
        this.loop = loop;
        this.clock = clock;
        this.wake = wake;
    }

    /** A vigil over the same pods goes on at its pace, so that frequent passes cannot put it off. */
    public void keep(Ref cluster, BrokerState known, HealthPoll poll) {
        Post kept = posts.get(cluster);
        if (kept != null && kept.poll.statuses().subject().equals(poll.statuses().subject())) {
            kept.poll = poll;
            return;
        }
        end(cluster);
        Post post = new Post(poll);
        posts.put(cluster, post);
        post.rounds = Completable.defer(() -> pause(post.poll.interval()))
                .andThen(Completable.defer(() -> look(cluster, post, known)))
                .repeat()
                .subscribe();
    }

    public void end(Ref cluster) {
        Post post = posts.remove(cluster);
        if (post != null) {
            post.rounds.dispose();
        }
    }

    public void stop() {
        List.copyOf(posts.keySet()).forEach(this::end);
    }

    /** Up to a fifth more, so that a fleet does not ask all at once. */
    private Completable pause(Duration interval) {
        long millis = interval.toMillis();
        return Completable.timer(millis + ThreadLocalRandom.current().nextLong(millis / 5 + 1), MILLISECONDS, loop);
    }

    private Completable look(Ref cluster, Post post, BrokerState known) {
        BrokerTask.ReadNodeStatuses task = post.poll.statuses();
        NodeStatuses last = known.statuses().orElseThrow();
        BrokerPod via =
                task.pods().get(Math.floorMod(post.glances++, task.pods().size()));
        boolean recent = last.at().plus(post.poll.surveyInterval()).isAfter(clock.instant());
        return surveyor.confirms(via, task, last)
                // One lost call is no news. A broker that hangs is, and a survey of it takes a minute to fail.
                .retry(1)
                .timeout(ManagementClient.DEADLINE.toMillis(), MILLISECONDS, loop)
                .filter(confirmed -> !(confirmed && recent))
                .onErrorResumeNext(error -> error instanceof TimeoutException
                        ? Maybe.fromRunnable(() -> {
                            known.markStale();
                            wake.accept(cluster);
                        })
                        : Maybe.just(false))
                .flatMapSingle(unused -> surveyor.statuses(task, Optional.of(last)))
                .doOnSuccess(known::setStatuses)
                .filter(statuses -> !statuses.saysTheSameAs(last))
                .doOnSuccess(news -> wake.accept(cluster))
                .ignoreElement();
    }
}
