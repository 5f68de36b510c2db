package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import org.jspecify.annotations.Nullable;

/** {@code spec.tls}. */
public record Tls(
        @Doc("A Secret in this namespace with the keys `tls.crt` and `tls.key`. Setting it turns TLS on.") @Nullable
        String secretName,

        @Doc("A Secret in this namespace with the key `ca.crt`, against which client certificates are verified. It"
                + " may be the same Secret as `secretName`.")
        @Nullable
        String caSecretName,

        @Doc("Close the plain-text ports. Refused unless TLS is on, through `secretName` or Vault.") @Absent.AsZero
        boolean disableNonTLSListeners,

        @Doc("TLS between the nodes. Changing it stops all nodes at once, and so waits for approval.")
        InterNodeTls interNode) {

    static final Tls OFF = new Tls(null, null, false);

    public Tls {
        secretName = Absent.ifEmpty(secretName);
        caSecretName = Absent.ifEmpty(caSecretName);
        interNode = requireNonNullElse(interNode, InterNodeTls.OFF);
    }

    /** With no TLS between the nodes. */
    public Tls(@Nullable String secretName, @Nullable String caSecretName, boolean disableNonTLSListeners) {
        this(secretName, caSecretName, disableNonTLSListeners, InterNodeTls.OFF);
    }
}
