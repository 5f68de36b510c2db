package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import tools.jackson.databind.node.ObjectNode;

@Doc("Limits for matching queues, which their own policies and arguments cannot exceed.")
public record OperatorPolicySpec(
        @Doc("The operator policy's name in the broker.") @Required @Immutable
        String name,

        @Doc("The virtual host that it is in.") @Defaulted @Immutable
        String vhost,

        @Doc("A regular expression for names.") @Required String pattern,
        @Doc("What it applies to.") @Defaulted Target applyTo,

        @Doc("Of several that match, the highest applies.") @Defaulted @Absent.AsZero
        long priority,

        @Doc("The settings, such as `max-length`.") @Required
        ObjectNode definition,

        @Doc("Whether the operator policy is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public OperatorPolicySpec {
        vhost = Defaults.vhost(vhost);
        applyTo = requireNonNullElse(applyTo, Target.QUEUES);
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public enum Target {
        @JsonProperty("queues")
        QUEUES,
        @JsonProperty("classic_queues")
        CLASSIC_QUEUES,
        @JsonProperty("quorum_queues")
        QUORUM_QUEUES,
        @JsonProperty("streams")
        STREAMS
    }
}
