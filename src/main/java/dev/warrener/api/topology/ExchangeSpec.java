package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import tools.jackson.databind.node.ObjectNode;

@Doc("An exchange.")
public record ExchangeSpec(
        @Doc("The exchange's name in the broker.") @Required @Immutable
        String name,

        @Doc("The virtual host that it is in.") @Defaulted @Immutable
        String vhost,

        @Doc("`direct`, `fanout`, `topic`, `headers`, or a type from a plugin.") @Defaulted @Immutable
        String type,

        @Doc("Whether it survives a restart of the broker.") @Immutable @Absent.AsZero
        boolean durable,

        @Doc("Whether the broker deletes it when its last binding goes.") @Immutable @Absent.AsZero
        boolean autoDelete,

        @Doc("Arguments, such as `alternate-exchange`.") @Immutable
        ObjectNode arguments,

        @Doc("Whether the exchange is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public ExchangeSpec {
        vhost = Defaults.vhost(vhost);
        type = requireNonNullElse(Absent.ifEmpty(type), "direct");
        arguments = Absent.asEmpty(arguments);
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }
}
