package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Atomic;
import dev.warrener.api.Schema.Doc;
import org.jspecify.annotations.Nullable;

/** {@code spec.secretBackend}. */
public record SecretBackend(
        @Doc("Reads secrets from HashiCorp Vault, whose agent injector must be installed.")
        Vault vault,

        @Doc("Takes the default user from a Secret of yours.") @Atomic
        ExternalSecret externalSecret) {

    static final SecretBackend NONE = new SecretBackend(Vault.NONE, ExternalSecret.NONE);

    public SecretBackend {
        vault = requireNonNullElse(vault, Vault.NONE);
        externalSecret = requireNonNullElse(externalSecret, ExternalSecret.NONE);
    }

    public record ExternalSecret(
            @Doc("A Secret in this namespace with the keys `default_user.conf`, `username` and `password`. No"
                    + " default-user Secret is then generated.")
            @Nullable
            String name) {

        static final ExternalSecret NONE = new ExternalSecret(null);

        public ExternalSecret {
            name = Absent.ifEmpty(name);
        }
    }
}
