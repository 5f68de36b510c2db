package dev.warrener.topology.ownership;

import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Decides what each claim on one broker's objects counts for. A finalizer or an annotation proves nothing, since a
 * manifest can bring any. What counts is the cluster's list of allowed namespaces, and what the operator has written
 * into a status.
 *
 * @param own the reference that is being reconciled
 * @param brokerIds the broker that each reference leads to
 * @param allows whether a cluster, or the connection Secret that is being reconciled, allows a namespace
 */
public record Rights(Ref own, String brokerId, Map<Ref, String> brokerIds, BiPredicate<Ref, String> allows) {
    /** What a resource's claim on an object counts for. */
    public enum Right {
        NONE,
        /** The object is not deleted while the resource exists. It had access, or may have had, but has no proof now. */
        KEEPS,
        /** The resource also decides what the object is, if its claim is the oldest. */
        DECIDES
    }

    Rights(Ref own, String brokerId, List<BrokerResources> references, BiPredicate<Ref, String> allows) {
        this(own, brokerId, references.stream().collect(toMap(BrokerResources::ref, Rights::brokerIdOf)), allows);
    }

    private static String brokerIdOf(BrokerResources reference) {
        return reference.brokerId().orElse("");
    }

    /** The right for calls to the broker, which checks the login of the reference that is being reconciled. */
    Right atBroker(Resource resource, ObjectKey object) {
        Right right = toRecord(resource, object);
        boolean leadsHere = !brokerId.isEmpty() && brokerId.equals(brokerIds.get(resource.broker()));
        return right == Right.NONE && leadsHere && resource.keepsWithoutProof() ? Right.KEEPS : right;
    }

    /** The right to have a protection recorded on a Vhost. That outlasts the resource, so a possible claim is not enough. */
    Right toRecord(Resource resource, ObjectKey object) {
        return resource.broker().equals(own) && isAllowed(resource) ? Right.DECIDES : proved(resource, object);
    }

    /** The right where no broker checks a login. A connection Secret may have the right address and any password. */
    Right proved(Resource resource, ObjectKey object) {
        boolean byCluster = resource.broker().kind().equals(Kind.RABBITMQ_CLUSTER);
        if (byCluster && isAllowed(resource)) {
            return Right.DECIDES;
        }
        if (!resource.hasFinalizer() || !hasRead(resource, object)) {
            return Right.NONE;
        }
        boolean denied = (byCluster || resource.broker().equals(own)) && !isAllowed(resource);
        if (!denied && !resource.claims().lostAccessTo(object)) {
            return Right.DECIDES;
        }
        // A tenant that has lost access must not keep a user or a permission that its owner deletes.
        return object.type().isAboutUsers() ? Right.NONE : Right.KEEPS;
    }

    private boolean isAllowed(Resource resource) {
        return allows.test(resource.broker(), resource.namespace());
    }

    /** Whether the resource's own login has read the object at this broker. */
    private boolean hasRead(Resource resource, ObjectKey object) {
        RecordedClaims claims = resource.claims();
        String readAt = claims.hasRead() && resource.held().contains(object)
                ? brokerIds.getOrDefault(resource.broker(), "")
                : claims.on(object).map(RecordedClaims.Claim::brokerId).orElse("");
        return !brokerId.isEmpty() && readAt.equals(brokerId);
    }
}
