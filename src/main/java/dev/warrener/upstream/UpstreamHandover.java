package dev.warrener.upstream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Predicate.not;

import dev.warrener.runtime.BackgroundErrors;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Upstream;
import dev.warrener.upstream.UpstreamDetector.Running;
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

    /** The Leases are polled this often even with a watch, since a watch can die unnoticed. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    private final UpstreamDetector detector;
    private final List<Controller> controllers;
    private final List<Upstream> upstreams;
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
            UpstreamDetector detector, List<Controller> controllers, ControllerContext context, boolean checksLeases) {
        this.detector = detector;
        this.controllers = controllers;
        upstreams = controllers.stream()
                .flatMap(controller -> controller.replaces().stream())
                .distinct()
                .toList();
        this.loop = context.loop();
        this.checksLeases = checksLeases;
        served = context.informers()::watches;
        upstreams.forEach(upstream -> export(context.metrics(), upstream));
    }

    /** Completes after the first poll, and goes on polling. A poll logs its own failure, and is repeated. */
    public Completable watch() {
        if (!checksLeases) {
            return Completable.complete();
        }
        Completable again = Completable.defer(this::pause).andThen(poll()).onErrorComplete();
        return poll().retryWhen(errors -> errors.delay(POLL_WHILE_HELD.toMillis(), MILLISECONDS, loop))
                .doOnComplete(() -> polling = again.repeat().subscribe());
    }

    public void lead() {
        leading = true;
        controllers.stream()
                .filter(controller -> controller.replaces().isEmpty())
                .forEach(Controller::start);
        upstreams.forEach(this::updateControllers);
    }

    /** Completes if an upstream operator that reaches every namespace comes back after we have begun. The process should end. */
    public Completable upstreamReturned() {
        return upstreamReturned;
    }

    public Completable stop() {
        polling.dispose();
        return Completable.merge(controllers.stream().map(Controller::stop).toList());
    }

    /** A Lease runs out with no event, so one that is held is polled. */
    private Completable pause() {
        if (running.values().stream().anyMatch(not(List::isEmpty))) {
            return after(POLL_WHILE_HELD);
        }
        return detector.leaseChanged()
                .doOnError(error -> BackgroundErrors.log("The watch of upstream Leases", error))
                .onErrorResumeWith(after(POLL_WITHOUT_WATCH))
                .ambWith(after(webhooksMayRemain ? POLL_WITHOUT_WATCH : LONGEST_PAUSE))
                // A proxy that closes every watch at once must not make this spin.
                .mergeWith(after(POLL_WHILE_HELD));
    }

    private Completable after(Duration time) {
        return Completable.timer(time.toMillis(), MILLISECONDS, loop);
    }

    private Completable poll() {
        return Observable.fromIterable(upstreams)
                .concatMapCompletable(upstream -> detector.running(upstream)
                        .doOnSuccess(active -> found(upstream, active))
                        .ignoreElement())
                .andThen(Completable.defer(this::pollWebhooks))
                .doOnError(error -> BackgroundErrors.log("The search for upstream operators", error));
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

    /** The running operators that reach a namespace which this process serves. */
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
        List<Controller> successors = controllers.stream()
                .filter(controller -> controller.replaces().equals(Optional.of(upstream)))
                .toList();
        Optional<Running> everywhere = reachingEverywhere(upstream);
        if (everywhere.isPresent()) {
            successors.forEach(
                    controller -> controller.standAside(everywhere.get().advice()));
            return;
        }
        Map<String, String> whyByNamespace = new HashMap<>();
        for (Running holder : activeOf(upstream)) {
            if (holder.reach() instanceof Reach.Only only) {
                only.namespaces().forEach(namespace -> whyByNamespace.putIfAbsent(namespace, holder.advice()));
            }
        }
        successors.forEach(controller -> controller.leaveAlone(whyByNamespace));
        if (replaced.add(upstream)) {
            successors.forEach(Controller::start);
        }
    }

    private boolean areServed(Webhooks webhooks) {
        return running.getOrDefault(webhooks.operator(), List.of()).stream()
                .anyMatch(holder -> !(holder.reach() instanceof Reach.Only)
                        || holder.namespace().equals(webhooks.namespace()));
    }

    /** Webhooks come only with an upstream operator, so the polling ends once none is left. */
    private Completable pollWebhooks() {
        if (!webhooksMayRemain) {
            return Completable.complete();
        }
        return detector.webhooks()
                .doOnSuccess(found -> {
                    List<Webhooks> orphans = found.stream()
                            .filter(webhooks -> upstreams.contains(webhooks.operator()))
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

    private void export(MeterRegistry metrics, Upstream upstream) {
        Map<String, BooleanSupplier> signs = Map.of(
                "lease",
                () -> !activeOf(upstream).isEmpty(),
                "webhooks",
                () -> orphanedWebhooks.stream().anyMatch(webhooks -> webhooks.operator() == upstream));
        signs.forEach(
                (what, present) -> Gauge.builder("warrener.upstream.present", () -> present.getAsBoolean() ? 1 : 0)
                        .tags("operator", upstream.toString(), "what", what)
                        .register(metrics));
    }
}
