package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.apply.Diff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a cluster cannot change into, given what it is. */
final class ChangeChecks {
    private static final String OVERRIDE = "spec.override.statefulSet.spec.";
    private static final String START_OVER = " Set it back, or move to a new cluster";

    private ChangeChecks() {}

    static List<Refusal> check(ClusterModel model, JsonNode statefulSet, Snapshot snapshot) {
        List<Refusal> found = new ArrayList<>();
        storage(found, model, ClaimTemplates.in(statefulSet), snapshot);
        ObjectNode override = Json.tree(model.override());
        for (String field : List.of("selector", "serviceName", "podManagementPolicy")) {
            if (override.hasNonNull(field) && differs(field, override, statefulSet.path("spec"))) {
                found.add(new Refusal(
                        OVERRIDE + field,
                        RefusalReasons.IMMUTABLE,
                        "a StatefulSet's " + field + " is fixed when it is created." + START_OVER));
            }
        }
        return found;
    }

    /** Also for a new cluster. A template with no size works only where somebody else has made the claims. */
    static List<Refusal> missingSizes(ClusterModel model, Optional<ObjectNode> statefulSet, Snapshot snapshot) {
        List<Refusal> found = new ArrayList<>();
        List<ObjectNode> given =
                model.ephemeral() ? List.of() : model.override().volumeClaimTemplates();
        for (int index = 0; index < given.size(); index++) {
            String name = ClaimTemplates.nameOf(given.get(index));
            boolean worksWithout = statefulSet
                    .map(live -> ClaimTemplates.named(ClaimTemplates.in(live), name)
                            .filter(ChangeChecks::lacksSize)
                            .isPresent())
                    .orElseGet(() -> !snapshot.claimsFrom(name).isEmpty());
            if (lacksSize(given.get(index)) && !worksWithout) {
                found.add(SpecChecks.invalid(
                        OVERRIDE + "volumeClaimTemplates[" + index + "]",
                        "this list replaces the default claim template and is not merged with it, and this template"
                                + " lacks a storage request. Give it spec.resources.requests.storage and"
                                + " spec.accessModes, or remove the list"));
            }
        }
        return found;
    }

    /** A running broker is not restarted into a guess. */
    static List<Refusal> newSemicolons(ClusterModel model, ClusterModel lastGood) {
        List<String> doubtful = model.additionalConfig().withSemicolon();
        if (doubtful.isEmpty()) {
            return List.of();
        }
        Set<String> known = Set.copyOf(lastGood.additionalConfig().withSemicolon());
        return doubtful.stream()
                .filter(key -> !known.contains(key))
                .limit(1)
                .map(key -> SpecChecks.inConfig(
                        "additionalConfig",
                        "the ; in the value of " + key + " may be part of it, or may start a comment."
                                + " Put the value in single quotes, or a space before the comment"))
                .toList();
    }

    private static boolean lacksSize(JsonNode template) {
        return ClaimTemplates.sizeOf(template).signum() <= 0;
    }

    private static void storage(List<Refusal> found, ClusterModel model, List<ObjectNode> existing, Snapshot snapshot) {
        List<ObjectNode> wanted = ClaimTemplates.of(model);
        String field = model.override().volumeClaimTemplates().isEmpty()
                ? "spec.persistence"
                : OVERRIDE + "volumeClaimTemplates";
        if (!describe(wanted).equals(describe(existing))) {
            found.add(new Refusal(
                    field,
                    RefusalReasons.STORAGE,
                    "the pods have %s, and changing to %s would leave their data behind."
                                    .formatted(describe(existing), describe(wanted))
                            + START_OVER));
            return;
        }
        for (ObjectNode template : wanted) {
            String name = ClaimTemplates.nameOf(template);
            ObjectNode before = ClaimTemplates.named(existing, name).orElseThrow();
            if (!VolumeResize.allows(before, ClaimTemplates.sizeOf(template), snapshot)) {
                String size = VolumeResize.leastSize(before, snapshot);
                found.add(new Refusal(
                        field,
                        RefusalReasons.STORAGE,
                        "volume %s cannot shrink from %s to %s. Set it to %s or more"
                                .formatted(name, size, Json.text(template, ClaimTemplates.SIZE), size)));
            }
            if (!template.at("/spec/storageClassName").equals(before.at("/spec/storageClassName"))) {
                found.add(new Refusal(
                        field,
                        RefusalReasons.STORAGE,
                        "volume %s cannot move from %s to %s."
                                        .formatted(name, storageClass(before), storageClass(template))
                                + START_OVER));
            } else {
                Diff.first(
                                template.deepCopy().withObjectProperty("spec").without("resources"),
                                before.withObjectProperty("spec"))
                        .ifPresent(path -> found.add(new Refusal(
                                field,
                                RefusalReasons.IMMUTABLE,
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
