package dev.warrener.cluster.move;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The record of a verified copy, which is stored on the old volume and on the new one. Tenants cannot write to a
 * PersistentVolume, so it can be trusted. While a volume has it, its reclaim policy is Retain.
 *
 * @param podUid the pod that was stopped for the copy. The copy is current only until that pod has gone
 * @param reclaimPolicy what this volume's policy was
 */
public record VolumeMark(
        String claim,
        String oldClaimUid,
        String stagingUid,
        String podUid,
        String oldVolume,
        String newVolume,
        String reclaimPolicy) {

    /** The UID of the cluster. */
    static final String LABEL = "warrener.dev/moving-for";

    private static final String ANNOTATION = "warrener.dev/move";

    public VolumeMark {
        Stream.of(claim, oldClaimUid, stagingUid, podUid, oldVolume, newVolume, reclaimPolicy)
                .forEach(Objects::requireNonNull);
    }

    static Optional<VolumeMark> storedOn(KubeObject volume) {
        return volume.meta().annotation(ANNOTATION).flatMap(text -> AnnotationCodec.parse(text, VolumeMark.class));
    }

    /** The patch that puts this mark on a volume of that cluster. */
    ObjectNode patchFor(KubeObject volume, KubeObject cluster) {
        String policy = Json.text(volume.tree(), "/spec/persistentVolumeReclaimPolicy");
        VolumeMark own = new VolumeMark(claim, oldClaimUid, stagingUid, podUid, oldVolume, newVolume, policy);
        return patch(cluster.meta().uid(), AnnotationCodec.format(own), "Retain");
    }

    /** The patch that takes the mark off, after which Kubernetes reclaims a volume that has no claim. */
    ObjectNode removal() {
        return patch(null, null, reclaimPolicy);
    }

    private static ObjectNode patch(@Nullable String label, @Nullable String annotation, String policy) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(LABEL, label);
        patch.withObject("/metadata/annotations").put(ANNOTATION, annotation);
        patch.putObject("spec").put("persistentVolumeReclaimPolicy", policy);
        return patch;
    }
}
