package dev.warrener.topology.schedule;

import dev.warrener.kube.Ref;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.reconcile.Dependencies;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.disposables.Disposable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Finds the references that lead to one broker, whose resources are claimants too. No pass reads another reference's
 * Secret for that: a resource's status says where its claims are, and each pass notes where its own reference leads.
 */
public final class BrokerAliases {
    private static final int READS_AT_ONCE = 8;
    private static final int SECONDS_TO_LOCATE = 10;

    private final Dependencies tools;
    private final Map<Ref, BrokerWorkQueue> brokers;
    private final Set<BrokerWorkQueue> unlocated = new HashSet<>();

    BrokerAliases(Dependencies tools, Map<Ref, BrokerWorkQueue> brokers) {
        this.tools = tools;
        this.brokers = brokers;
    }

    /** The other references with resources that may have claims at the site. */
    public List<BrokerWorkQueue> claiming(BrokerWorkQueue broker, String brokerId) {
        return others(broker, brokerId, other -> other.mayHaveClaimsAt(brokerId));
    }

    /** The other references that get through to the same broker. One that is down is swept when it is back. */
    List<BrokerWorkQueue> working(BrokerWorkQueue broker) {
        String brokerId = broker.brokerId.orElse("");
        return others(broker, brokerId, other -> other.isAt(brokerId) && other.downSince.isEmpty());
    }

    /** The connection Secrets that are still being read after the start, so that they may lead anywhere. */
    public List<BrokerWorkQueue> unlocated() {
        return List.copyOf(unlocated);
    }

    /** Reads, once, the Secrets of the resources whose status does not say where their claims are. */
    Disposable locate() {
        brokers.values().stream()
                .filter(broker -> broker.brokerId.isEmpty())
                .filter(broker -> broker.resources().stream().anyMatch(Resource::claimsByReference))
                .forEach(unlocated::add);
        return Flowable.fromIterable(unlocated())
                .filter(broker -> brokers.containsKey(broker.ref()))
                .flatMapCompletable(this::locate, false, READS_AT_ONCE)
                .timeout(SECONDS_TO_LOCATE, TimeUnit.SECONDS, tools.context().loop())
                .onErrorComplete()
                .subscribe(unlocated::clear);
    }

    private List<BrokerWorkQueue> others(BrokerWorkQueue broker, String brokerId, Predicate<BrokerWorkQueue> test) {
        if (brokerId.isEmpty()) {
            return List.of();
        }
        return brokers.values().stream()
                .filter(other -> !other.ref().equals(broker.ref()) && test.test(other))
                .toList();
    }

    private Completable locate(BrokerWorkQueue broker) {
        return tools.resolver()
                .find(broker.ref(), false)
                .doOnSuccess(target -> broker.located(tools.resolver().brokerId(broker.ref(), target)))
                .ignoreElement()
                .onErrorComplete()
                .doOnComplete(() -> unlocated.remove(broker));
    }
}
