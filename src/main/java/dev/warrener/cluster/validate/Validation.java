package dev.warrener.cluster.validate;

import static java.util.function.Predicate.not;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Distribution;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonSize;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides which changes of the spec are accepted, and which fields are held at their last good values.
 *
 * <p>If the spec as a whole is not good, its changed fields are laid over the last good spec one at a time, and each is
 * kept if it brings no new problem. So a check only has to say what is wrong, never which field to hold, and the API
 * server's dry run is a check like any other.
 */
public record Validation(KubeObject cluster, ObjectNode wanted, Baseline baseline, SpecValidator validator) {
    /** A new cluster must not start on the defaults of these: it would be less safe, or could not be corrected later. */
    private static final Set<String> NO_SAFE_DEFAULT = Set.of(
            "spec.image",
            "spec.tls",
            "spec.networkPolicy",
            "spec.secretBackend",
            "spec.persistence",
            "spec.rabbitmq",
            "spec.override.statefulSet");

    /** While one of these is refused, the Service must not be opened up without it. */
    private static final Set<String> LIMIT_EXPOSURE = Set.of(
            "spec.tls",
            "spec.networkPolicy",
            "spec.service.annotations",
            "spec.service.ports",
            "spec.override.service.metadata",
            "spec.override.service.spec.loadBalancerClass",
            "spec.override.service.spec.loadBalancerSourceRanges");

    private static final Set<String> EXPOSE =
            Set.of("spec.service.type", "spec.override.service.spec.type", "spec.override.service.spec.externalIPs");

    /** Each trial renders the whole spec, so many changes to a huge spec are accepted or held together. */
    private static final long MOST_WEIGHT_OF_TRIALS = 16L * JsonLimits.MIB;

    private record Selection(ObjectNode spec, Map<SpecField, List<Refusal>> refused) {}

    /** Takes the StatefulSet that exists, or that is about to be put back. */
    public static ValidatedSpec decide(
            Snapshot snapshot, ClusterSettings settings, Optional<StatefulSetView> statefulSet) {
        KubeObject cluster = snapshot.cluster();
        ObjectNode wanted = cluster.tree().path("spec") instanceof ObjectNode spec ? spec : Json.object();
        if (settings.controlImages()) {
            wanted.put("image", settings.defaults().image());
            if (wanted.at("/secretBackend/vault") instanceof ObjectNode vault) {
                vault.put("defaultUserUpdaterImage", settings.defaults().userUpdaterImage());
            }
        }
        Baseline baseline = Baseline.of(snapshot, wanted, statefulSet, settings);
        SpecValidator validator = new SpecValidator(snapshot, settings, baseline, statefulSet);
        return new Validation(cluster, wanted, baseline, validator).decide();
    }

    private ValidatedSpec decide() {
        List<SpecField> changed = SpecField.changed(lastGood(), wanted);
        Selection selection = select(changed);
        List<SpecField> exposing = changed.stream()
                .filter(field -> field.isWithin(EXPOSE) && isOpenedUp(field))
                .toList();
        Optional<SpecField> missingLimit = selection.refused().keySet().stream()
                .filter(field -> field.isWithin(LIMIT_EXPOSURE))
                .findFirst();
        Map<SpecField, String> dependent = new LinkedHashMap<>();
        missingLimit.ifPresent(limit -> exposing.forEach(field ->
                dependent.put(field, "the Service is not opened up while " + limit + " is refused. Correct that")));
        // A full stop would restart every pod without that field.
        missingFromPods(selection)
                .filter(unused -> changesDistribution(selection))
                .ifPresent(missing -> dependent.put(
                        new SpecField(List.of("tls")),
                        "the nodes are not stopped while " + missing + " is refused. Correct that"));
        if (dependent.isEmpty()) {
            return conclude(selection);
        }
        Selection rest =
                select(changed.stream().filter(not(dependent::containsKey)).toList());
        dependent.forEach((field, why) ->
                rest.refused().put(field, List.of(new Refusal("spec", RefusalReasons.DEPENDS_ON_REFUSED, why))));
        return conclude(rest);
    }

    private static Optional<SpecField> missingFromPods(Selection selection) {
        return selection.refused().keySet().stream()
                .filter(field -> !HeldFields.isApartFromPods(field.toString()))
                .findFirst();
    }

    private boolean changesDistribution(Selection selection) {
        String before = Distribution.modeOf(lastGood().at("/tls/interNode"));
        return baseline.source() != Baseline.Source.DEFAULTS
                && !before.equals(Distribution.modeOf(selection.spec().at("/tls/interNode")));
    }

    private Selection select(List<SpecField> changed) {
        Selection local = largest(changed, spec -> validator.locally(spec).problems());
        List<SpecField> passed = changed.stream()
                .filter(field -> !local.refused().containsKey(field))
                .toList();
        if (passed.isEmpty() || validator.acceptsChanges(local.spec())) {
            return local;
        }
        return largest(changed, validator::fully);
    }

