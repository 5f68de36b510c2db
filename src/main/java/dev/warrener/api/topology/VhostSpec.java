package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("A virtual host.")
public record VhostSpec(
        @Doc("The virtual host's name in the broker.") @Required @Immutable
        String name,

        @Doc("Whether the broker traces its messages.") @Absent.AsZero
        boolean tracing,

        @Doc("Tags for the virtual host.") List<String> tags,

        @Doc("The type of queues that are declared with none. When absent, the broker's setting is kept.") @Nullable
        QueueType defaultQueueType,

        @Doc("Limits for the virtual host. One that is absent is removed.")
        Limits limits,

        @Doc("Whether the virtual host is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public VhostSpec {
        tags = Absent.asEmpty(tags);
        limits = requireNonNullElse(limits, new Limits(null, null));
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public enum QueueType {
        @JsonProperty("quorum")
        QUORUM,
        @JsonProperty("classic")
        CLASSIC,
        @JsonProperty("stream")
        STREAM
    }

    public record Limits(
            @Doc("The most client connections; negative for no limit.") @Nullable
            Integer connections,

            @Doc("The most queues; negative for no limit.") @Nullable
            Integer queues) {}
}
