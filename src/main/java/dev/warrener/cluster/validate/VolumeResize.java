package dev.warrener.cluster.validate;

import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to give a running cluster larger volumes, or to take back a growth that has not finished. */
public final class VolumeResize {
    /** Kubernetes lets a claim's request go down only to above its capacity. This much above is what we ask for. */
    static final BigDecimal LEAST_GROWTH = BigDecimal.valueOf(1024 * 1024);

    private VolumeResize() {}

    public static boolean isNeeded(ClusterModel model, JsonNode statefulSet) {
        return !resized(model, statefulSet).isEmpty();
    }

    /** Covers claims that a scale to zero has left with no pod, too. */
    public static List<Proposal> claims(ClusterModel model, JsonNode statefulSet, Snapshot snapshot) {
        List<Proposal> proposals = new ArrayList<>();
        for (ObjectNode template : resized(model, statefulSet)) {
            claimsFrom(template, snapshot).stream()
                    .filter(claim -> ClaimTemplates.sizeOf(claim.tree()).compareTo(ClaimTemplates.sizeOf(template)) < 0)
                    .forEach(claim ->
                            proposals.add(new Proposal.GrowClaim(claim, Json.text(template, ClaimTemplates.SIZE))));
        }
        return proposals;
    }

    /** Lowers the requests that the StatefulSet's size is behind and that have not been met. */
    public static List<Proposal> withdrawals(ClusterModel model, JsonNode statefulSet, Snapshot snapshot) {
        List<Proposal> proposals = new ArrayList<>();
        for (ObjectNode template : resized(model, statefulSet)) {
            BigDecimal before =
                    ClaimTemplates.sizeOf(counterpart(template, statefulSet).orElseThrow());
            for (KubeObject object : claimsFrom(template, snapshot)) {
                VolumeClaim claim = VolumeClaim.of(object);
                String size = ClaimTemplates.sizeOf(template).compareTo(claim.capacityBytes()) > 0
                        ? Json.text(template, ClaimTemplates.SIZE)
                        : claim.capacityBytes().add(LEAST_GROWTH).toPlainString();
                if (claim.isGrowing()
                        && claim.requestedBytes().compareTo(before) == 0
                        && Quantities.parse(size).orElseThrow().compareTo(before) < 0) {
                    proposals.add(new Proposal.GrowClaim(object, size));
                }
            }
        }
        return proposals;
    }

    /** The existing StatefulSet, with nothing changed but the sizes in its claim templates. */
    public static Proposal.Create successor(ClusterModel model, ObjectNode statefulSet) {
        ObjectNode successor = statefulSet.deepCopy().without("status");
        for (ObjectNode template : resized(model, statefulSet)) {
            counterpart(template, successor)
                    .orElseThrow()
                    .withObject("/spec/resources/requests")
                    .set("storage", template.at(ClaimTemplates.SIZE));
        }
        return new Proposal.Create(model.names().statefulSet(), successor);
    }

    /** Whether an existing template may get that size: a lower one only while some volume has not grown past it. */
    static boolean allows(JsonNode existing, BigDecimal size, Snapshot snapshot) {
        BigDecimal present = ClaimTemplates.sizeOf(existing);
        return size.compareTo(present) >= 0
                || boundClaims(ClaimTemplates.nameOf(existing), snapshot)
                        .anyMatch(claim ->
                                claim.capacityBytes().compareTo(size) <= 0 || isWithdrawn(claim, present, size));
    }

    /** The lowest size that {@link #allows} is sure to accept. */
    static String leastSize(JsonNode existing, Snapshot snapshot) {
        return boundClaims(ClaimTemplates.nameOf(existing), snapshot)
                .filter(claim -> claim.capacityBytes().compareTo(ClaimTemplates.sizeOf(existing)) < 0)
                .min(Comparator.comparing(VolumeClaim::capacityBytes))
                .map(VolumeClaim::capacity)
                .orElse(Json.text(existing, ClaimTemplates.SIZE));
    }

    static Stream<VolumeClaim> boundClaims(String template, Snapshot snapshot) {
        return snapshot.claimsFrom(template).stream().map(VolumeClaim::of).filter(VolumeClaim::isBound);
    }

    /** A driver may round a lowered request up before the StatefulSet has followed, which must not undo the change. */
    private static boolean isWithdrawn(VolumeClaim claim, BigDecimal present, BigDecimal size) {
        return claim.requestedBytes().compareTo(present) < 0
                && claim.requestedBytes().compareTo(size.add(LEAST_GROWTH)) <= 0;
    }

    private static List<KubeObject> claimsFrom(ObjectNode template, Snapshot snapshot) {
        Names names = snapshot.names();
        return snapshot.lookups().labelled(Kind.CLAIM).stream()
                .filter(claim -> VolumeClaim.isFrom(ClaimTemplates.nameOf(template), claim.name(), names))
                .filter(claim -> !claim.meta().deleting())
                .toList();
    }

    private static List<ObjectNode> resized(ClusterModel model, JsonNode statefulSet) {
        return ClaimTemplates.of(model).stream()
                .filter(template -> counterpart(template, statefulSet)
                        .filter(before -> ClaimTemplates.sizeOf(before).compareTo(ClaimTemplates.sizeOf(template)) != 0)
                        .isPresent())
                .toList();
    }

    private static Optional<ObjectNode> counterpart(ObjectNode template, JsonNode statefulSet) {
        return ClaimTemplates.named(ClaimTemplates.in(statefulSet), ClaimTemplates.nameOf(template));
    }
}
