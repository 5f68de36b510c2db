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
    private static final Duration WHILE_IN_THE_WAY = Duration.ofSeconds(3);
    private static final Duration WITHOUT_A_WATCH = Duration.ofSeconds(30);

    /** A watch can die in silence. */
    private static final Duration AT_THE_LATEST = Duration.ofMinutes(15);

    private final UpstreamDetector detector;
    private final Map<Upstream, Controller> successors;
    private final Scheduler loop;
    private final boolean heedLeases;
    private final Predicate<String> served;
    private final Map<Upstream, List<Running>> running = new EnumMap<>(Upstream.class);
    private final Set<Upstream> replaced = EnumSet.noneOf(Upstream.class);
    private final CompletableSubject contested = CompletableSubject.create();

    private List<Webhooks> leftBehind = List.of();
    private boolean webhooksInDoubt = true;
    private boolean leading;
    private Disposable looking = Disposable.disposed();

    public UpstreamHandover(
            UpstreamDetector detector,
            Map<Upstream, Controller> successors,
            ControllerContext context,
            boolean heedLeases) {
        this.detector = detector;
        this.successors = successors;
        this.loop = context.loop();
        this.heedLeases = heedLeases;
        served = context.informers()::watches;
        for (Upstream upstream : successors.keySet()) {
            export(
                    context.metrics(),
                    upstream,
                    "lease",
                    () -> !rivalsOf(upstream).isEmpty());
            export(
                    context.metrics(),
                    upstream,
                    "webhooks",
                    () -> leftBehind.stream().anyMatch(webhooks -> webhooks.operator() == upstream));
        }
    }

    /** Completes after the first look, and goes on looking. */
    public Completable watch() {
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

    public void lead() {
        leading = true;
        successors.keySet().forEach(this::follow);
    }

    /** Completes if an upstream operator that reaches every namespace comes back after we have begun. The process should end. */
    public Completable contested() {
        return contested;
    }

    public Completable stop() {
        looking.dispose();
        return Completable.merge(
                successors.values().stream().map(Controller::stop).toList());
    }

    /** A Lease runs out with no event, so one that is held is polled. */
    private Completable pause() {
        if (running.values().stream().anyMatch(not(List::isEmpty))) {
            return after(WHILE_IN_THE_WAY);
        }
        return detector.leaseChanged()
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
                .concatMapCompletable(upstream -> detector.running(upstream)
                        .doOnSuccess(rivals -> found(upstream, rivals))
                        .ignoreElement())
                .andThen(Completable.defer(this::lookForWebhooks));
    }

    private void found(Upstream upstream, List<Running> rivals) {
        List<Running> before = rivalsOf(upstream);
        running.put(upstream, rivals);
        List<Running> now = rivalsOf(upstream);
        if (now.equals(before)) {
            return;
        }
        Optional<Running> everywhere = reachingEverywhere(upstream);
        if (everywhere.isPresent() && replaced.contains(upstream)) {
            LOG.error("{}. Ending, so as not to fight it{}", everywhere.get().advice(), doubtAbout(everywhere.get()));
            contested.onComplete();
            return;
        }
        for (Running rival : before) {
            if (now.stream().noneMatch(other -> other.namespace().equals(rival.namespace()))) {
                LOG.info("The upstream {} has stopped in the namespace {}", upstream, rival.namespace());
                webhooksInDoubt = true;
            }
        }
        now.stream().filter(not(before::contains)).forEach(UpstreamHandover::announce);
        follow(upstream);
    }

    private static void announce(Running rival) {
        String where = rival.reach() instanceof Reach.Only only
                ? " in " + String.join(", ", new TreeSet<>(only.namespaces()))
                : "";
        LOG.warn("{}. Its resources{} are left alone until then{}", rival.advice(), where, doubtAbout(rival));
    }

    private static String doubtAbout(Running rival) {
        return rival.reach() instanceof Reach.Unknown
                ? ". Without the rights to list ClusterRoleBindings and RoleBindings and to get their roles, any"
                        + " namespace's Lease is taken to stand for all namespaces"
                : "";
    }

    /** Those that reach a namespace which this process serves. */
    private List<Running> rivalsOf(Upstream upstream) {
        return running.getOrDefault(upstream, List.of()).stream()
                .filter(rival -> !(rival.reach() instanceof Reach.Only only)
                        || only.namespaces().stream().anyMatch(served))
                .toList();
    }

    private Optional<Running> reachingEverywhere(Upstream upstream) {
        return rivalsOf(upstream).stream()
                .filter(rival -> !(rival.reach() instanceof Reach.Only))
                .findFirst();
    }

    private void follow(Upstream upstream) {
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
        for (Running rival : rivalsOf(upstream)) {
            if (rival.reach() instanceof Reach.Only only) {
                only.namespaces().forEach(namespace -> whyByNamespace.putIfAbsent(namespace, rival.advice()));
            }
        }
        successor.leaveAlone(whyByNamespace);
        if (replaced.add(upstream)) {
            successor.start();
        }
    }

    private boolean areAnswered(Webhooks webhooks) {
        return running.getOrDefault(webhooks.operator(), List.of()).stream()
                .anyMatch(rival -> !(rival.reach() instanceof Reach.Only)
                        || rival.namespace().equals(webhooks.namespace()));
    }

    /** They come only with an upstream operator, so once none is left they are not looked for again. */
    private Completable lookForWebhooks() {
        if (!webhooksInDoubt) {
            return Completable.complete();
        }
        return detector.webhooks()
                .doOnSuccess(found -> {
                    List<Webhooks> orphans = found.stream()
                            .filter(webhooks -> successors.containsKey(webhooks.operator()))
                            .filter(not(this::areAnswered))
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
