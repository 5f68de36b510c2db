package dev.warrener.topology.model;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.topology.ClaimRecord;
import dev.warrener.kube.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a resource's status proves about the objects that it holds. A manifest can bring any finalizer and any
 * annotation, but it cannot write the status.
 *
 * @param claims by the hash of each object; empty if the status has no record, because an earlier release or another
 *     operator wrote it, or because the CRD drops the field
 * @param unrecorded whether an operator has written the status, and it has no record
 * @param hasRead for a status with no record, whether its conditions show that the resource's login has read its object
 * @param lostAccess whether the status says that the resource is kept out of its broker
 */
public record RecordedClaims(
        Optional<Map<String, Claim>> claims, boolean unrecorded, boolean hasRead, boolean lostAccess) {
    public static final String FIELD = "claims";
    private static final Set<String> NO_ACCESS = Set.of("NamespaceNotAllowed", "AccessRefused");

    /**
     * The claim on one object.
     *
     * @param brokerId the broker at which the resource's own login has read the object; "" before that
     * @param suspended whether the resource has yet to prove its access there again
     */
    public record Claim(Instant since, String brokerId, boolean suspended) {
        /** The same claim after a loss of access. One that was never proved has nothing to lose. */
        public Claim suspend() {
            return new Claim(since, brokerId, !brokerId.isEmpty());
        }

        /** Whether its age counts at that broker. */
        public boolean appliesAt(String other) {
            return brokerId.isEmpty() || brokerId.equals(other);
        }
    }

    static RecordedClaims of(JsonNode status, String uid) {
        String cause = Statuses.cause(status);
        if (!status.has(FIELD)) {
            boolean hasRead = Statuses.wasDeclared(status) || cause.equals("Conflict");
            return new RecordedClaims(
                    Optional.empty(), !status.path("conditions").isEmpty(), hasRead, meansNoAccess(cause));
        }
        return new RecordedClaims(Optional.of(read(status.path(FIELD), uid)), false, false, meansNoAccess(cause));
    }

    /** A record that was restored onto another resource, or that cannot be read, proves nothing. */
    private static Map<String, Claim> read(JsonNode field, String uid) {
        try {
            ClaimRecord stored = Json.bind(field, ClaimRecord.class);
            Map<String, Claim> claims = new HashMap<>();
            stored.objects().stream()
                    .limit(ManagedObjects.MOST_OBJECTS + 1)
                    .forEach(claim -> claims.put(
                            claim.nameHash(),
                            new Claim(
                                    Instant.parse(claim.since()),
                                    requireNonNullElse(claim.brokerHash(), "").intern(),
                                    Boolean.TRUE.equals(claim.suspended()))));
            return stored.uid().equals(uid) ? Map.copyOf(claims) : Map.of();
        } catch (RuntimeException unreadable) {
            return Map.of();
        }
    }

    /** The value of the status field, for claims by the hash of each object. */
    public static ObjectNode field(String uid, Map<String, Claim> claims) {
        List<ClaimRecord.Claim> entries = claims.entrySet().stream()
                .map(entry -> new ClaimRecord.Claim(
                        entry.getKey(),
                        entry.getValue().since().toString(),
                        Absent.ifEmpty(entry.getValue().brokerId()),
                        entry.getValue().suspended() ? Boolean.TRUE : null))
                .sorted(Comparator.comparing(ClaimRecord.Claim::nameHash))
                .toList();
        return Json.tree(new ClaimRecord(uid, entries));
    }

    public static boolean meansNoAccess(String cause) {
        return NO_ACCESS.contains(cause);
    }

    public Optional<Claim> on(ObjectKey object) {
        return claims.map(all -> all.get(object.hash()));
    }

    /** Whether the resource is kept out of its broker, or was and has not read the object since. */
    public boolean lostAccessTo(ObjectKey object) {
        return lostAccess || on(object).filter(Claim::suspended).isPresent();
    }

    /** Whether it has proved a claim, and none on this object. */
    boolean provesOnlyOthersThan(ObjectKey object) {
        return !brokerIds().isEmpty() && on(object).isEmpty();
    }

    /** The brokers at which it has proved a claim. */
    public List<String> brokerIds() {
        return claims.stream()
                .flatMap(all -> all.values().stream())
                .map(Claim::brokerId)
                .filter(brokerId -> !brokerId.isEmpty())
                .distinct()
                .toList();
    }
}
