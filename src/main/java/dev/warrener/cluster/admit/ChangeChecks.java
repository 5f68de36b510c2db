package dev.warrener.cluster.admit;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.kube.Diff;
import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a cluster cannot change into, given what it is. */
final class ChangeChecks {
    private static final String OVERRIDE = "spec.override.statefulSet.spec.";
    private static final String START_OVER = " Set it back, or move to a new cluster";

    private ChangeChecks() {}

    static List<Refusal> check(Blueprint blueprint, JsonNode statefulSet) {
        List<Refusal> found = new ArrayList<>();
        comingBack(blueprint, statefulSet).ifPresent(found::add);
        storage(found, blueprint, ClaimTemplates.in(statefulSet));
        ObjectNode override = Json.tree(blueprint.override());
        for (String field : List.of("selector", "serviceName", "podManagementPolicy")) {
            if (override.hasNonNull(field) && differs(field, override, statefulSet.path("spec"))) {
                found.add(new Refusal(
                        OVERRIDE + field,
                        Reasons.IMMUTABLE,
                        "a StatefulSet's " + field + " is fixed when it is created." + START_OVER));
            }
        }
        return found;
    }

    /** Coming back with too few nodes could leave the cluster without a majority, so the count is not guessed. */
    private static Optional<Refusal> comingBack(Blueprint blueprint, JsonNode statefulSet) {
        boolean readable = blueprint.meta().annotation(Marks.BEFORE_ZERO).isEmpty()
                || Marks.number(blueprint.meta(), Marks.BEFORE_ZERO).isPresent();
        if (readable
                || blueprint.replicas() == 0
                || statefulSet.at("/spec/replicas").asInt(1) > 0) {
            return Optional.empty();
        }
        return Optional.of(new Refusal(
                "spec",
                Reasons.BAD_ANNOTATION,
                "the annotation " + Marks.BEFORE_ZERO
                        + " is not a number. Set it to the number of nodes that the cluster had"));
    }

    private static void storage(List<Refusal> found, Blueprint blueprint, List<ObjectNode> existing) {
        List<ObjectNode> wanted = ClaimTemplates.of(blueprint);
        String field = blueprint.override().volumeClaimTemplates().isEmpty()
                ? "spec.persistence"
                : OVERRIDE + "volumeClaimTemplates";
        if (!describe(wanted).equals(describe(existing))) {
            found.add(new Refusal(
                    field,
                    Reasons.STORAGE,
                    "the pods have %s, and changing to %s would leave their data behind."
                                    .formatted(describe(existing), describe(wanted))
                            + START_OVER));
            return;
        }
        for (ObjectNode template : wanted) {
            String name = ClaimTemplates.nameOf(template);
            ObjectNode before = ClaimTemplates.named(existing, name).orElseThrow();
            if (ClaimTemplates.sizeOf(template).compareTo(ClaimTemplates.sizeOf(before)) < 0) {
                String size = Json.text(before, ClaimTemplates.SIZE);
                found.add(new Refusal(
                        field,
                        Reasons.STORAGE,
                        "volume %s cannot shrink from %s to %s. Set it to %s or more"
                                .formatted(name, size, Json.text(template, ClaimTemplates.SIZE), size)));
            }
            if (!template.at("/spec/storageClassName").equals(before.at("/spec/storageClassName"))) {
                found.add(new Refusal(
                        field,
                        Reasons.STORAGE,
                        "volume %s cannot move from %s to %s."
                                        .formatted(name, storageClass(before), storageClass(template))
                                + START_OVER));
            } else {
                Diff.first(
                                template.deepCopy().withObjectProperty("spec").without("resources"),
                                before.withObjectProperty("spec"))
                        .ifPresent(path -> found.add(new Refusal(
                                field,
                                Reasons.IMMUTABLE,
                                "the " + path + " of volume " + name + " is fixed." + START_OVER)));
            }
        }
    }

    private static String describe(List<ObjectNode> templates) {
        return templates.isEmpty()
                ? "no claims"
                : templates.stream().map(ClaimTemplates::nameOf).sorted().collect(joining(", ", "claims for ", ""));
    }

    private static String storageClass(JsonNode template) {
        return template.at("/spec/storageClassName")
                .stringValueOpt()
                .map(name -> "storage class \"" + name + "\"")
                .orElse("the default storage class");
    }

    private static boolean differs(String field, ObjectNode wanted, JsonNode live) {
        return Diff.first(wanted.deepCopy().retain(field), (ObjectNode) live).isPresent();
    }
}
