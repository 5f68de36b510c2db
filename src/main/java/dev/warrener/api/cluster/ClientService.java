package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxItems;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.service}. The enums are spelled as Kubernetes spells them, so {@code name()} is the value to send. */
public record ClientService(
        @Doc("How the Service is exposed.") @Defaulted Type type,

        @Doc("Annotations for the Service. They win over those copied from the RabbitmqCluster.")
        Map<String, String> annotations,

        @Doc("Extra labels for the Service. They never replace a label that the operator sets.")
        Map<String, String> labels,

        @Doc("The IP family policy of both the client Service and the headless one.") @Nullable
        IpFamilyPolicy ipFamilyPolicy,

        @Doc("Fixed node ports by port name, such as `amqp: 30672`. Other ports keep the number that Kubernetes"
                + " gave them. A number that is taken or out of range is refused in the status.")
        Map<String, Integer> nodePorts,

        @Doc(
                "The names of the ports to expose, such as `amqp`. When absent, all. The others go to the ClusterIP Service"
                        + " `NAME-internal`.")
        @MaxItems(100)
        List<String> ports) {

    static final ClientService DEFAULT = new ClientService(Type.ClusterIP, Map.of(), Map.of(), null, Map.of());

    public ClientService {
        type = requireNonNullElse(type, Type.ClusterIP);
        annotations = Absent.asEmpty(annotations);
        labels = Absent.asEmpty(labels);
        nodePorts = Absent.asEmpty(nodePorts);
        ports = Absent.asEmpty(ports);
    }

    /** With all ports exposed. */
    public ClientService(
            Type type,
            Map<String, String> annotations,
            Map<String, String> labels,
            @Nullable IpFamilyPolicy ipFamilyPolicy,
            Map<String, Integer> nodePorts) {
        this(type, annotations, labels, ipFamilyPolicy, nodePorts, List.of());
    }

    public enum Type {
        ClusterIP,
        LoadBalancer,
        NodePort
    }

    public enum IpFamilyPolicy {
        SingleStack,
        PreferDualStack,
        RequireDualStack
    }
}