    private Selection largest(List<SpecField> changed, Function<ObjectNode, List<Refusal>> problemsOf) {
        Map<SpecField, List<Refusal>> refused = new LinkedHashMap<>();
        ObjectNode all = SpecField.copied(changed, wanted, lastGood());
        if (changed.isEmpty() || problemsOf.apply(all).isEmpty()) {
            return new Selection(all, refused);
        }

        ObjectNode kept = lastGood();
        changed.forEach(field -> refused.put(field, List.of()));
        long weight = JsonSize.weightOf(Json.bytes(all)) + JsonSize.weightOf(Json.bytes(kept));
        if (changed.size() * weight > MOST_WEIGHT_OF_TRIALS) {
            List<Refusal> newProblems = newProblems(all, kept, problemsOf);
            refused.put(SpecField.WHOLE_SPEC, newProblems);
            return newProblems.isEmpty() ? new Selection(all, new LinkedHashMap<>()) : new Selection(kept, refused);
        }
        // A field may be good only together with one that comes later, so the refused are tried until none gets in.
        for (int before = -1; before != refused.size(); ) {
            before = refused.size();
            for (SpecField field : List.copyOf(refused.keySet())) {
                ObjectNode trial = SpecField.copied(List.of(field), wanted, kept);
                List<Refusal> newProblems = newProblems(trial, kept, problemsOf);
                if (newProblems.isEmpty()) {
                    kept = trial;
                    refused.remove(field);
                } else {
                    refused.put(field, newProblems);
                }
            }
        }
        return new Selection(kept, refused);
    }

    private static List<Refusal> newProblems(
            ObjectNode trial, ObjectNode before, Function<ObjectNode, List<Refusal>> problemsOf) {
        List<Refusal> problems = new ArrayList<>(problemsOf.apply(trial));
        problems.removeAll(Set.copyOf(problemsOf.apply(before)));
        return problems;
    }

    private ValidatedSpec conclude(Selection selection) {
        SpecValidator.Checked checked = validator.locally(selection.spec());
        // These problems were there before any change: a Secret has gone, or the administrator has withdrawn a
        // privilege.
        List<Refusal> unchangedProblems = checked.problems();
        List<Refusal> refusals = new ArrayList<>(unchangedProblems);
        Map<SpecField, List<Refusal>> refused = selection.refused();
        refused.forEach((field, problems) ->
                problems.stream().limit(3).forEach(problem -> refusals.add(attributedTo(field, problem))));

        boolean isNew = baseline.source() == Baseline.Source.DEFAULTS;
        boolean lacksGoodValue = isNew && refused.keySet().stream().anyMatch(field -> field.isWithin(NO_SAFE_DEFAULT));
        boolean canRunPods = unchangedProblems.isEmpty() && !lacksGoodValue;
        Optional<TemplateIntent> intent = checked.model()
                .map(this::intentOf)
                .map(found -> new TemplateIntent(found.id(), found.switches(), isPartial(found, refusals)));
        Optional<String> image = checked.model().map(ClusterModel::brokerImage);
        boolean changesImage = !isNew && !image.equals(validator.lastGood().map(ClusterModel::brokerImage));
        LastGoodSpec selected = baseline.accepted().with(selection.spec());
        LastGoodSpec next = validator.leavesTrialToCreate() ? selected.asUntried() : selected;
        long imageGeneration = changesImage ? cluster.meta().generation() : next.imageGeneration();
        Optional<LastGoodSpec> toStore = intent.map(found -> next.with(found, imageGeneration))
                .filter(accepted -> (canRunPods || !isNew) && !baseline.stored().equals(Optional.of(accepted)));
        String id = intent.map(TemplateIntent::id).orElse("");
        boolean partial = intent.filter(TemplateIntent::partial).isPresent();
        return new ValidatedSpec(
                checked.model(), List.copyOf(refusals), toStore, id, partial, baseline.unapproved(), canRunPods);
    }

    private TemplateIntent intentOf(ClusterModel model) {
        Optional<ClusterModel> before = validator.lastGood();
        return baseline.source() == Baseline.Source.STORED && before.isPresent()
                ? TemplateIntent.after(baseline.accepted().intent(), before.get(), model)
                : TemplateIntent.of(model);
    }

    /** A template is partial only if it has changed while a field is held. An earlier restart can go on. */
    private boolean isPartial(TemplateIntent intent, List<Refusal> refusals) {
        if (HeldFields.affectingPods(refusals).isEmpty()) {
            return false;
        }
        TemplateIntent stored = baseline.accepted().intent();
        String storedId = stored == null ? "" : stored.id();
        return baseline.source() != Baseline.Source.STORED
                || intent.partial()
                || !intent.id().equals(storedId);
    }

    /** A check's own path is kept where it is the more precise one. */
    private static Refusal attributedTo(SpecField field, Refusal problem) {
        String path = problem.field().startsWith(field.toString()) ? problem.field() : field.toString();
        return new Refusal(path, problem.reason(), problem.message());
    }

    private boolean isOpenedUp(SpecField field) {
        String pointer = "/" + String.join("/", field.path());
        JsonNode value = wanted.at(pointer);
        return value.isArray() ? !value.isEmpty() : !value.asString("ClusterIP").equals("ClusterIP");
    }

    private ObjectNode lastGood() {
        return baseline.accepted().spec();
    }
}
