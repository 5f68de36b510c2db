package dev.warrener.cluster.template;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Takeover;
import dev.warrener.cluster.validate.Unapproved;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import dev.warrener.runtime.AnnotationCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.node.ObjectNode;

/**
 * Chooses between the pod template that we render and the one that is running. Neither a takeover nor a new release of
 * the operator is a reason for a restart, so the running one is kept until the pods must restart anyway.
 *
 * @param partial whether the template lacks a held field, so that no pod may be restarted into it
 * @param intent the id of the accepted {@code TemplateIntent}
 * @param hash of the template that is chosen, as it was rendered; "" if that is not known
 */
public record TemplateChoice(
        ClusterModel model,
        Unapproved unapproved,
        boolean partial,
        String intent,
        String hash,
        Optional<KeptTemplate> kept) {

    /** All but the model that the StatefulSet is rendered from. */
    private record Inputs(
            Optional<ObjectNode> existing,
            int replicas,
            Map<String, String> annotations,
            boolean partial,
            Optional<KeptTemplate> kept) {}

    private record Files(int sizeHint, Map<String, String> kept) {}

    private static final BiFunction<ClusterModel, Inputs, Desired> STATEFUL_SET =
            RenderCache.cachedByInput(TemplateChoice::render);
    private static final BiFunction<ClusterModel, Files, Desired> SERVER_CONF = RenderCache.cachedByInput(
            (model, files) -> ConfigMaps.server(model.withSizeHint(files.sizeHint()), files.kept()));

    /** Takes the StatefulSet that exists, or that is about to be put back. */
    public static TemplateChoice of(
            Snapshot snapshot, ValidatedSpec spec, ClusterSettings settings, Optional<StatefulSetView> existing) {
        ClusterModel model = spec.model().orElseThrow();
        String hash = PodTemplates.hash(model);
        TemplateChoice rendered =
                new TemplateChoice(model, spec.unapproved(), spec.partial(), spec.intent(), hash, Optional.empty());
        return existing.flatMap(live -> rendered.keeping(snapshot, spec.canRunPods(), settings, live))
                .orElse(rendered);
    }

    public Desired statefulSet(Optional<ObjectNode> existing, int replicas) {
        Map<String, String> annotations = new LinkedHashMap<>();
        annotations.put(Annotations.TEMPLATE_INTENT, intent);
        annotations.put(Annotations.TEMPLATE_HASH, hash);
        unapproved.text().ifPresent(text -> annotations.put(Annotations.UNAPPROVED, text));
        return STATEFUL_SET.apply(
                model, new Inputs(existing.map(StatefulSets::fixedPartOf), replicas, annotations, partial, kept));
    }

    private static Desired render(ClusterModel model, Inputs inputs) {
        ObjectNode body = StatefulSets.body(model, inputs.existing(), inputs.replicas());
        // A user's own annotations of these names must not be taken for ours.
        ObjectNode annotations = body.withObject("/metadata/annotations")
                .remove(List.of(Annotations.UNAPPROVED, Annotations.KEPT_TEMPLATE));
        inputs.annotations().forEach(annotations::put);
        inputs.kept().ifPresent(running -> {
            annotations.put(Annotations.KEPT_TEMPLATE, AnnotationCodec.pack(running));
            body.withObjectProperty("spec").set("template", running.template());
        });
        if (inputs.partial()) {
            // Under an override's RollingUpdate, Kubernetes would make the restart that is held.
            body.withObjectProperty("spec").putObject("updateStrategy").put("type", "OnDelete");
        }
        return Desired.of(Kind.STATEFUL_SET, body);
    }

    public Desired serverConf(int sizeHint) {
        return SERVER_CONF.apply(
                model, new Files(sizeHint, kept.map(KeptTemplate::files).orElse(Map.of())));
    }

    /** Whether the restart to this revision is one that the previous operator began. */
    public boolean inherits(Optional<String> revision) {
        return kept.filter(running -> running.inherited() && revision.equals(Optional.of(running.revision())))
                .isPresent();
    }

    private Optional<TemplateChoice> keeping(
            Snapshot snapshot, boolean canRunPods, ClusterSettings settings, StatefulSetView live) {
        if (Takeover.isDue(live.object())) {
            return Optional.of(keep(snapshot, capture(snapshot, live, true), ""));
        }
        String liveHash = live.meta().annotation(Annotations.TEMPLATE_HASH).orElse("");
        String liveIntent = live.meta().annotation(Annotations.TEMPLATE_INTENT).orElse("");
        Optional<KeptTemplate> stored = KeptTemplate.storedOn(live, model.names(), settings);
        // Until an apply has made the running template's fields ours, leaving it would not remove them.
        if (stored.isPresent() && !(canRunPods && Desired.isStamped(live.object()))) {
            return Optional.of(new TemplateChoice(model, unapproved, partial, liveIntent, liveHash, stored));
        }
        boolean unedited = liveIntent.equals(intent)
                || stored.filter(running -> running.insteadOf().equals(hash)).isPresent();
        if (!unedited || isRendered(live, liveHash)) {
            return Optional.empty();
        }
        if (stored.isEmpty()) {
            return Optional.of(keep(snapshot, capture(snapshot, live, false), liveHash));
        }
        return stored.filter(running -> !mayLeave(snapshot, running, live))
                .map(running -> keep(snapshot, running, liveHash));
    }

    /** The first release stored no hash of the template, only that of the StatefulSet as a whole. */
    private boolean isRendered(StatefulSetView live, String liveHash) {
        if (live.meta().annotation(Annotations.TEMPLATE_INTENT).isPresent()) {
            return liveHash.equals(hash);
        }
        ObjectNode unmarked = StatefulSets.body(model, Optional.of(live.tree()), live.replicas());
        if (model.override().persistentVolumeClaimRetentionPolicy() == null) {
            // That release gave the claims to the StatefulSet.
            unmarked.withObject("/spec/persistentVolumeClaimRetentionPolicy").put("whenDeleted", "Delete");
        }
        return Desired.of(Kind.STATEFUL_SET, unmarked).wasAppliedTo(live.object());
    }

    private boolean mayLeave(Snapshot snapshot, KeptTemplate running, StatefulSetView live) {
        if (running.inherited() && Takeover.isApproved(model.meta())) {
            return true;
        }
        Pods pods = Pods.of(snapshot, live);
        if (pods.wanted() == 0) {
            return pods.all().isEmpty();
        }
        if (!running.inherited() && !running.files().isEmpty() && neverWorked(running, pods)) {
            return true;
        }
        // Someone has added to the template, as `kubectl rollout restart` does, and no pod has been replaced yet.
        boolean isChanged =
                pods.revision().filter(not(running.revision()::equals)).isPresent();
        boolean allOutdated = pods.outdated().size() == pods.all().size();
        return model.operatorRestartsPods() && isChanged && allOutdated && running.isIntactIn(live);
    }

    /** An earlier release may have written settings that no broker boots with, and that this one writes otherwise. */
    private static boolean neverWorked(KeptTemplate running, Pods pods) {
        List<BrokerPod> made = pods.all().stream()
                .filter(pod -> pod.revision().equals(running.revision()))
                .toList();
        return !made.isEmpty() && made.stream().allMatch(pod -> !pod.ready() && pod.isCrashLooping());
    }

    private KeptTemplate capture(Snapshot snapshot, StatefulSetView live, boolean inherited) {
        return KeptTemplate.of(snapshot.lookups().object(live.object().ref()).orElseGet(live::tree), model, inherited);
    }

    private TemplateChoice keep(Snapshot snapshot, KeptTemplate running, String liveHash) {
        if (running.insteadOf().equals(hash)) {
            return new TemplateChoice(model, unapproved, partial, intent, liveHash, Optional.of(running));
        }
        Map<String, String> liveFiles = snapshot.child(model.names().serverConf())
                .map(configMap -> Json.strings(configMap.tree().path("data")))
                .orElse(Map.of());
        KeptTemplate complete =
                running.against(hash, ConfigMaps.files(model), ConfigMaps.withSizeHint(liveFiles, model));
        return new TemplateChoice(model, unapproved, partial, intent, liveHash, Optional.of(complete));
    }
}
