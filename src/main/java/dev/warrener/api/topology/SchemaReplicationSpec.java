package dev.warrener.api.topology;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Immutable;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.Rule;
import org.jspecify.annotations.Nullable;

@Doc("The upstream that definitions are replicated from. Only the commercial broker acts on it.")
@Rule(
        rule = "!has(self.secretBackend) || !has(self.secretBackend.vault)"
                + " || (has(self.secretBackend.vault.secretPath) && has(self.endpoints))",
        message = "secretBackend.vault needs secretPath and endpoints")
public record SchemaReplicationSpec(
        @Doc("A Secret with the upstream's `username` and `password`, and optionally `endpoints`.") @Nullable
        LocalName upstreamSecret,

        @Doc("The upstream's `host:port` pairs, separated by commas. They win over the Secret's.") @Nullable
        String endpoints,

        @Doc("Another source of the credentials. It wins over `upstreamSecret`.")
        Backend secretBackend,

        @Doc("Whether the setting is deleted with this resource, or stays in the broker.") @Defaulted
        DeletionPolicy deletionPolicy,

        @Doc("The broker to declare this in.") @Required @Immutable
        ClusterReference rabbitmqClusterReference) {
    public SchemaReplicationSpec {
        upstreamSecret = LocalName.ifNamed(upstreamSecret);
        endpoints = Absent.ifEmpty(endpoints);
        secretBackend = requireNonNullElse(secretBackend, new Backend(null));
        deletionPolicy = Defaults.deletionPolicy(deletionPolicy);
    }

    public record Backend(
            @Doc("Reads the credentials from Vault.") @Nullable
            VaultSecret vault) {}

    public record VaultSecret(
            @Doc(
                    "The path of a KV version 2 secret with a `username` and a `password`. The administrator must allow it.")
            String secretPath) {
        public VaultSecret {
            secretPath = requireNonNullElse(secretPath, "");
        }
    }
}
