package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import tools.jackson.databind.node.ObjectNode;

@Doc("A binding from an exchange to a queue or another exchange.")
public record BindingSpec(
        @Doc("The virtual host that it is in.") @Defaulted @Immutable
        String vhost,

        @Doc("The exchange that messages come from.") @Immutable
        String source,

        @Doc("The queue or exchange that they go to.") @Immutable
        String destination,

        @Doc("What the destination is; when absent, an exchange.") @Immutable
        DestinationType destinationType,

        @Doc("The routing key. After an edit, the new binding is made before the old one is removed.")
        String routingKey,

        @Doc("Arguments, such as those that a headers exchange matches. They can be edited too.")
        ObjectNode arguments,

        @Doc("Whether the binding is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public BindingSpec {
        vhost = Defaults.vhost(vhost);
        source = requireNonNullElse(source, "");
        destination = requireNonNullElse(destination, "");
        destinationType = requireNonNullElse(destinationType, DestinationType.EXCHANGE);
        routingKey = requireNonNullElse(routingKey, "");
        arguments = Absent.asEmpty(arguments);
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public enum DestinationType {
        @JsonProperty("exchange")
        EXCHANGE,
        @JsonProperty("queue")
        QUEUE
    }
}
