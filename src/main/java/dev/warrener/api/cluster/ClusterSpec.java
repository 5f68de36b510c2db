package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxItems;
import dev.warrener.api.Schema.MaximumIfChanged;
import dev.warrener.api.Schema.Minimum;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("The cluster that you want. The operator never writes here. When it cannot apply a field, it keeps"
        + " that field's last good value, lists it in `status.refusals` and applies the rest.")
public record ClusterSpec(
        @Doc("The number of RabbitMQ nodes. Choose an odd number, so that a majority survives a partition. When it is"
                + " lowered, each leaving node hands its queues over first. 0 stops the cluster and keeps its data.")
        @Defaulted
        @Minimum(0)
        @MaximumIfChanged(ClusterSpec.MAX_REPLICAS)
        Integer replicas,

        @Doc("The RabbitMQ image, which must include the management plugin. When absent, the operator's default is"
                + " used and remembered in an annotation, so a newer operator does not upgrade the brokers. A change to"
                + " another release series is held until the version path and the feature flags allow it.")
        @Nullable
        String image,

        @Doc("Secrets with credentials for the image's registry. When absent, the operator's default list is used;"
                + " an empty list means none.")
        @Nullable
        List<LocalObjectReference> imagePullSecrets,

        @Doc("The Service that clients connect to.") @Defaulted
        ClientService service,

        @Doc("The storage of each node.") @Defaulted Persistence persistence,

        @Doc("CPU and memory of the `rabbitmq` container. The default applies only when the whole field is absent."
                + " RabbitMQ's memory alarm follows the memory limit. A limit below its request is refused.")
        @Defaulted
        ResourceRequirements resources,

        @Doc("Scheduling affinity of the pods.") @Nullable Affinity affinity,
        @Doc("Taints that the pods tolerate.") List<Toleration> tolerations,

        @Doc("Plugins and configuration files. A change to what the files mean causes one rolling restart.")
        BrokerConfig rabbitmq,

        @Doc("TLS for client, management and metrics connections, and between the nodes.")
        Tls tls,

        @Doc("Changes to the generated Service and StatefulSet, for what no other field covers.")
        Overrides override,

        @Doc("Do not rebalance queue leaders after a rolling restart.") @Absent.AsZero
        boolean skipPostDeploySteps,

        @Doc("Enable every stable feature flag as soon as all nodes have it, as after an upgrade. A feature"
                + " flag cannot be disabled again.")
        @Absent.AsZero
        boolean autoEnableAllFeatureFlags,

        @Doc("How long a stopping pod may wait for its queues to be safe on other nodes before it is killed.")
        @Defaulted
        @Minimum(0)
        Long terminationGracePeriodSeconds,

        @Doc("How long a new pod waits before it starts RabbitMQ, so that its DNS name has time to resolve for its"
                + " peers.")
        @Defaulted
        @Minimum(0)
        Integer delayStartSeconds,

        @Doc("Takes the default user, and optionally certificates, from somewhere other than the generated Secret.")
        SecretBackend secretBackend,

        @Doc("How the operator restarts pods.") RolloutPolicy rollout,
        @Doc("What the operator does when nodes are added.") ScalingPolicy scaling,

        @Doc("The PodDisruptionBudget that the operator makes.")
        DisruptionPolicy disruptionBudget,

        @Doc("Fills a new cluster from a backup before it serves a client. It does nothing once the cluster exists.")
        @Nullable
        Restore restore,

        @Doc("While this is true, the API server refuses to delete the cluster, its claims or its namespace, and the"
                + " operator deletes only those of its queues that are empty.")
        @Absent.AsZero
        boolean deletionProtection,

        @Doc("Namespaces that may declare topology in this cluster, each confined to its own virtual hosts and users.")
        @MaxItems(1000)
        List<TenantSpec> tenants,

        @Doc("The NetworkPolicy that the operator makes on request.")
        NetworkAccess networkPolicy) {

    public static final int MAX_REPLICAS = 100;

    private static final long ONE_WEEK_IN_SECONDS = 604_800;

    public ClusterSpec {
        replicas = requireNonNullElse(replicas, 1);
        image = Absent.ifEmpty(image);
        imagePullSecrets = imagePullSecrets == null ? null : List.copyOf(imagePullSecrets);
        service = requireNonNullElse(service, ClientService.DEFAULT);
        persistence = requireNonNullElse(persistence, Persistence.DEFAULT);
        resources = requireNonNullElse(resources, defaultResources());
        tolerations = Absent.asEmpty(tolerations);
        rabbitmq = requireNonNullElse(rabbitmq, BrokerConfig.EMPTY);
        tls = requireNonNullElse(tls, Tls.OFF);
        override = requireNonNullElse(override, Overrides.none());
        terminationGracePeriodSeconds = requireNonNullElse(terminationGracePeriodSeconds, ONE_WEEK_IN_SECONDS);
        delayStartSeconds = requireNonNullElse(delayStartSeconds, 30);
        secretBackend = requireNonNullElse(secretBackend, SecretBackend.NONE);
        rollout = requireNonNullElse(rollout, RolloutPolicy.DEFAULT);
        scaling = requireNonNullElse(scaling, ScalingPolicy.DEFAULT);
        disruptionBudget = requireNonNullElse(disruptionBudget, DisruptionPolicy.DEFAULT);
        tenants = Absent.asEmpty(tenants);
        networkPolicy = requireNonNullElse(networkPolicy, NetworkAccess.OFF);
    }

    /** With no restore, no deletion protection, no tenants and no NetworkPolicy. */
    public ClusterSpec(
            Integer replicas,
            @Nullable String image,
            @Nullable List<LocalObjectReference> imagePullSecrets,
            ClientService service,
            Persistence persistence,
            ResourceRequirements resources,
            @Nullable Affinity affinity,
            List<Toleration> tolerations,
            BrokerConfig rabbitmq,
            Tls tls,
            Overrides override,
            boolean skipPostDeploySteps,
            boolean autoEnableAllFeatureFlags,
            Long terminationGracePeriodSeconds,
            Integer delayStartSeconds,
            SecretBackend secretBackend,
            RolloutPolicy rollout,
            ScalingPolicy scaling,
            DisruptionPolicy disruptionBudget) {
        this(
                replicas,
                image,
                imagePullSecrets,
                service,
                persistence,
                resources,
                affinity,
                tolerations,
                rabbitmq,
                tls,
                override,
                skipPostDeploySteps,
                autoEnableAllFeatureFlags,
                terminationGracePeriodSeconds,
                delayStartSeconds,
                secretBackend,
                rollout,
                scaling,
                disruptionBudget,
                null,
                false,
                List.of(),
                NetworkAccess.OFF);
    }

    private static ResourceRequirements defaultResources() {
        return new ResourceRequirementsBuilder()
                .addToLimits("cpu", new Quantity("2000m"))
                .addToLimits("memory", new Quantity("2Gi"))
                .addToRequests("cpu", new Quantity("1000m"))
                .addToRequests("memory", new Quantity("2Gi"))
                .build();
    }
}
