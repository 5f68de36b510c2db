package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.ShapedLike;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import org.jspecify.annotations.Nullable;

/** {@code spec.secretBackend}. */
public record SecretBackend(
        @Doc("Reads secrets from HashiCorp Vault, whose agent injector must be installed.")
        Vault vault,

        @Doc("Takes the default user from a Secret in this namespace with the keys `default_user.conf`,"
                + " `username` and `password`. No default-user Secret is then generated.")
        @ShapedLike(LocalObjectReference.class)
        ExternalSecret externalSecret) {

    static final SecretBackend NONE = new SecretBackend(Vault.NONE, ExternalSecret.NONE);

    public SecretBackend {
        vault = requireNonNullElse(vault, Vault.NONE);
        externalSecret = requireNonNullElse(externalSecret, ExternalSecret.NONE);
    }

    public record ExternalSecret(@Nullable String name) {

        static final ExternalSecret NONE = new ExternalSecret(null);

        public ExternalSecret {
            name = Absent.ifEmpty(name);
        }
    }
}
