package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.Rule;
import org.jspecify.annotations.Nullable;

@Doc("What a user may do in a virtual host.")
@Rule(
        rule = "(has(self.user) && self.user != '') != (has(self.userReference) && self.userReference.name != '')",
        message = "give exactly one of user and userReference")
public record PermissionSpec(
        @Doc("The name of a user in the broker.") @Immutable @Nullable
        String user,

        @Doc("A User in this namespace. This resource follows its name, and is deleted with it.") @Immutable @Nullable
        LocalName userReference,

        @Doc("The virtual host that the permissions are for.") @Required @Immutable
        String vhost,

        @Doc("Regular expressions for names. One that is absent allows nothing.") @Required
        Patterns permissions,

        @Doc("Whether the permission is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public PermissionSpec {
        user = Absent.ifEmpty(user);
        userReference = LocalName.ifNamed(userReference);
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public record Patterns(
            @Doc("What the user may declare and delete.") String configure,
            @Doc("What the user may publish to.") String write,
            @Doc("What the user may consume from.") String read) {
        public Patterns {
            configure = requireNonNullElse(configure, "");
            write = requireNonNullElse(write, "");
            read = requireNonNullElse(read, "");
        }
    }
}
