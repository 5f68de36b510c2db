package dev.warrener.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.ShapedLike;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Doc("What the operator last observed.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ClusterStatus(
        @Doc("`AllReplicasReady`, `ClusterAvailable`, `NoWarnings`, `ReconcileSuccess`, `Ready`, `Reconciling`,"
                + " `Stalled`, `RestartPending`, `TemplateCurrent` and `BrokersHealthy`.")
        @Required
        List<Condition> conditions,

        @Doc("The `metadata.generation` that this status describes.") @Nullable
        Long observedGeneration,

        @Doc("The number of pods that the StatefulSet asks for.") @Absent.AsZero
        int replicas,

        @Doc("The number of pods that are ready.") @Absent.AsZero
        int readyReplicas,

        @Doc("The label selector of the pods, for the `scale` subresource.") @Nullable
        String selector,

        @Doc("The fields of the spec that are not applied. Each stays at its last good value until it is corrected.")
        List<Refusal> refusals,

        @Doc("Where to find the default user's credentials and the Service to use them on.") @Nullable
        DefaultUser defaultUser,

        @Doc("The Secret that a Service Binding projects into applications. Absent when the default user comes"
                + " from Vault.")
        @ShapedLike(LocalObjectReference.class)
        @Nullable
        Binding binding,

        @Doc("Whether a node can stop without a quorum queue losing its majority: `ok`, `quorum-critical` with the"
                + " pods that cannot, or `unavailable`.")
        @Nullable
        String quorumStatus,

        @Doc("The deprecated RabbitMQ features that are in use.")
        List<String> deprecatedFeaturesUsed,

        @Doc("The RabbitMQ version of the nodes; during an upgrade, both, separated by a comma.") @Nullable
        String version,

        @Doc("How far `spec.restore` has got.") @Nullable RestoreStatus restore,

        @Doc("Present while volumes are being moved. The `Ready` condition says what is happening.") @Nullable
        VolumeMoveStatus volumeMove,

        @Doc("The operations that are under way and the last few that have ended, oldest first.")
        List<OperationStatus> operations) {

    /** The status of a resource that no operator has seen yet. */
    public static final ClusterStatus EMPTY =
            new ClusterStatus(List.of(), null, 0, 0, null, List.of(), null, null, null, List.of(), null);

    public ClusterStatus {
        conditions = Absent.asEmpty(conditions);
        selector = Absent.ifEmpty(selector);
        refusals = Absent.asEmpty(refusals);
        quorumStatus = Absent.ifEmpty(quorumStatus);
        deprecatedFeaturesUsed = Absent.asEmpty(deprecatedFeaturesUsed);
        operations = Absent.asEmpty(operations);
    }

    /** With no restore, no volume move and no operations. */
    public ClusterStatus(
            List<Condition> conditions,
            @Nullable Long observedGeneration,
            int replicas,
            int readyReplicas,
            @Nullable String selector,
            List<Refusal> refusals,
            @Nullable DefaultUser defaultUser,
            @Nullable Binding binding,
            @Nullable String quorumStatus,
            List<String> deprecatedFeaturesUsed,
            @Nullable String version) {
        this(
                conditions,
                observedGeneration,
                replicas,
                readyReplicas,
                selector,
                refusals,
                defaultUser,
                binding,
                quorumStatus,
                deprecatedFeaturesUsed,
                version,
                null,
                null,
                List.of());
    }

    public ClusterStatus withOperations(List<OperationStatus> others) {
        return new ClusterStatus(
                conditions,
                observedGeneration,
                replicas,
                readyReplicas,
                selector,
                refusals,
                defaultUser,
                binding,
                quorumStatus,
                deprecatedFeaturesUsed,
                version,
                restore,
                volumeMove,
                others);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record DefaultUser(
            @Doc("The Secret with the credentials. Absent when they come from Vault.") @Nullable
            SecretReference secretReference,

            @Doc("The client Service.") @Nullable ServiceReference serviceReference) {}

    public record SecretReference(
            @Doc("The Secret's name.") @Required String name,
            @Doc("The Secret's namespace.") @Required String namespace,

            @Doc("The keys of the Secret that hold the `username` and the `password`.") @Required
            Map<String, String> keys) {

        public SecretReference {
            keys = Absent.asEmpty(keys);
        }
    }

    public record ServiceReference(
            @Doc("The Service's name.") @Required String name,
            @Doc("The Service's namespace.") @Required String namespace) {}

    public record Binding(String name) {}
}
