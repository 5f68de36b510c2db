package dev.warrener.cluster.validate;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says which claims can meet their template only by being replaced, which {@code spec.persistence.replaceVolumes} allows. */
public final class VolumeReplacement {
    static final String WAY_OUT = ", or set spec.persistence.replaceVolumes to have the data copied to new volumes";

    private VolumeReplacement() {}

    /** The switch is read as it is written. Taken from the last good spec, it could not be turned off during a move. */
    public static boolean isAllowed(Snapshot snapshot) {
        return snapshot.isSet("/persistence/replaceVolumes");
    }

    /** Whether that is allowed, and the claim is too large, has another class, or is too small and cannot grow. */
    public static boolean isDue(KubeObject claim, ObjectNode template, StatefulSetView statefulSet, Snapshot snapshot) {
        VolumeClaim sizes = VolumeClaim.of(claim);
        if (!sizes.isBound() || !isAllowed(snapshot)) {
            return false;
        }
        BigDecimal size = ClaimTemplates.sizeOf(template);
        boolean isTooLarge = sizes.capacityBytes().compareTo(size) > 0
                && sizes.requestedBytes().compareTo(size.add(VolumeResize.LEAST_GROWTH)) > 0;
        // Only a new claim shows which class is the default.
        boolean goesToDefault = ClaimTemplates.classOf(template).isEmpty()
                && statefulSet
                        .claimTemplate(ClaimTemplates.nameOf(template))
                        .flatMap(ClaimTemplates::classOf)
                        .isPresent();
        if (isTooLarge || goesToDefault || lacksClass(claim, template)) {
            return true;
        }
        if (sizes.requestedBytes().compareTo(size) >= 0) {
            return false;
        }
        Proposal growth = new Proposal.GrowClaim(claim, Json.text(template, ClaimTemplates.SIZE));
        snapshot.requireDryRuns(List.of(growth));
        return snapshot.memory().dryRuns().rejection(growth).isPresent();
    }

    /** Whether the template names a class, and the claim has another. */
    public static boolean lacksClass(KubeObject claim, JsonNode template) {
        String has = ClaimTemplates.classOf(claim.tree()).orElse("");
        return ClaimTemplates.classOf(template).filter(not(has::equals)).isPresent();
    }

    /** Whether a template may go from one class to another. That needs no move if every claim has the new class. */
    static boolean allowsClass(Optional<String> before, Optional<String> after, String template, Snapshot snapshot) {
        List<KubeObject> claims = snapshot.claimsFrom(template);
        boolean allHaveIt = after.isPresent()
                && !claims.isEmpty()
                && claims.stream()
                        .allMatch(claim -> ClaimTemplates.classOf(claim.tree()).equals(after));
        return before.equals(after) || allHaveIt || isAllowed(snapshot);
    }
}
