package dev.warrener.topology.engine;

import dev.warrener.kube.Ref;
import dev.warrener.topology.model.Resource;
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
final class Aliases {
    private static final int READS_AT_ONCE = 8;
    private static final int SECONDS_TO_LOCATE = 10;

    private final Tools tools;
    private final Map<Ref, Broker> brokers;
    private final Set<Broker> unlocated = new HashSet<>();

    Aliases(Tools tools, Map<Ref, Broker> brokers) {
        this.tools = tools;
        this.brokers = brokers;
    }

    /** The other references with resources that may have claims at the site. */
    List<Broker> claiming(Broker broker, String site) {
        return others(broker, site, other -> other.mayHaveClaimsAt(site));
    }

    /** The other references that get through to the same broker. One that is down is swept when it is back. */
    List<Broker> working(Broker broker) {
        String site = broker.site.orElse("");
        return others(broker, site, other -> other.isAt(site) && other.downSince.isEmpty());
    }

    /** The connection Secrets that are still being read after the start, so that they may lead anywhere. */
    List<Broker> unlocated() {
        return List.copyOf(unlocated);
    }

    /** Reads, once, the Secrets of the resources whose status does not say where their claims are. */
    Disposable locate() {
        brokers.values().stream()
                .filter(broker -> broker.site.isEmpty())
                .filter(broker -> broker.resources().stream().anyMatch(Resource::claimsByReference))
                .forEach(unlocated::add);
        return Flowable.fromIterable(unlocated())
                .filter(broker -> brokers.containsKey(broker.ref()))
                .flatMapCompletable(this::locate, false, READS_AT_ONCE)
                .timeout(SECONDS_TO_LOCATE, TimeUnit.SECONDS, tools.context().loop())
                .onErrorComplete()
                .subscribe(unlocated::clear);
    }

    private List<Broker> others(Broker broker, String site, Predicate<Broker> test) {
        if (site.isEmpty()) {
            return List.of();
        }
        return brokers.values().stream()
                .filter(other -> !other.ref().equals(broker.ref()) && test.test(other))
                .toList();
    }

    private Completable locate(Broker broker) {
        return tools.locator()
                .find(broker.ref(), false)
                .doOnSuccess(target -> broker.located(tools.locator().site(broker.ref(), target)))
                .ignoreElement()
                .onErrorComplete()
                .doOnComplete(() -> unlocated.remove(broker));
    }
}
