package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.secretBackend.vault}. */
public record Vault(
        @Doc("The Vault role that the pods log in with.") @Nullable
        String role,

        @Doc("Annotations for the pods that tune the Vault agent. They win over those that the operator sets.")
        Map<String, String> annotations,

        @Doc("The path of a KV version 2 secret with the default user's `username` and `password`. No default-user"
                + " Secret is then generated.")
        @Nullable
        String defaultUserPath,

        @Doc("The image of the sidecar that passes a changed password on to RabbitMQ. When absent, the operator's"
                + " default; when empty, there is no sidecar.")
        @Nullable
        String defaultUserUpdaterImage,

        @Doc("Has Vault's PKI engine issue each node's certificate.")
        Pki tls) {

    static final Vault NONE = new Vault(null, Map.of(), null, null, Pki.NONE);

    public Vault {
        role = Absent.ifEmpty(role);
        annotations = Absent.asEmpty(annotations);
        defaultUserPath = Absent.ifEmpty(defaultUserPath);
        tls = requireNonNullElse(tls, Pki.NONE);
    }

    public record Pki(
            @Doc("The path that issues certificates, such as `pki/issue/rabbitmq`. Setting it turns TLS on.") @Nullable
            String pkiIssuerPath,

            @Doc("The path of the CA certificate to trust; when absent, the issuing CA is trusted.") @Nullable
            String pkiRootPath,

            @Doc("The certificate's common name; when absent, `NAME.NAMESPACE.svc`.") @Nullable
            String commonName,

            @Doc("DNS names for the certificate besides those of the nodes, separated by commas.") @Nullable
            String altNames,

            @Doc("IP addresses for the certificate, separated by commas.") @Nullable
            String ipSans) {

        static final Pki NONE = new Pki(null, null, null, null, null);

        public Pki {
            pkiIssuerPath = Absent.ifEmpty(pkiIssuerPath);
            pkiRootPath = Absent.ifEmpty(pkiRootPath);
            commonName = Absent.ifEmpty(commonName);
            altNames = Absent.ifEmpty(altNames);
            ipSans = Absent.ifEmpty(ipSans);
        }
    }
}
