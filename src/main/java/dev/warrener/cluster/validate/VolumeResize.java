package dev.warrener.cluster.validate;

import static dev.warrener.cluster.render.ClaimTemplates.nameOf;
import static dev.warrener.cluster.render.ClaimTemplates.sizeOf;

import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to give a running cluster other claim templates, and to grow its claims or take a growth back. */
public final class VolumeResize {
    /** Kubernetes lets a claim's request go down only to above its capacity. This much above is what we ask for. */
    static final BigDecimal LEAST_GROWTH = BigDecimal.valueOf(1024 * 1024);

    public static boolean isNeeded(ClusterModel model, StatefulSetView statefulSet) {
        return !changedTemplates(model, statefulSet).isEmpty();
    }

    public static boolean grows(ClusterModel model, StatefulSetView statefulSet) {
        return changedTemplates(model, statefulSet).stream().anyMatch(template -> {
            ObjectNode before = statefulSet.claimTemplate(nameOf(template)).orElseThrow();
            return sizeOf(template).compareTo(sizeOf(before)) > 0;
        });
    }

    /** The claims that must grow, including those that a scale to zero has left with no pod. */
    public static List<Proposal> claims(ClusterModel model, StatefulSetView statefulSet, Snapshot snapshot) {
        List<Proposal> proposals = new ArrayList<>();
        for (ObjectNode template : changedTemplates(model, statefulSet)) {
            claimsFrom(template, statefulSet, snapshot).stream()
                    .filter(claim -> sizeOf(claim.tree()).compareTo(sizeOf(template)) < 0)
                    .forEach(claim ->
                            proposals.add(new Proposal.GrowClaim(claim, Json.text(template, ClaimTemplates.SIZE))));
        }
        return proposals;
    }

    /** Lowers the requests that are still at the StatefulSet's old size, and that have not been met. */
    public static List<Proposal> withdrawals(ClusterModel model, StatefulSetView statefulSet, Snapshot snapshot) {
        List<Proposal> proposals = new ArrayList<>();
        for (ObjectNode template : changedTemplates(model, statefulSet)) {
            BigDecimal before =
                    sizeOf(statefulSet.claimTemplate(nameOf(template)).orElseThrow());
            for (KubeObject object : claimsFrom(template, statefulSet, snapshot)) {
                VolumeClaim claim = VolumeClaim.of(object);
                String size = sizeOf(template).compareTo(claim.capacityBytes()) > 0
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

    /** The existing StatefulSet, with nothing changed but the sizes and classes in its claim templates. */
    public static Proposal.Create successor(ClusterModel model, StatefulSetView statefulSet) {
        StatefulSetView copy = StatefulSetView.of(statefulSet.object());
        for (ObjectNode template : changedTemplates(model, statefulSet)) {
            ObjectNode spec = copy.claimTemplate(nameOf(template)).orElseThrow().withObjectProperty("spec");
            spec.withObject("/resources/requests").set("storage", template.at(ClaimTemplates.SIZE));
            ClaimTemplates.classOf(template)
                    .ifPresentOrElse(name -> spec.put("storageClassName", name), () -> spec.remove("storageClassName"));
        }
        return new Proposal.Create(model.names().statefulSet(), copy.tree().without("status"));
    }

    /** Whether an existing template may get that size: a lower one only while some volume has not grown past it. */
    static boolean allows(JsonNode existing, BigDecimal size, Snapshot snapshot) {
        BigDecimal present = sizeOf(existing);
        return size.compareTo(present) >= 0
                || VolumeReplacement.isAllowed(snapshot)
                || boundClaims(nameOf(existing), snapshot)
                        .anyMatch(claim ->
                                claim.capacityBytes().compareTo(size) <= 0 || isWithdrawn(claim, present, size));
    }

    /** The lowest size that {@link #allows} is sure to accept. */
    static String leastSize(JsonNode existing, Snapshot snapshot) {
        return boundClaims(nameOf(existing), snapshot)
                .filter(claim -> claim.capacityBytes().compareTo(sizeOf(existing)) < 0)
                .min(Comparator.comparing(VolumeClaim::capacityBytes))
                .map(VolumeClaim::capacity)
                .orElse(Json.text(existing, ClaimTemplates.SIZE));
    }

    public static Stream<VolumeClaim> boundClaims(String template, Snapshot snapshot) {
        return snapshot.claimsFrom(template).stream().map(VolumeClaim::of).filter(VolumeClaim::isBound);
    }

    /** A driver may round a lowered request up before the StatefulSet has followed, which must not undo the change. */
    private static boolean isWithdrawn(VolumeClaim claim, BigDecimal present, BigDecimal size) {
        return claim.requestedBytes().compareTo(present) < 0
                && claim.requestedBytes().compareTo(size.add(LEAST_GROWTH)) <= 0;
    }

    /** The claims that are to be replaced are left out. */
    private static List<KubeObject> claimsFrom(ObjectNode template, StatefulSetView statefulSet, Snapshot snapshot) {
        Names names = snapshot.names();
        return snapshot.lookups().labelled(Kind.CLAIM).stream()
                .filter(claim -> names.isClaimFrom(nameOf(template), claim.name()))
                .filter(claim ->
                        !claim.meta().deleting() && !VolumeReplacement.isDue(claim, template, statefulSet, snapshot))
                .toList();
    }

    private static List<ObjectNode> changedTemplates(ClusterModel model, StatefulSetView statefulSet) {
        Map<String, ObjectNode> existing = new HashMap<>();
        statefulSet.claimTemplates().forEach(before -> existing.putIfAbsent(nameOf(before), before));
        return ClaimTemplates.of(model).stream()
                .filter(each -> !ClaimTemplates.isAlike(each, existing.getOrDefault(nameOf(each), each)))
                .toList();
    }
}
