package dev.warrener.cluster.storage;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.cluster.validate.UpgradeGate;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.runtime.AnnotationCodec;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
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
        return cluster.meta()
                .annotation(ANNOTATION)
                .flatMap(text -> AnnotationCodec.unpack(text, StatefulSetReplacement.class))
                .filter(stored -> stored.isWellFormed() && stored.isTrusted(cluster, settings));
    }

    /** The API server has checked every other object that we read. */
    private boolean isWellFormed() {
        try {
            KubeObject.of(Kind.STATEFUL_SET, successor);
            return successor.at("/spec/template/metadata").isObject()
                    && successor.at("/spec/template/spec").isObject();
        } catch (JacksonException | DateTimeException e) {
            return false;
        }
    }

    /** Whether what runs shows that this is of a replacement long past, as an old export brings back. */
    boolean isOutdated(Snapshot snapshot, Optional<KubeObject> statefulSet) {
        if (statefulSet.isPresent()) {
            Meta live = statefulSet.get().meta();
            Map<String, String> stored = Json.strings(successor.at("/metadata/annotations"));
            return !live.uid().equals(oldUid) && !live.annotations().entrySet().containsAll(stored.entrySet());
        }
        int replicas = successor.at("/spec/replicas").asInt(1);
        boolean podsAreOthers = snapshot.pods().stream()
                .anyMatch(pod ->
                        pod.owner().filter(owner -> !owner.uid().equals(oldUid)).isPresent()
                                || (!pod.stopping() && pod.ordinal() >= replicas));
        String image = StatefulSets.brokerImageIn(successor);
        boolean imageIsOlder =
                snapshot.pods().stream().noneMatch(pod -> pod.origin().image().equals(image))
                        && UpgradeGate.isDowngrade(image, snapshot);
        return podsAreOthers || imageIsOlder || (replicas > 0 && snapshot.pods().isEmpty());
    }

    /** Users can edit the annotation, so it gets no more trust than an override. */
    boolean isTrusted(KubeObject cluster, ClusterSettings settings) {
        Names names = Names.of(cluster.ref());
        KubeObject statefulSet = KubeObject.of(Kind.STATEFUL_SET, successor);
        return statefulSet.ref().equals(names.statefulSet())
                && statefulSet.meta().isControlledBy(cluster)
                && successor.at("/spec/replicas").asLong(1) <= ClusterSpec.MAX_REPLICAS
                && Privilege.forbiddenIn(successor.at("/spec/template/spec"), names, settings.allowedPrivileges())
                        .isEmpty();
    }
}
