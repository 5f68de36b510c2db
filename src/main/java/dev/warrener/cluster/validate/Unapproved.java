package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Meta;
import dev.warrener.runtime.AnnotationCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a spec asked for at its takeover that the previous operator had not done, and that would disrupt the brokers.
 * Each is refused until the user approves, or asks for another value. It is stored on the StatefulSet, where replacing the
 * cluster with its own manifest does not drop it.
 *
 * @param replicas fewer than the cluster has members
 * @param image another than the brokers run
 */
public record Unapproved(
        @Nullable Integer replicas, @Nullable String image) {
    static final Unapproved NOTHING = new Unapproved(null, null);

    static Unapproved between(ObjectNode wanted, StatefulSetView statefulSet, Meta cluster) {
        int running = statefulSet.replicas();
        int members = running > 0
                ? running
                : Annotations.number(cluster, Annotations.BEFORE_ZERO).orElse(0);
        int asked = SpecJson.replicasIn(wanted);
        String image = SpecJson.imageIn(wanted);
        boolean sameImage = image.equals(statefulSet.brokerImage());
        return new Unapproved(
                asked < members && asked != running ? asked : null, image.isEmpty() || sameImage ? null : image);
    }

    static Unapproved storedOn(StatefulSetView statefulSet) {
        return Annotations.unpack(statefulSet.object(), Annotations.UNAPPROVED, Unapproved.class)
                .orElse(NOTHING);
    }

    /** Empty if there is nothing to store. */
    public Optional<String> text() {
        return equals(NOTHING) ? Optional.empty() : Optional.of(AnnotationCodec.pack(this));
    }

    Unapproved remaining(ObjectNode wanted, Meta cluster) {
        if (Takeover.isApproved(cluster)) {
            return NOTHING;
        }
        return new Unapproved(
                Objects.equals(replicas, SpecJson.replicasIn(wanted)) ? replicas : null,
                SpecJson.imageIn(wanted).equals(image) ? image : null);
    }

    /** Puts the running values in place of the unapproved ones, wherever the spec sets those. */
    void undo(ObjectNode spec, StatefulSetView statefulSet) {
        if (replicas != null) {
            SpecJson.holderOfReplicas(spec).put("replicas", statefulSet.replicas());
        }
        if (image != null) {
            SpecJson.overriddenBroker(spec)
                    .ifPresent(
                            broker -> broker.set("image", statefulSet.broker().path("image")));
        }
    }

    List<Refusal> check(ClusterModel model) {
        List<Refusal> found = new ArrayList<>();
        if (Objects.equals(replicas, model.replicas())) {
            found.add(refusal("scaled the cluster down to " + replicas));
        }
        if (model.brokerImage().equals(image)) {
            found.add(refusal("changed the image to " + image));
        }
        return found;
    }

    private static Refusal refusal(String change) {
        String message = "the previous operator had not " + change
                + ", and a takeover begins nothing disruptive. Change this field, or " + Takeover.HOW_TO_APPROVE;
        return new Refusal("spec", RefusalReasons.AWAITING_APPROVAL, message);
    }
}
