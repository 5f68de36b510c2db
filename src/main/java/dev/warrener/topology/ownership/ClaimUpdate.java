package dev.warrener.topology.ownership;

import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Works out the claims that a resource's next status records.
 *
 * @param brokerId the broker that the pass is for
 * @param earlierSite the broker at which a status with no record is taken to have been earned; "" if at none
 */
public record ClaimUpdate(Resource resource, String brokerId, String earlierSite, Instant now) {
    /** For a resource that is not as it should be. It keeps what it has, and gains only a place in the order. */
    public ObjectNode unchanged() {
        return field(kept());
    }

    /** For a resource that is kept out of its broker. Its claims decide nothing until each is proved again. */
    public ObjectNode suspended() {
        Map<String, RecordedClaims.Claim> claims = kept();
        claims.replaceAll((hash, claim) -> claim.suspend());
        return field(claims);
    }

    /** For a resource whose login has read the object, and that holds it along with any others. */
    public ObjectNode sharing(ObjectKey object) {
        Map<String, RecordedClaims.Claim> claims = kept();
        claims.put(object.hash(), proved(object));
        return field(claims);
    }

    /** For a resource that the broker agrees with. It gives up every other object. */
    public ObjectNode only(ObjectKey object) {
        return field(Map.of(object.hash(), proved(object)));
    }

    private ObjectNode field(Map<String, RecordedClaims.Claim> claims) {
        return RecordedClaims.field(resource.object().meta().uid(), claims);
    }

    private Map<String, RecordedClaims.Claim> kept() {
        RecordedClaims ownership = resource.claims();
        Map<String, RecordedClaims.Claim> claims = new HashMap<>();
        if (resource.managed().isEmpty()) {
            // With the annotation gone, only these tell that the resource has made anything.
            ownership.claims().ifPresent(claims::putAll);
        }
        resource.named().ifPresent(object -> ownership.on(object).ifPresent(claim -> claims.put(object.hash(), claim)));
        for (ObjectKey object : resource.held()) {
            claims.put(object.hash(), ownership.on(object).orElseGet(() -> firstRecord(object)));
        }
        return claims;
    }

    private RecordedClaims.Claim firstRecord(ObjectKey object) {
        RecordedClaims.Claim claim = new RecordedClaims.Claim(since(object), earlierSite, false);
        if (resource.claims().hasRead()) {
            return claim;
        }
        return resource.keepsWithoutProof() ? claim.suspend() : new RecordedClaims.Claim(claim.since(), "", false);
    }

    private RecordedClaims.Claim proved(ObjectKey object) {
        return new RecordedClaims.Claim(since(object), brokerId, false);
    }

    private Instant since(ObjectKey object) {
        return resource.heldSince(object, brokerId).orElse(now);
    }
}
