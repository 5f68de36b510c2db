package dev.warrener.app;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Predicate.not;

import dev.warrener.kube.Controller;
import dev.warrener.kube.Platform;
import dev.warrener.kube.Predecessors;
import dev.warrener.kube.Predecessors.Running;
import dev.warrener.kube.Predecessors.Upstream;
import dev.warrener.kube.Predecessors.Webhooks;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts each controller only when the upstream operator that it replaces has stopped, and says what is in the way. */
final class Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);
    private static final Duration WHILE_IN_THE_WAY = Duration.ofSeconds(3);
    private static final Duration WITHOUT_A_WATCH = Duration.ofSeconds(30);

    /** A watch can die in silence. */
    private static final Duration AT_THE_LATEST = Duration.ofMinutes(15);

    private final Predecessors predecessors;
    private final Map<Upstream, Controller> successors;
    private final Scheduler loop;
    private final boolean heedLeases;
    private final Map<Upstream, Running> running = new EnumMap<>(Upstream.class);
    private final Set<Upstream> replaced = EnumSet.noneOf(Upstream.class);
    private final CompletableSubject contested = CompletableSubject.create();

    private List<Webhooks> leftBehind = List.of();
    private boolean webhooksInDoubt = true;
    private boolean leading;
    private Disposable looking = Disposable.disposed();

    Succession(Predecessors predecessors, Map<Upstream, Controller> successors, Platform platform, boolean heedLeases) {
        this.predecessors = predecessors;
        this.successors = successors;
        this.loop = platform.loop();
        this.heedLeases = heedLeases;
        for (Upstream upstream : successors.keySet()) {
            export(platform.metrics(), upstream, "lease", () -> running.containsKey(upstream));
            export(
                    platform.metrics(),
                    upstream,
                    "webhooks",
                    () -> leftBehind.stream().anyMatch(webhooks -> webhooks.operator() == upstream));
        }
    }

    /** Completes after the first look, and goes on looking. */
    Completable watch() {
        if (!heedLeases) {
            return Completable.complete();
        }
        return look().retryWhen(errors -> errors.delay(WHILE_IN_THE_WAY.toMillis(), MILLISECONDS, loop))
                .doOnComplete(() -> looking = Completable.defer(this::pause)
                        .andThen(look())
                        .onErrorComplete()
                        .repeat()
                        .subscribe());
    }

    void lead() {
        leading = true;
        successors.keySet().forEach(this::follow);
    }

    /** Completes if an upstream operator comes back after we have begun. Controllers cannot pause, so the process should end. */
    Completable contested() {
        return contested;
    }

    Completable stop() {
        looking.dispose();
        return Completable.merge(
                successors.values().stream().map(Controller::stop).toList());
    }

    /** A Lease runs out with no event, so one that is held is polled. */
    private Completable pause() {
        if (!running.isEmpty()) {
            return after(WHILE_IN_THE_WAY);
        }
        return predecessors
                .leaseChanged()
                .onErrorResumeWith(after(WITHOUT_A_WATCH))
                .ambWith(after(webhooksInDoubt ? WITHOUT_A_WATCH : AT_THE_LATEST))
                // A proxy that closes every watch at once must not make this spin.
                .mergeWith(after(WHILE_IN_THE_WAY));
    }

    private Completable after(Duration time) {
        return Completable.timer(time.toMillis(), MILLISECONDS, loop);
    }

    private Completable look() {
        return Observable.fromIterable(successors.keySet())
                .concatMapCompletable(upstream -> predecessors
                        .running(upstream)
                        .doOnSuccess(this::found)
                        .doOnComplete(() -> gone(upstream))
                        .ignoreElement())
                .andThen(Completable.defer(this::lookForWebhooks));
    }

    private void found(Running rival) {
        if (running.put(rival.operator(), rival) != null) {
            return;
        }
        if (replaced.contains(rival.operator())) {
            LOG.error("{}. Ending, so as not to fight it", rival.advice());
            contested.onComplete();
        } else {
            LOG.warn("{}. Its resources are left alone until then", rival.advice());
            follow(rival.operator());
        }
    }

    private void gone(Upstream upstream) {
        if (running.remove(upstream) != null) {
            LOG.info("The upstream {} has stopped", upstream);
            webhooksInDoubt = true;
            follow(upstream);
        }
    }

    private void follow(Upstream upstream) {
        if (!leading) {
            return;
        }
        Controller successor = requireNonNull(successors.get(upstream));
        Running rival = running.get(upstream);
        if (rival != null) {
            successor.standAside(rival.advice());
        } else if (replaced.add(upstream)) {
            successor.start();
        }
    }

    /** They come only with an upstream operator, so once none is left they are not looked for again. */
    private Completable lookForWebhooks() {
        if (!webhooksInDoubt) {
            return Completable.complete();
        }
        return predecessors
                .webhooks()
                .doOnSuccess(found -> {
                    List<Webhooks> orphans = found.stream()
                            .filter(webhooks -> successors.containsKey(webhooks.operator()))
                            .filter(webhooks -> !running.containsKey(webhooks.operator()))
                            .toList();
                    orphans.stream()
                            .filter(not(leftBehind::contains))
                            .forEach(webhooks -> LOG.warn("{}", webhooks.advice()));
                    leftBehind = orphans;
                    webhooksInDoubt = !orphans.isEmpty();
                })
                .ignoreElement();
    }

    private static void export(MeterRegistry metrics, Upstream upstream, String what, BooleanSupplier present) {
        Gauge.builder("warrener.upstream.present", () -> present.getAsBoolean() ? 1 : 0)
                .tags("operator", upstream.toString(), "what", what)
                .register(metrics);
    }
}
