package dev.warrener.cluster.storage;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.cluster.validate.UpgradeGate;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A StatefulSet that is being replaced for the sake of its claim templates. It is stored on the cluster before the old
 * one is deleted, so that whoever comes next can put it back exactly as it was, other writers' fields included.
 *
 * @param managedFields who owned which field of the old one
 */
public record StatefulSetReplacement(String oldUid, ObjectNode successor, ArrayNode managedFields) {
    public static final String ANNOTATION = "warrener.dev/replacing-statefulset";

    public StatefulSetReplacement {
        requireNonNull(oldUid);
        requireNonNull(successor);
        requireNonNull(managedFields);
    }

    public static Optional<StatefulSetReplacement> storedOn(KubeObject cluster, ClusterSettings settings) {
        return Annotations.unpack(cluster, ANNOTATION, StatefulSetReplacement.class)
                .filter(stored -> stored.isWellFormed() && stored.isTrusted(cluster, settings));
    }

    public StatefulSetView view() {
        return StatefulSetView.ofJson(successor);
    }

    /** Every other object that plans read has been checked by the API server, but this one comes from an annotation. */
    private boolean isWellFormed() {
        try {
            return Stream.of("metadata", "spec").map(view().template()::path).allMatch(JsonNode::isObject);
        } catch (JacksonException | DateTimeException e) {
            return false;
        }
    }

    /** Whether what runs shows that this replacement ended long ago, and that an old export has brought it back. */
    boolean isOutdated(Snapshot snapshot, Optional<StatefulSetView> statefulSet) {
        StatefulSetView stored = view();
        if (statefulSet.isPresent()) {
            Meta live = statefulSet.get().meta();
            Map<String, String> annotations = stored.meta().annotations();
            return !live.uid().equals(oldUid) && !live.annotations().entrySet().containsAll(annotations.entrySet());
        }
        int replicas = stored.replicas();
        boolean podsAreOthers = snapshot.pods().stream()
                .anyMatch(pod ->
                        pod.owner().filter(owner -> !owner.uid().equals(oldUid)).isPresent()
                                || (!pod.stopping() && pod.ordinal() >= replicas));
        String image = stored.brokerImage();
        boolean imageIsOlder =
                snapshot.pods().stream().noneMatch(pod -> pod.image().equals(image))
                        && UpgradeGate.isDowngrade(image, snapshot);
        return podsAreOthers || imageIsOlder || (replicas > 0 && snapshot.pods().isEmpty());
    }

    /** Users can edit the annotation, so it gets no more trust than an override. */
    boolean isTrusted(KubeObject cluster, ClusterSettings settings) {
        Names names = Names.of(cluster.ref());
        StatefulSetView stored = view();
        // The count is read as a long, since one that does not fit an int would be taken for the default.
        return stored.object().ref().equals(names.statefulSet())
                && stored.meta().isControlledBy(cluster)
                && successor.at("/spec/replicas").asLong(1) <= ClusterSpec.MAX_REPLICAS
                && Privilege.forbiddenIn(stored.template().path("spec"), names, settings.allowedPrivileges())
                        .isEmpty();
    }
}
