package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.Rule;
import org.jspecify.annotations.Nullable;

@Doc("Which routing keys a user may use on a topic exchange.")
@Rule(
        rule = "(has(self.user) && self.user != '') != (has(self.userReference) && self.userReference.name != '')",
        message = "give exactly one of user and userReference")
public record TopicPermissionSpec(
        @Doc("The name of a user in the broker.") @Immutable @Nullable
        String user,

        @Doc("A User in this namespace. This resource follows its name, and is deleted with it.") @Immutable @Nullable
        LocalName userReference,

        @Doc("The virtual host that the permissions are for.") @Required @Immutable
        String vhost,

        @Doc("Regular expressions for routing keys. One that is absent is sent empty.") @Required
        Patterns permissions,

        @Doc("Whether the permission is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public TopicPermissionSpec {
        user = Absent.ifEmpty(user);
        userReference = LocalName.ifNamed(userReference);
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public record Patterns(
            @Doc("The topic exchange.") @Required @Immutable String exchange,
            @Doc("The keys that the user may publish with.") String write,
            @Doc("The keys that the user may bind with.") String read) {
        public Patterns {
            exchange = requireNonNullElse(exchange, "");
            write = requireNonNullElse(write, "");
            read = requireNonNullElse(read, "");
        }
    }
}
