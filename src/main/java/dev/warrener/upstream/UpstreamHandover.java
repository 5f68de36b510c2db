package dev.warrener.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Predicate.not;

import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.upstream.UpstreamDetector.Running;
import dev.warrener.upstream.UpstreamDetector.Upstream;
import dev.warrener.upstream.UpstreamDetector.Webhooks;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each controller from acting wherever the upstream operator that it replaces could, and says what is in the way.
 * One that reaches every namespace holds up the controller's start, and any other holds up only what it reaches.
 */
public final class UpstreamHandover {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamHandover.class);
    private static final Duration POLL_WHILE_HELD = Duration.ofSeconds(3);
    private static final Duration POLL_WITHOUT_WATCH = Duration.ofSeconds(30);

    /** A watch can die in silence. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    private final UpstreamDetector detector;
    private final Map<Upstream, Controller> successors;
    private final Scheduler loop;
    private final boolean checksLeases;
    private final Predicate<String> served;
    private final Map<Upstream, List<Running>> running = new EnumMap<>(Upstream.class);
    private final Set<Upstream> replaced = EnumSet.noneOf(Upstream.class);
    private final CompletableSubject upstreamReturned = CompletableSubject.create();

    private List<Webhooks> orphanedWebhooks = List.of();
    private boolean webhooksMayRemain = true;
    private boolean leading;
    private Disposable polling = Disposable.disposed();

    public UpstreamHandover(
            UpstreamDetector detector,
            Map<Upstream, Controller> successors,
            ControllerContext context,
            boolean checksLeases) {
        this.detector = detector;
        this.successors = successors;
        this.loop = context.loop();
        this.checksLeases = checksLeases;
        served = context.informers()::watches;
        for (Upstream upstream : successors.keySet()) {
            export(
                    context.metrics(),
                    upstream,
                    "lease",
                    () -> !activeOf(upstream).isEmpty());
            export(
                    context.metrics(),
                    upstream,
                    "webhooks",
                    () -> orphanedWebhooks.stream().anyMatch(webhooks -> webhooks.operator() == upstream));
        }
    }

    /** Completes after the first look, and goes on looking. */
    public Completable watch() {
        if (!checksLeases) {
            return Completable.complete();
        }
        return poll().retryWhen(errors -> errors.delay(POLL_WHILE_HELD.toMillis(), MILLISECONDS, loop))
                .doOnComplete(() -> polling = Completable.defer(this::pause)
                        .andThen(poll())
                        .onErrorComplete()
                        .repeat()
                        .subscribe());
    }

    public void lead() {
        leading = true;
        successors.keySet().forEach(this::updateControllers);
    }

    /** Completes if an upstream operator that reaches every namespace comes back after we have begun. The process should end. */
    public Completable upstreamReturned() {
        return upstreamReturned;
    }

    public Completable stop() {
        polling.dispose();
        return Completable.merge(
                successors.values().stream().map(Controller::stop).toList());
    }

    /** A Lease runs out with no event, so one that is held is polled. */
    private Completable pause() {
        if (running.values().stream().anyMatch(not(List::isEmpty))) {
            return after(POLL_WHILE_HELD);
        }
        return detector.leaseChanged()
                .onErrorResumeWith(after(POLL_WITHOUT_WATCH))
                .ambWith(after(webhooksMayRemain ? POLL_WITHOUT_WATCH : LONGEST_PAUSE))
                // A proxy that closes every watch at once must not make this spin.
                .mergeWith(after(POLL_WHILE_HELD));
    }

    private Completable after(Duration time) {
        return Completable.timer(time.toMillis(), MILLISECONDS, loop);
    }

    private Completable poll() {
        return Observable.fromIterable(successors.keySet())
                .concatMapCompletable(upstream -> detector.running(upstream)
                        .doOnSuccess(active -> found(upstream, active))
                        .ignoreElement())
                .andThen(Completable.defer(this::pollWebhooks));
    }

    private void found(Upstream upstream, List<Running> active) {
        List<Running> before = activeOf(upstream);
        running.put(upstream, active);
        List<Running> now = activeOf(upstream);
        if (now.equals(before)) {
            return;
        }
        Optional<Running> everywhere = reachingEverywhere(upstream);
        if (everywhere.isPresent() && replaced.contains(upstream)) {
            LOG.error(
                    "{}. Ending, so as not to fight it{}",
                    everywhere.get().advice(),
                    missingRightsNote(everywhere.get()));
            upstreamReturned.onComplete();
            return;
        }
        for (Running holder : before) {
            if (now.stream().noneMatch(other -> other.namespace().equals(holder.namespace()))) {
                LOG.info("The upstream {} has stopped in the namespace {}", upstream, holder.namespace());
                webhooksMayRemain = true;
            }
        }
        now.stream().filter(not(before::contains)).forEach(UpstreamHandover::announce);
        updateControllers(upstream);
    }

    private static void announce(Running holder) {
        String where = holder.reach() instanceof Reach.Only only
                ? " in " + String.join(", ", new TreeSet<>(only.namespaces()))
                : "";
        LOG.warn("{}. Its resources{} are left alone until then{}", holder.advice(), where, missingRightsNote(holder));
    }

    private static String missingRightsNote(Running holder) {
        return holder.reach() instanceof Reach.Unknown
                ? ". Without the rights to list ClusterRoleBindings and RoleBindings and to get their roles, any"
                        + " namespace's Lease is taken to stand for all namespaces"
                : "";
    }

    /** Those that reach a namespace which this process serves. */
    private List<Running> activeOf(Upstream upstream) {
        return running.getOrDefault(upstream, List.of()).stream()
                .filter(holder -> !(holder.reach() instanceof Reach.Only only)
                        || only.namespaces().stream().anyMatch(served))
                .toList();
    }

    private Optional<Running> reachingEverywhere(Upstream upstream) {
        return activeOf(upstream).stream()
                .filter(holder -> !(holder.reach() instanceof Reach.Only))
                .findFirst();
    }

    private void updateControllers(Upstream upstream) {
        if (!leading) {
            return;
        }
        Controller successor = requireNonNull(successors.get(upstream));
        Optional<Running> everywhere = reachingEverywhere(upstream);
        if (everywhere.isPresent()) {
            successor.standAside(everywhere.get().advice());
            return;
        }
        Map<String, String> whyByNamespace = new HashMap<>();
        for (Running holder : activeOf(upstream)) {
            if (holder.reach() instanceof Reach.Only only) {
                only.namespaces().forEach(namespace -> whyByNamespace.putIfAbsent(namespace, holder.advice()));
            }
        }
        successor.leaveAlone(whyByNamespace);
        if (replaced.add(upstream)) {
            successor.start();
        }
    }

    private boolean areServed(Webhooks webhooks) {
        return running.getOrDefault(webhooks.operator(), List.of()).stream()
                .anyMatch(holder -> !(holder.reach() instanceof Reach.Only)
                        || holder.namespace().equals(webhooks.namespace()));
    }

    /** They come only with an upstream operator, so once none is left they are not looked for again. */
    private Completable pollWebhooks() {
        if (!webhooksMayRemain) {
            return Completable.complete();
        }
        return detector.webhooks()
                .doOnSuccess(found -> {
                    List<Webhooks> orphans = found.stream()
                            .filter(webhooks -> successors.containsKey(webhooks.operator()))
                            .filter(not(this::areServed))
                            .toList();
                    orphans.stream()
                            .filter(not(orphanedWebhooks::contains))
                            .forEach(webhooks -> LOG.warn("{}", webhooks.advice()));
                    orphanedWebhooks = orphans;
                    webhooksMayRemain = !orphans.isEmpty();
                })
                .ignoreElement();
    }

    private static void export(MeterRegistry metrics, Upstream upstream, String what, BooleanSupplier present) {
        Gauge.builder("warrener.upstream.present", () -> present.getAsBoolean() ? 1 : 0)
                .tags("operator", upstream.toString(), "what", what)
                .register(metrics);
    }
}
