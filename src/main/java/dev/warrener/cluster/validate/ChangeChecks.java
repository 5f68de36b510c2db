package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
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

    static List<Refusal> check(ClusterModel model, StatefulSetView statefulSet, Snapshot snapshot) {
        List<Refusal> found = new ArrayList<>(storage(model, statefulSet, snapshot));
        ObjectNode override = Json.tree(model.override());
        for (String field : List.of("selector", "serviceName", "podManagementPolicy")) {
            if (override.hasNonNull(field)
                    && differs(field, override, statefulSet.tree().path("spec"))) {
                String message = "a StatefulSet's " + field + " is fixed when it is created." + START_OVER;
                found.add(new Refusal(OVERRIDE + field, RefusalReasons.IMMUTABLE, message));
            }
        }
        return found;
    }

    /** This check applies to a new cluster too. A template with no size works only if somebody else has made the claims. */
    static List<Refusal> missingSizes(ClusterModel model, Optional<StatefulSetView> statefulSet, Snapshot snapshot) {
        List<Refusal> found = new ArrayList<>();
        List<ObjectNode> given =
                model.ephemeral() ? List.of() : model.override().volumeClaimTemplates();
        for (int index = 0; index < given.size(); index++) {
            String name = ClaimTemplates.nameOf(given.get(index));
            Optional<ObjectNode> existing = statefulSet.flatMap(live -> live.claimTemplate(name));
            boolean hasClaims =
                    statefulSet.isEmpty() && !snapshot.claimsFrom(name).isEmpty();
            boolean worksWithout =
                    hasClaims || existing.filter(ChangeChecks::lacksSize).isPresent();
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

    /** A new {@code ;} in a value can be read in two ways, and a running broker is not restarted on a guess. */
    static Optional<Refusal> newSemicolon(ClusterModel model, ClusterModel lastGood) {
        Set<String> known = Set.copyOf(lastGood.additionalConfig().withSemicolon());
        String message = "the ; in the value of %s may be part of it, or may start a comment. " + SpecChecks.QUOTE_IT;
        return model.additionalConfig().withSemicolon().stream()
                .filter(key -> !known.contains(key))
                .findFirst()
                .map(key -> SpecChecks.inConfig("additionalConfig", message.formatted(key)));
    }

    private static boolean lacksSize(JsonNode template) {
        return ClaimTemplates.sizeOf(template).signum() <= 0;
    }

    private static List<Refusal> storage(ClusterModel model, StatefulSetView statefulSet, Snapshot snapshot) {
        List<ObjectNode> wanted = ClaimTemplates.of(model);
        String field = ClaimTemplates.fieldOf(model);
        String existing = describe(statefulSet.claimTemplates());
        if (!describe(wanted).equals(existing)) {
            String message = "the pods have %s, and changing to %s would leave their data behind." + START_OVER;
            return List.of(new Refusal(field, RefusalReasons.STORAGE, message.formatted(existing, describe(wanted))));
        }
        List<Refusal> found = new ArrayList<>();
        for (ObjectNode template : wanted) {
            String name = ClaimTemplates.nameOf(template);
            ObjectNode before = statefulSet.claimTemplate(name).orElseThrow().deepCopy();
            if (!VolumeResize.allows(before, ClaimTemplates.sizeOf(template), snapshot)) {
                String least = VolumeResize.leastSize(before, snapshot);
                String message = "volume %1$s cannot shrink from %2$s to %3$s. Set it to %2$s or more"
                        .formatted(name, least, Json.text(template, ClaimTemplates.SIZE));
                found.add(new Refusal(field, RefusalReasons.STORAGE, message + VolumeReplacement.WAY_OUT));
            }
            if (!VolumeReplacement.allowsClass(
                    ClaimTemplates.classOf(before), ClaimTemplates.classOf(template), name, snapshot)) {
                String move = "from " + storageClass(before) + " to " + storageClass(template) + ". Set it back"
                        + VolumeReplacement.WAY_OUT;
                found.add(new Refusal(field, RefusalReasons.STORAGE, "volume " + name + " cannot move " + move));
            } else {
                ObjectNode fixed = template.deepCopy()
                        .withObjectProperty("spec")
                        .without(List.of("resources", "storageClassName"));
                Diff.first(fixed, before.withObjectProperty("spec"))
                        .map(path -> "the " + path + " of volume " + name + " is fixed." + START_OVER)
                        .ifPresent(message -> found.add(new Refusal(field, RefusalReasons.IMMUTABLE, message)));
            }
        }
        return found;
    }

    private static String describe(List<ObjectNode> templates) {
        return templates.isEmpty()
                ? "no claims"
                : templates.stream().map(ClaimTemplates::nameOf).sorted().collect(joining(", ", "claims for ", ""));
    }

    private static String storageClass(JsonNode template) {
        return ClaimTemplates.classOf(template)
                .map(name -> "storage class \"" + name + "\"")
                .orElse("the default storage class");
    }

    private static boolean differs(String field, ObjectNode wanted, JsonNode live) {
        return Diff.first(wanted.deepCopy().retain(field), (ObjectNode) live).isPresent();
    }
}
