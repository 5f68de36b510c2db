package dev.warrener.cluster.storage;

import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Says which volumes have not grown. One that is merely slow holds nothing up. */
final class VolumeStatus {
    private static final String REASON = "VolumeExpansionFailed";

    /** A storage driver tries again after an error, and often succeeds. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private VolumeStatus() {}

    static void explain(Draft draft, ClusterModel model) {
        for (ObjectNode template : ClaimTemplates.of(model)) {
            draft.snapshot().claimsFrom(ClaimTemplates.nameOf(template)).stream()
                    .filter(claim ->
                            model.names().ordinalOfClaim(claim.name()).orElseThrow() < model.replicas())
                    .map(VolumeClaim::of)
                    .filter(VolumeClaim::isGrowing)
                    .forEach(claim -> explain(draft, claim, ClaimTemplates.sizeOf(template)));
        }
    }

    /** Growth follows a change of the claim template, so it passes over a claim that is older than the StatefulSet. */
    static void warnOfSmallClaims(Draft draft, KubeObject statefulSet) {
        for (ObjectNode template : ClaimTemplates.in(statefulSet.tree())) {
            draft.snapshot().claimsFrom(ClaimTemplates.nameOf(template)).stream()
                    .map(VolumeClaim::of)
                    .filter(VolumeClaim::isBound)
                    .filter(claim ->
                            claim.requestedBytes().max(claim.capacityBytes()).compareTo(ClaimTemplates.sizeOf(template))
                                    < 0)
                    .findFirst()
                    .ifPresent(claim -> draft.warnings.add(new StatusReason(
                            "ClaimTooSmall",
                            "Claim %s has %s, and not %s. Raise its request, or raise the size in the spec again to have all claims grown"
                                    .formatted(
                                            claim.name(),
                                            claim.capacity(),
                                            Json.text(template, ClaimTemplates.SIZE)))));
        }
    }

    private static void explain(Draft draft, VolumeClaim claim, BigDecimal wanted) {
        Optional<VolumeClaim.Failure> failure = claim.failure()
                .filter(found -> found.isFinal() || draft.reached(found.since().plus(PATIENCE)));
        if (failure.isEmpty()) {
            return;
        }
        String what = "Claim %s has not grown from %s to %s: %s. "
                .formatted(
                        claim.name(),
                        claim.capacity(),
                        claim.request(),
                        failure.get().message());
        if (claim.capacityBytes().compareTo(wanted) < 0) {
            draft.waits.add(StatusReason.stall(
                    REASON,
                    what + "Correct what the storage driver objects to, or lower the size in the spec, at most back to "
                            + claim.capacity()));
        } else {
            draft.warnings.add(new StatusReason(
                    REASON,
                    what + "It has the size that the spec asks for, but Kubernetes does not let a request go all the"
                            + " way back. To end the attempts, retain the volume and bind it to a new claim"));
        }
    }
}
