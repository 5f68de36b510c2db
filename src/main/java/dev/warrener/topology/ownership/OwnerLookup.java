package dev.warrener.topology.ownership;

import dev.warrener.kube.Ref;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.schedule.BrokerScheduler;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import dev.warrener.topology.schedule.ResourceHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one pass knows of those who claim its broker's objects, by any reference. */
public final class OwnerLookup {
    private final BrokerResolver resolver;
    private final DroppedClaims dropped;
    private final BrokerWorkQueue broker;
    private final String brokerId;
    private final Predicate<String> isOpenTo;
    private final List<BrokerWorkQueue> references;
    private final List<BrokerWorkQueue> unlocated;
    private final Rights rights;
    private final Map<String, Boolean> allowedByCluster = new HashMap<>();
    private @Nullable List<Resource> unrecorded;

    /** @param isOpenTo whether the pass's own reference lets a namespace in */
    public OwnerLookup(
            BrokerResolver resolver,
            BrokerScheduler engine,
            BrokerWorkQueue broker,
            String brokerId,
            Predicate<String> isOpenTo) {
        this.resolver = resolver;
        this.broker = broker;
        this.brokerId = brokerId;
        this.isOpenTo = isOpenTo;
        dropped = engine.dropped();
        references = Stream.concat(Stream.of(broker), engine.aliases().claiming(broker, brokerId).stream())
                .toList();
        unlocated = engine.aliases().unlocated().stream()
                .filter(other -> !references.contains(other))
                .toList();
        rights = new Rights(broker.ref(), brokerId, references, this::allows);
    }

    public ObjectOwners claims() {
        return new ObjectOwners(references, brokerId, rights::atBroker);
    }

    /** No broker checks a write to a Vhost, so between references nothing passes without a proof. */
    public ObjectOwners claimsToRecordOn(Resource vhost, ObjectKey object) {
        if (!vhost.broker().equals(broker.ref())) {
            return new ObjectOwners(references, brokerId, rights::proved);
        }
        return rights.proved(vhost, object) == Right.NONE
                ? new ObjectOwners(List.of(broker), brokerId, rights::atBroker)
                : new ObjectOwners(references, brokerId, rights::toRecord);
    }

    /** Whether a connection Secret that has not been read yet may lead to an owner of the object. That soon passes. */
    public boolean awaitsSecretFor(ObjectKey object) {
        return unlocated.stream().flatMap(other -> other.claimants(object)).anyMatch(Resource::claimsByReference);
    }

    /** Throws a {@link Problem} if the object may have an owner that this pass does not know. */
    public void requireAllKnown(ObjectKey object) {
        if (awaitsSecretFor(object)) {
            throw new Problem(ReadyState.failing(
                    "KubernetesError", "the connection Secret of another resource for " + object + " is not read yet"));
        }
        dropped.namespaceThatMayHold(object, isOpenTo).ifPresent(namespace -> {
            throw Problem.incomplete(namespace);
        });
        for (Resource resource : unrecorded()) {
            if (resource.kind().table() == object.table() || object.table() == ObjectType.VHOSTS) {
                throw new Problem(ReadyState.failing(
                        resource.object().setAside().orElseThrow().reason(),
                        "%s is set aside, and may be an owner of %s or of what is in it".formatted(resource, object)));
            }
        }
    }

    private List<Resource> unrecorded() {
        if (unrecorded == null) {
            unrecorded = references.stream()
                    .flatMap(reference -> reference.resources().stream())
                    .filter(resource -> Takeover.isUnknown(resource) && !resource.deleting())
                    .filter(resource -> allows(resource.broker(), resource.ref().namespace()))
                    .toList();
        }
        return unrecorded;
    }

    /** What is remembered of a claimant, by whichever reference it comes. */
    public ResourceHistory memoOf(Resource claimant) {
        return references.stream()
                .filter(reference -> reference.ref().equals(claimant.broker()))
                .findFirst()
                .orElse(broker)
                .memo(claimant);
    }

    /** Only one cluster can be at a site. */
    private boolean allows(Ref reference, String namespace) {
        return reference.equals(broker.ref())
                ? isOpenTo.test(namespace)
                : BrokerResolver.brokerIdOf(reference).equals(brokerId)
                        && allowedByCluster.computeIfAbsent(namespace, unused -> resolver.allows(reference, namespace));
    }
}
