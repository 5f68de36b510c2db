package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("A user of the broker.")
public record UserSpec(
        @Doc("Tags, such as `management`, `policymaker`, `monitoring`, `administrator` or `impersonator`.")
        List<String> tags,

        @Doc("A Secret with a `username`, and a `password` or a `passwordHash`. What is not given is generated, into"
                + " the Secret `NAME-user-credentials`.")
        @Nullable
        LocalName importCredentialsSecret,

        @Doc("Limits for the user. One that is absent is removed.")
        Limits limits,

        @Doc("Whether the user is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public UserSpec {
        tags = Absent.asEmpty(tags);
        importCredentialsSecret = LocalName.ifNamed(importCredentialsSecret);
        limits = requireNonNullElse(limits, new Limits(null, null));
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public record Limits(
            @Doc("The most connections; negative for no limit.") @Nullable
            Integer connections,

            @Doc("The most channels; negative for no limit.") @Nullable
            Integer channels) {}
}
