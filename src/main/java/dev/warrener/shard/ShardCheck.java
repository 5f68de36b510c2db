package dev.warrener.shard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.cache.Shard;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.runtime.Installation;
import io.micrometer.core.instrument.Gauge;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports the clusters that are in no shard, or in several. Each leader has its selector in its Lease. A shard counts as
 * running if that has been renewed since the last poll, so that no two machines' clocks are compared.
 */
public final class ShardCheck implements Controller {
    public static final String SELECTOR = "warrener.dev/shard-selector";
    public static final String NAMESPACES = "warrener.dev/shard-namespaces";

    private static final Logger LOG = LoggerFactory.getLogger(ShardCheck.class);

    /** A change of leader or of selectors passes through such states, and ends within this many polls. */
    private static final int POLLS_BEFORE_REPORT = 3;

    private final ControllerContext context;
    private final Ref lease;
    private final Duration interval;
    private final Cache clusters;
    private final Events events;
    private Disposable polling = Disposable.disposed();
    private Map<String, Long> versions = Map.of();
    private Map<Division.Fault, Integer> pollsInARow = Map.of();
    private String lastFailure = "";

    /** @param interval at least the duration of a Lease */
    public ShardCheck(ControllerContext context, Ref lease, Duration interval) {
        this.context = context;
        this.lease = lease;
        this.interval = interval;
        clusters = context.informers().cache(Selection.all(Kind.RABBITMQ_CLUSTER));
        events = new Events(context.writer(), context.clock(), "warrener");
        gauge("none", fault -> fault.leases().isEmpty());
        gauge("several", fault -> !fault.leases().isEmpty());
    }

    @Override
    public void start() {
        polling = Single.defer(() -> context.api().list(Kind.LEASE, lease.namespace(), ""))
                .flatMapCompletable(this::check)
                .doOnError(this::logIfNew)
                .onErrorComplete()
                .andThen(Completable.timer(interval.toMillis(), MILLISECONDS, context.loop()))
                .repeat()
                .subscribe();
    }

    @Override
    public Completable stop() {
        return Completable.fromAction(polling::dispose);
    }

    private Completable check(List<KubeObject> leases) {
        Optional<Division> division = running(leases);
        Map<Division.Fault, Integer> found = new HashMap<>();
        List<Completable> reports = new ArrayList<>();
        for (KubeObject cluster : clusters.all()) {
            division.flatMap(shards -> shards.toBeReportedBy(lease.name(), cluster))
                    .ifPresent(fault -> {
                        int polls = pollsInARow.getOrDefault(fault, 0) + 1;
                        found.put(fault, polls);
                        if (polls == POLLS_BEFORE_REPORT) {
                            reports.add(events.logAndRecord(cluster, fault.notice()));
                        }
                    });
        }
        pollsInARow = found;
        lastFailure = "";
        return Completable.concat(reports);
    }

    /** Empty while a leader of an earlier release runs, whose selector is not known. */
    private Optional<Division> running(List<KubeObject> leases) {
        Map<String, Long> before = versions;
        versions = leases.stream()
                .collect(toMap(KubeObject::name, found -> found.meta().resourceVersion()));
        SortedMap<String, Division.Share> shards = new TreeMap<>();
        for (KubeObject found : leases) {
            long version = found.meta().resourceVersion();
            if (found.name().startsWith(Installation.LEASE) && before.getOrDefault(found.name(), version) != version) {
                Optional<Shard> shard =
                        found.meta().annotation(SELECTOR).map(Shard::new).filter(Shard::isValid);
                if (shard.isEmpty()) {
                    return Optional.empty();
                }
                Set<String> namespaces = found.meta().annotation(NAMESPACES).stream()
                        .flatMap(names -> Stream.of(names.split(",", -1)))
                        .filter(not(String::isEmpty))
                        .collect(toSet());
                shards.put(found.name(), new Division.Share(shard.get(), namespaces));
            }
        }
        return Optional.of(new Division(shards));
    }

    private void logIfNew(Throwable error) {
        String cause = Failures.cause(error);
        if (!cause.equals(lastFailure)) {
            LOG.warn("Cannot check that each cluster has one shard, since the Leases cannot be listed: {}", cause);
        }
        lastFailure = cause;
    }

    private void gauge(String shards, Predicate<Division.Fault> test) {
        Supplier<Number> count = () -> pollsInARow.entrySet().stream()
                .filter(fault -> fault.getValue() >= POLLS_BEFORE_REPORT && test.test(fault.getKey()))
                .count();
        Gauge.builder("warrener.clusters.misassigned", count)
                .tag("shards", shards)
                .register(context.metrics());
    }
}
