package dev.warrener.topology;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.topology.access.Crds;
import dev.warrener.topology.kinds.TopologyKinds;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns on each topology kind as soon as its CRD is installed. The watches start apart from those of clusters, so that
 * neither missing CRDs nor missing rights keep the operator from serving clusters.
 */
public final class Topology implements Controller {
    private static final Logger LOG = LoggerFactory.getLogger(Topology.class);
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private final ControllerContext context;
    private final ManagementClient client;
    private final TopologySettings settings;
    private final Set<Kind> missing = new LinkedHashSet<>(TopologyKinds.CRDS);
    private Disposable arrival = Disposable.disposed();
    private Optional<Controller> controller = Optional.empty();
    private Map<String, String> leftAlone = Map.of();
    private boolean leading;
    private boolean warned;

    public Topology(ControllerContext context, ManagementClient client, TopologySettings settings) {
        this.context = context;
        this.client = client;
        this.settings = settings;
    }

    /** Begins to fill the caches. Call this once the other informers run. */
    public void watch() {
        TopologyController created = new TopologyController(context, client, settings);
        arrival = Single.defer(() -> Crds.installed(context.api(), missing))
                .doOnError(
                        error -> LOG.debug("The topology CRDs cannot be listed; will retry: {}", Failures.cause(error)))
                .onErrorComplete()
                .flatMapCompletable(kinds -> turnOn(created, kinds))
                .repeatWhen(ended -> ended.takeWhile(unused -> !missing.isEmpty())
                        .delay(RECHECK.toMillis(), MILLISECONDS, context.loop()))
                .subscribe(() -> {}, error -> LOG.error("Messaging topology cannot start", error));
    }

    @Override
    public void start() {
        leading = true;
        controller.ifPresent(Controller::start);
    }

    @Override
    public void leaveAlone(Map<String, String> whyByNamespace) {
        leftAlone = whyByNamespace;
        controller.ifPresent(synced -> synced.leaveAlone(whyByNamespace));
    }

    @Override
    public Completable stop() {
        arrival.dispose();
        return controller.map(Controller::stop).orElse(Completable.complete());
    }

    private Completable turnOn(TopologyController created, List<Kind> kinds) {
        kinds.forEach(missing::remove);
        if (warned && !kinds.isEmpty()) {
            LOG.info("The CRDs of {} are installed now", names(kinds));
        } else if (!warned && !missing.isEmpty()) {
            warned = true;
            LOG.warn(
                    "Messaging topology waits for the CRDs of {}: apply k8s/crds, or pass --topology=false. Clusters and the"
                            + " other kinds are served meanwhile, but SuperStream needs Exchange, Queue and Binding",
                    names(missing));
        }
        return kinds.isEmpty() ? Completable.complete() : created.turnOn(kinds).doOnComplete(() -> arrived(created));
    }

    private void arrived(Controller synced) {
        if (controller.isEmpty()) {
            controller = Optional.of(synced);
            synced.leaveAlone(leftAlone);
            if (leading) {
                synced.start();
            }
        }
    }

    private static String names(Collection<Kind> kinds) {
        return kinds.stream().map(Kind::name).collect(joining(", "));
    }
}
