package dev.warrener.topology.ownership;

import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.schedule.BrokerWorkQueue;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Judges the claimants of one broker's objects. A finalizer or an annotation proves nothing, since a manifest can bring
 * any. What counts is the cluster's list of allowed namespaces, and what the operator has written into a status.
 */
final class Rights {
    private final Ref own;
    private final String brokerId;
    private final Map<Ref, String> siteByReference;
    private final BiPredicate<Ref, String> allows;

    /**
     * @param own the reference that the pass is for
     * @param brokerId see {@link Locator#brokerId}
     * @param allows whether a cluster, or the pass's own connection Secret, lets a namespace in
     */
    Rights(Ref own, String brokerId, List<BrokerWorkQueue> references, BiPredicate<Ref, String> allows) {
        this.own = own;
        this.brokerId = brokerId;
        this.allows = allows;
        siteByReference =
                references.stream().collect(toMap(BrokerWorkQueue::ref, broker -> broker.brokerId.orElse("")));
    }

    /** For what is done with the pass's own login, which the broker checks. */
    Right atBroker(Resource resource, ObjectKey object) {
        Right right = toRecord(resource, object);
        return right == Right.NONE && resource.keepsWithoutProof() && leadsHere(resource) ? Right.KEEPS : right;
    }

    /** For what a Vhost remembers. That outlasts the resource, so the mere lack of a record is not enough for it. */
    Right toRecord(Resource resource, ObjectKey object) {
        return resource.broker().equals(own) && isAllowed(resource) ? Right.DECIDES : proved(resource, object);
    }

    /** For what is done without the broker. A connection Secret may have the right address and any password. */
    Right proved(Resource resource, ObjectKey object) {
        boolean byCluster = resource.broker().kind().equals(Kind.RABBITMQ_CLUSTER);
        boolean isOwn = resource.broker().equals(own);
        if (byCluster && isAllowed(resource)) {
            return Right.DECIDES;
        }
        if (!resource.hasFinalizer() || !hasRead(resource, object)) {
            return Right.NONE;
        }
        boolean barred = (byCluster || isOwn) && !isAllowed(resource);
        if (!barred && !resource.claims().lostAccessTo(object)) {
            return Right.DECIDES;
        }
        // Whoever has lost access must not keep a way in that its owner revokes.
        return object.table().isAboutUsers() ? Right.NONE : Right.KEEPS;
    }

    private boolean isAllowed(Resource resource) {
        return allows.test(resource.broker(), resource.ref().namespace());
    }

    private boolean leadsHere(Resource resource) {
        return !brokerId.isEmpty() && brokerId.equals(siteByReference.get(resource.broker()));
    }

    /** Whether the resource's own login has read the object at this very broker. */
    private boolean hasRead(Resource resource, ObjectKey object) {
        RecordedClaims ownership = resource.claims();
        String where = ownership.hasRead() && resource.held().contains(object)
                ? siteByReference.getOrDefault(resource.broker(), "")
                : ownership.on(object).map(RecordedClaims.Claim::brokerId).orElse("");
        return !brokerId.isEmpty() && where.equals(brokerId);
    }
}
