package dev.warrener.cluster.errand;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.broker.ManagementClient;
import dev.warrener.cluster.observe.BrokerKnowledge;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.cluster.observe.Vigil;
import dev.warrener.kube.Ref;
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

/** Keeps the {@link Vigil} of each settled cluster, and wakes the cluster when its brokers say something new. */
final class Vigils {
    private static final class Post {
        Vigil vigil;
        Disposable rounds = Disposable.disposed();
        int glances;

        Post(Vigil vigil) {
            this.vigil = vigil;
        }
    }

    private final Surveyor surveyor;
    private final Scheduler loop;
    private final Clock clock;
    private final Consumer<Ref> wake;
    private final Map<Ref, Post> posts = new HashMap<>();

    Vigils(Surveyor surveyor, Scheduler loop, Clock clock, Consumer<Ref> wake) {
        this.surveyor = surveyor;
        this.loop = loop;
        this.clock = clock;
        this.wake = wake;
    }

    /** A vigil over the same pods goes on at its pace, so that frequent passes cannot put it off. */
    void keep(Ref cluster, BrokerKnowledge known, Vigil vigil) {
        Post kept = posts.get(cluster);
        if (kept != null && kept.vigil.survey().subject().equals(vigil.survey().subject())) {
            kept.vigil = vigil;
            return;
        }
        end(cluster);
        Post post = new Post(vigil);
        posts.put(cluster, post);
        post.rounds = Completable.defer(() -> pause(post.vigil.interval()))
                .andThen(Completable.defer(() -> look(cluster, post, known)))
                .repeat()
                .subscribe();
    }

    void end(Ref cluster) {
        Post post = posts.remove(cluster);
        if (post != null) {
            post.rounds.dispose();
        }
    }

    void stop() {
        List.copyOf(posts.keySet()).forEach(this::end);
    }

    /** Up to a fifth more, so that a fleet does not ask all at once. */
    private Completable pause(Duration interval) {
        long millis = interval.toMillis();
        return Completable.timer(millis + ThreadLocalRandom.current().nextLong(millis / 5 + 1), MILLISECONDS, loop);
    }

    private Completable look(Ref cluster, Post post, BrokerKnowledge known) {
        Errand.TakeSurvey errand = post.vigil.survey();
        Survey last = known.survey().orElseThrow();
        BrokerPod via =
                errand.pods().get(Math.floorMod(post.glances++, errand.pods().size()));
        boolean recent = last.at().plus(post.vigil.surveyInterval()).isAfter(clock.instant());
        return surveyor.confirms(via, errand, last)
                // One lost call is no news. A broker that hangs is, and a survey of it takes a minute to fail.
                .retry(1)
                .timeout(ManagementClient.DEADLINE.toMillis(), MILLISECONDS, loop)
                .filter(confirmed -> !(confirmed && recent))
                .onErrorResumeNext(error -> error instanceof TimeoutException
                        ? Maybe.fromRunnable(() -> {
                            known.doubt();
                            wake.accept(cluster);
                        })
                        : Maybe.just(false))
                .flatMapSingle(unused -> surveyor.survey(errand, Optional.of(last)))
                .doOnSuccess(known::surveyed)
                .filter(survey -> !survey.saysTheSameAs(last))
                .doOnSuccess(news -> wake.accept(cluster))
                .ignoreElement();
    }
}
