package dev.warrener.cluster.validate;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a refused field falls back to.
 *
 * @param stored what the cluster's annotation holds, whether or not it is believed
 */
record Baseline(LastGoodSpec accepted, Optional<LastGoodSpec> stored, Unapproved unapproved, Source source) {
    enum Source {
        /** The spec that was last accepted. */
        STORED,
        /** The last accepted spec, as {@link LastGoodSpecRepair} has corrected it. */
        CORRECTED,
        /** A StatefulSet or claims with no stored spec: the present spec, with the image and storage that run. */
        RUNNING,
        /** A new cluster: every field at its default. */
        DEFAULTS
    }

    static Baseline of(
            Snapshot snapshot, ObjectNode wanted, Optional<StatefulSetView> statefulSet, ClusterSettings settings) {
        Baseline recorded = recorded(snapshot, wanted, statefulSet, settings);
        if (recorded.source == Source.DEFAULTS) {
            return recorded;
        }
        LastGoodSpec corrected = LastGoodSpecRepair.of(recorded.accepted, statefulSet, snapshot);
        boolean differs = recorded.source == Source.STORED && !corrected.equals(recorded.accepted);
        LastGoodSpec complete =
                statefulSet.map(corrected::withInheritedSettingsOf).orElse(corrected);
        return new Baseline(
                complete, recorded.stored, recorded.unapproved, differs ? Source.CORRECTED : recorded.source);
    }

    private static Baseline recorded(
            Snapshot snapshot, ObjectNode wanted, Optional<StatefulSetView> statefulSet, ClusterSettings settings) {
        KubeObject cluster = snapshot.cluster();
        Optional<LastGoodSpec> stored = LastGoodSpec.storedOn(cluster);
        boolean takingOver =
                statefulSet.filter(live -> Takeover.isDue(live.object())).isPresent();
        Unapproved unapproved = statefulSet
                .map(live -> takingOver ? Unapproved.between(wanted, live, cluster.meta()) : Unapproved.storedOn(live))
                .orElse(Unapproved.NOTHING)
                .remaining(wanted, cluster.meta());
        if (!takingOver && stored.filter(accepted -> accepted.isFor(cluster)).isPresent()) {
            return new Baseline(stored.get(), stored, unapproved, Source.STORED);
        }
        // A cluster restored from a backup has a new UID, and volumes that need the image it had.
        ClusterSettings.Defaults defaults = stored.map(LastGoodSpec::defaults).orElse(settings.defaults());
        String uid = cluster.meta().uid();
        if (statefulSet.isEmpty()) {
            Optional<KubeObject> claim = snapshot.claims().stream()
                    .filter(snapshot::owns)
                    .filter(not(VolumeClaim::isOnlyRestored))
                    .findFirst();
            if (claim.isEmpty()) {
                return new Baseline(LastGoodSpec.of(uid, Json.object(), defaults), stored, unapproved, Source.DEFAULTS);
            }
            String image = claim.get().meta().annotation(Annotations.LAST_IMAGE).orElse(defaults.image());
            LastGoodSpec accepted = LastGoodSpec.of(uid, wanted.deepCopy().without("image"), defaults.withImage(image));
            return new Baseline(accepted, stored, unapproved, Source.RUNNING);
        }
        StatefulSetView running = statefulSet.get();
        String image = running.broker().path("image").asString(defaults.image());
        ObjectNode spec = asRunning(wanted, running, unapproved);
        LastGoodSpec accepted =
                LastGoodSpec.of(uid, spec, defaults.forRunning(running).withImage(image));
        return new Baseline(accepted, stored, unapproved, Source.RUNNING);
    }

    private static ObjectNode asRunning(ObjectNode wanted, StatefulSetView statefulSet, Unapproved unapproved) {
        ObjectNode spec = wanted.deepCopy().without("image");
        unapproved.undo(spec, statefulSet);
        statefulSet.claimTemplate(ClaimTemplates.DATA).ifPresent(template -> {
            ObjectNode persistence = spec.putObject("persistence").set("storage", template.at(ClaimTemplates.SIZE));
            template.path("spec")
                    .optional("storageClassName")
                    .ifPresent(name -> persistence.set("storageClassName", name));
        });
        return spec;
    }
}
