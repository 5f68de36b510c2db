package dev.warrener.topology.ownership;

import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.RecordedClaims.Claim;
import dev.warrener.topology.model.Resource;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Computes {@code status.claims} for a resource's next status.
 *
 * @param brokerId the broker that is being reconciled
 * @param earlierBrokerId the broker that a status without claims is taken to describe; "" if none
 */
public record ClaimUpdate(Resource resource, String brokerId, String earlierBrokerId, Instant now) {
    /** The claims of a resource that is not Ready. It keeps its claims, and a newly held object gains only a date. */
    public ObjectNode unchanged() {
        return field(kept());
    }

    /** The claims of a resource that is denied access. They decide nothing until each is proved again. */
    public ObjectNode suspended() {
        Map<String, Claim> claims = kept();
        claims.replaceAll((hash, claim) -> claim.suspend());
        return field(claims);
    }

    /** The claims of a resource whose login has read the object, and that keeps its other objects too. */
    public ObjectNode sharing(ObjectKey object) {
        Map<String, Claim> claims = kept();
        claims.put(object.hash(), new Claim(since(object), brokerId, false));
        return field(claims);
    }

    /** The claims of a resource whose object is in sync. It gives up every other object. */
    public ObjectNode only(ObjectKey object) {
        return field(Map.of(object.hash(), new Claim(since(object), brokerId, false)));
    }

    private ObjectNode field(Map<String, Claim> claims) {
        return RecordedClaims.field(resource.uid(), claims);
    }

    private Map<String, Claim> kept() {
        RecordedClaims recorded = resource.claims();
        Map<String, Claim> claims = new HashMap<>();
        if (resource.managed().isEmpty()) {
            // With the annotation gone, only the claims show that the resource has created anything.
            recorded.byHash().ifPresent(claims::putAll);
        }
        resource.named().ifPresent(object -> recorded.on(object).ifPresent(claim -> claims.put(object.hash(), claim)));
        for (ObjectKey object : resource.held()) {
            claims.put(object.hash(), recorded.on(object).orElseGet(() -> firstClaim(object)));
        }
        return claims;
    }

    private Claim firstClaim(ObjectKey object) {
        Claim claim = new Claim(since(object), earlierBrokerId, false);
        if (resource.claims().hasRead()) {
            return claim;
        }
        return resource.keepsWithoutProof() ? claim.suspend() : new Claim(claim.since(), "", false);
    }

    private Instant since(ObjectKey object) {
        return resource.heldSince(object, brokerId).orElse(now);
    }
}
