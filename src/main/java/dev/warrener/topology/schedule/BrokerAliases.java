package dev.warrener.topology.schedule;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.BrokerResources;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the other references that lead to a broker, whose resources may own its objects too. A reconcile never reads
 * another reference's Secret for that: a resource's status says where its claims are, and each reconcile records where
 * its own reference leads.
 */
public final class BrokerAliases {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerAliases.class);
    private static final int READS_AT_ONCE = 8;
    private static final int SECONDS_TO_RESOLVE = 10;

    private final BrokerResolver resolver;
    private final Map<Ref, BrokerWorkQueue> queues;
    private final Set<BrokerResources> unresolved = new HashSet<>();

    BrokerAliases(BrokerResolver resolver, Map<Ref, BrokerWorkQueue> queues) {
        this.resolver = resolver;
        this.queues = queues;
    }

    /** The other references with resources that may have claims at the broker. */
    public List<BrokerResources> withClaims(Ref own, String brokerId) {
        return others(own, brokerId)
                .map(BrokerWorkQueue::resources)
                .filter(other -> other.mayHaveClaimsAt(brokerId))
                .toList();
    }

    /** The other references that reach the same broker. A reference that is down is swept when it is back. */
    List<BrokerWorkQueue> reachable(BrokerResources own) {
        String brokerId = own.brokerId().orElse("");
        return others(own.ref(), brokerId)
                .filter(other -> other.resources().leadsTo(brokerId) && other.downSince.isEmpty())
                .toList();
    }

    /** The connection Secrets that are still being read after the start, and so may lead to any broker. */
    public List<BrokerResources> unresolved() {
        return List.copyOf(unresolved);
    }

    /** Reads the connection Secrets of the resources whose status does not say where their claims are. */
    Disposable resolveSecrets(Scheduler loop) {
        queues.values().stream()
                .map(BrokerWorkQueue::resources)
                .filter(secret ->
                        secret.brokerId().isEmpty() && secret.all().stream().anyMatch(Resource::claimsByReference))
                .forEach(unresolved::add);
        // A Secret that cannot be read now is read by its own reconcile, which reports the failure.
        return Flowable.fromIterable(unresolved())
                .filter(secret -> queues.containsKey(secret.ref()))
                .flatMapCompletable(this::resolve, false, READS_AT_ONCE)
                .timeout(SECONDS_TO_RESOLVE, TimeUnit.SECONDS, loop, Completable.complete())
                .subscribe(unresolved::clear);
    }

    private Completable resolve(BrokerResources secret) {
        return resolver.resolve(secret.ref(), false)
                .doOnSuccess(target -> secret.resolvedTo(resolver.brokerId(secret.ref(), target)))
                .ignoreElement()
                .doOnError(error -> LOG.debug("{}: not read: {}", secret.ref(), Failures.cause(error)))
                .onErrorComplete()
                .doOnComplete(() -> unresolved.remove(secret));
    }

    private Stream<BrokerWorkQueue> others(Ref own, String brokerId) {
        return queues.values().stream()
                .filter(other -> !brokerId.isEmpty() && !other.ref().equals(own));
    }
}
