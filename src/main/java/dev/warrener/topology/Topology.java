package dev.warrener.topology;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.broker.ManagementClient;
import dev.warrener.kube.Kind;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Upstream;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Messaging topology, for as soon as its CRDs are installed. Its watches start on their own, so that neither missing
 * CRDs nor missing rights keep the operator from serving clusters.
 */
public final class Topology implements Controller {
    private static final Logger LOG = LoggerFactory.getLogger(Topology.class);
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private final ControllerContext context;
    private final ManagementClient client;
    private final TopologySettings settings;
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

    /** Begins to fill its caches. Call it once the other informers run. */
    @Override
    public void watch() {
        arrival = Single.defer(this::missingKinds)
                .doOnSuccess(this::warnOnce)
                .filter(List::isEmpty)
                .onErrorComplete()
                .repeatWhen(ended -> ended.delay(RECHECK.toMillis(), MILLISECONDS, context.loop()))
                .firstOrError()
                .flatMap(none -> {
                    Controller made = new TopologyController(context, client, settings);
                    return context.informers().start().toSingleDefault(made);
                })
                .subscribe(this::arrived, error -> LOG.error("Messaging topology cannot start", error));
    }

    @Override
    public Optional<Upstream> replaces() {
        return Optional.of(Upstream.TOPOLOGY);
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

    private void arrived(Controller synced) {
        if (warned) {
            LOG.info("The topology CRDs are installed now, and messaging topology is on");
        }
        controller = Optional.of(synced);
        synced.leaveAlone(leftAlone);
        if (leading) {
            synced.start();
        }
    }

    private Single<List<String>> missingKinds() {
        List<Kind> needed = Stream.concat(
                        TopologyKinds.ALL.stream().map(TopologyKind::kind), Stream.of(TopologyKinds.SUPER_STREAM))
                .toList();
        return Flowable.fromStream(needed.stream().map(Kind::apiVersion).distinct())
                .concatMapSingle(context.api()::servedKinds)
                .<Kind>flatMapIterable(kinds -> kinds)
                .toList()
                .map(served -> needed.stream()
                        .filter(kind -> !served.contains(kind))
                        .map(Kind::name)
                        .toList());
    }

    private void warnOnce(List<String> missing) {
        if (!missing.isEmpty() && !warned) {
            warned = true;
            LOG.warn(
                    "Messaging topology waits for the CRDs of {}: apply k8s/crds, or pass --topology=false. Clusters are served meanwhile",
                    String.join(", ", missing));
        }
    }
}
