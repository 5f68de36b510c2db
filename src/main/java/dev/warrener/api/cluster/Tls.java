package dev.warrener.api.cluster;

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
        boolean disableNonTLSListeners) {

    static final Tls OFF = new Tls(null, null, false);

    public Tls {
        secretName = Absent.ifEmpty(secretName);
        caSecretName = Absent.ifEmpty(caSecretName);
    }
}
