package dev.warrener.cluster.template;

import static java.util.Objects.requireNonNull;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.kube.Json;
import dev.warrener.kube.ManagedFields;
import dev.warrener.kube.apply.Diff;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A pod template that the running pods were made from and that we would not render, with the configuration files that
 * go with it. It is stored on the StatefulSet, so that it can be repaired like any other.
 *
 * @param template without what other writers have added, which stays theirs
 * @param files those of the server's ConfigMap that we would write otherwise
 * @param insteadOf the hash of the template that we would render
 * @param revision the StatefulSet's, when the template was first kept
 * @param inherited whether it is the upstream operator's, and not an earlier release's
 */
public record KeptTemplate(
        ObjectNode template, Map<String, String> files, String insteadOf, String revision, boolean inherited) {
    private static final List<String> MAPS = List.of("/metadata", "/metadata/annotations", "/metadata/labels", "/spec");

    public KeptTemplate {
        if (!MAPS.stream()
                .map(template::at)
                .allMatch(part -> part.isObject() || part.isMissingNode() || part.isNull())) {
            throw new IllegalArgumentException("not a pod template");
        }
        files = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(files)));
        requireNonNull(insteadOf);
        requireNonNull(revision);
    }

    /** Takes the StatefulSet with its field owners. The files are still to be added. */
    static KeptTemplate of(ObjectNode statefulSet, ClusterModel model, boolean inherited) {
        // A field that we render and another writer has changed is drift. Pods that we did not make may run on it.
        JsonNode repairs = inherited ? Json.object() : StatefulSets.body(model, Optional.empty(), 0);
        ObjectNode template =
                ManagedFields.withoutOtherWriters(statefulSet, repairs).withObject("/spec/template");
        // An update accepts a variable that is named twice, but an apply does not. Left out, the list stays as it is.
        for (List<ObjectNode> list :
                PodTemplates.containersOf(template.path("spec")).values()) {
            list.stream().filter(KeptTemplate::repeatsAVariable).forEach(container -> container.remove("env"));
        }
        String revision = StatefulSetView.ofJson(statefulSet).updateRevision().orElse("");
        return new KeptTemplate(template, Map.of(), "", revision, inherited);
    }

    /** A user's text can find its way into the annotation, so it may add no privilege to what is running. */
    static Optional<KeptTemplate> storedOn(StatefulSetView statefulSet, Names names, ClusterSettings settings) {
        return Annotations.unpack(statefulSet.object(), Annotations.KEPT_TEMPLATE, KeptTemplate.class)
                .filter(kept -> {
                    JsonNode pod = kept.template.path("spec");
                    return Privilege.forbiddenIn(pod, names, settings.allowedPrivileges())
                                    .isEmpty()
                            || kept.isIntactIn(statefulSet);
                });
    }

    /** This template in place of the one with that hash, and with each live file that the new one would change. */
    KeptTemplate against(String hash, Map<String, String> rendered, Map<String, String> live) {
        Map<String, String> differing = new TreeMap<>(live);
        differing.entrySet().removeAll(rendered.entrySet());
        differing.putAll(files);
        return new KeptTemplate(template, differing, hash, revision, inherited);
    }

    boolean isIntactIn(StatefulSetView statefulSet) {
        return Diff.first(template, statefulSet.template()).isEmpty();
    }

    private static boolean repeatsAVariable(ObjectNode container) {
        Set<JsonNode> names = new HashSet<>();
        return !Json.objects(container.path("env")).stream().allMatch(variable -> names.add(variable.path("name")));
    }
}
