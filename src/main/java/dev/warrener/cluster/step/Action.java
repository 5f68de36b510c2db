package dev.warrener.cluster.step;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One write, and why. */
public sealed interface Action {
    Ref target();

    String reason();

    /** A write that the API server may reject, which then becomes a refusal. */
    record Propose(Proposal proposal, String reason, boolean repair) implements Action {
        @Override
        public Ref target() {
            return proposal.target();
        }
    }

    /**
     * A patch of the metadata.
     *
     * @param onlyAdds whether it holds whatever others have written meanwhile; any other goes through only if the object
     *     is still as we saw it
     */
    record PatchMetadata(KubeObject object, ObjectNode metadata, String reason, boolean onlyAdds) implements Action {
        public PatchMetadata(KubeObject object, ObjectNode metadata, String reason) {
            this(object, metadata, reason, false);
        }

        public static PatchMetadata annotation(KubeObject object, String key, @Nullable String value, String reason) {
            ObjectNode metadata = Json.object();
            metadata.putObject("annotations").put(key, value);
            return new PatchMetadata(object, metadata, reason);
        }

        @Override
        public Ref target() {
            return object.ref();
        }
    }

    /** A merge patch that goes through only if the object is still as we saw it. */
    record Patch(KubeObject object, ObjectNode patch, String reason) implements Action {
        @Override
        public Ref target() {
            return object.ref();
        }
    }

    sealed interface PodAction extends Action {
        BrokerPod pod();

        @Override
        default Ref target() {
            return pod().ref();
        }
    }

    /** Labels a pod so that its broker stops without waiting for its peers. */
    record LabelPod(BrokerPod pod, String reason) implements PodAction {}

    /** Deletes a pod, for the StatefulSet to replace. */
    record Restart(BrokerPod pod, String reason) implements PodAction {}

    record Delete(KubeObject object, boolean leaveDependents, String reason) implements Action {
        @Override
        public Ref target() {
            return object.ref();
        }
    }
}
