package dev.warrener.cluster.template;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Diff;
import dev.warrener.limit.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Says what will change when a kept template is left. It names fields and keys, never values, which may be secret. */
public final class DeferredChanges {
    private static final int MOST_NAMED = 20;

    public static StatusReason of(Snapshot snapshot, ClusterModel model, KeptTemplate kept) {
        StringJoiner message = new StringJoiner(". ");
        message.add("The pods keep the template of %s until they must restart anyway"
                .formatted(kept.inherited() ? "the previous operator" : "an earlier release of the operator"));
        name(ConfigMaps.changes(kept.files(), model))
                .ifPresent(names -> message.add("These settings will change then: " + names));
        name(podChanges(PodTemplates.of(model), kept.template().deepCopy()))
                .ifPresent(names -> message.add("These parts of the pod will change then: " + names));
        if (kept.inherited() && lacksConfiguration(snapshot, kept)) {
            message.add("That operator had changed the configuration, and had yet to restart them for it");
        }
        String restart = ": kubectl rollout restart statefulset/"
                + model.names().statefulSet().name();
        String edit = ", change an annotation in the override's pod template";
        message.add("To have it now" + (model.operatorRestartsPods() ? restart : edit));
        return new StatusReason(kept.inherited() ? "KeptFromUpstream" : "KeptFromEarlierRelease", message.toString());
    }

    private static Optional<String> name(List<String> changes) {
        return Optional.of(Excerpt.ofNames(changes, MOST_NAMED)).filter(not(String::isEmpty));
    }

    /** The upstream operator's two times are in one format, and it compares them as text. */
    private static boolean lacksConfiguration(Snapshot snapshot, KeptTemplate kept) {
        JsonNode annotations = kept.template().at("/metadata/annotations");
        String restarted = annotations.path(Annotations.LAST_RESTART).asString("");
        Optional<KubeObject> configMap = snapshot.child(snapshot.names().serverConf());
        Optional<String> updated = configMap.flatMap(found -> found.meta().annotation(Annotations.CONFIG_UPDATED));
        return updated.orElse("").compareTo(restarted) > 0;
    }

    private static List<String> podChanges(ObjectNode wanted, ObjectNode kept) {
        List<String> changes = new ArrayList<>();
        PodTemplates.containersOf(wanted.path("spec")).forEach((list, containers) -> {
            containers.forEach(found ->
                    containerChanges(found, kept.path("spec").path(list)).forEach(changes::add));
            wanted.withObjectProperty("spec").remove(list);
        });
        for (String part : List.of("spec", "metadata")) {
            changes.addAll(Diff.differingMembers(wanted.withObjectProperty(part), kept.withObjectProperty(part)));
        }
        return changes;
    }

    private static Stream<String> containerChanges(ObjectNode wanted, JsonNode keptList) {
        String name = Json.text(wanted, "/name");
        return Json.named(keptList, name)
                .map(kept -> Diff.differingMembers(wanted, kept).stream().map(field -> name + "." + field))
                .orElse(Stream.of("container " + name));
    }
}
