package dev.warrener.cluster.admit;

import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What it takes to give a running cluster larger volumes. */
public final class Enlargement {
    private Enlargement() {}

    public static boolean isNeeded(Blueprint blueprint, JsonNode statefulSet) {
        return !larger(blueprint, statefulSet).isEmpty();
    }

    /** Covers claims that a scale to zero has left with no pod, too. */
    public static List<Proposal> claims(Blueprint blueprint, JsonNode statefulSet, Inquiry inquiry) {
        List<Proposal> proposals = new ArrayList<>();
        for (ObjectNode template : larger(blueprint, statefulSet)) {
            String prefix = ClaimTemplates.nameOf(template) + "-";
            inquiry.listLabelled(Kind.CLAIM).stream()
                    .filter(claim ->
                            claim.name().startsWith(prefix) && !claim.meta().deleting())
                    .filter(claim -> blueprint
                            .names()
                            .ordinalOf(claim.name().substring(prefix.length()))
                            .isPresent())
                    .filter(claim -> ClaimTemplates.sizeOf(claim.tree()).compareTo(ClaimTemplates.sizeOf(template)) < 0)
                    .forEach(claim ->
                            proposals.add(new Proposal.GrowClaim(claim, Json.text(template, ClaimTemplates.SIZE))));
        }
        return proposals;
    }

    /** The existing StatefulSet, with nothing changed but the sizes in its claim templates. */
    public static Proposal.Create successor(Blueprint blueprint, ObjectNode statefulSet) {
        ObjectNode successor = statefulSet.deepCopy().without("status");
        for (ObjectNode template : larger(blueprint, statefulSet)) {
            ClaimTemplates.named(ClaimTemplates.in(successor), ClaimTemplates.nameOf(template))
                    .orElseThrow()
                    .withObject("/spec/resources/requests")
                    .set("storage", template.at(ClaimTemplates.SIZE));
        }
        return new Proposal.Create(blueprint.names().statefulSet(), successor);
    }

    private static List<ObjectNode> larger(Blueprint blueprint, JsonNode statefulSet) {
        List<ObjectNode> existing = ClaimTemplates.in(statefulSet);
        return ClaimTemplates.of(blueprint).stream()
                .filter(template -> ClaimTemplates.named(existing, ClaimTemplates.nameOf(template))
                        .filter(before -> ClaimTemplates.sizeOf(before).compareTo(ClaimTemplates.sizeOf(template)) < 0)
                        .isPresent())
                .toList();
    }
}
