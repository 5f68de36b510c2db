package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;
import org.jspecify.annotations.Nullable;

/** {@code spec.tls.interNode}. */
public record InterNodeTls(
        @Doc("Whether the nodes talk to each other over mutual TLS. It needs `secretName` or `issuerRef`.")
        @Absent.AsZero
        boolean enabled,

        @Doc("A Secret in this namespace with `tls.crt`, `tls.key` and `ca.crt`. The certificate must name every node,"
                + " as `*.NAME-nodes.NAMESPACE` does, and be good for servers and for clients.")
        @Nullable
        String secretName,

        @Doc("Gives each pod a certificate of its own, through cert-manager's CSI driver.") @Nullable
        Issuer issuerRef) {

    static final InterNodeTls OFF = new InterNodeTls(false, null, null);

    public InterNodeTls {
        secretName = Absent.ifEmpty(secretName);
    }

    public record Issuer(
            @Doc("The issuer's name.") @Required String name,

            @Doc("`Issuer`, which is the default, `ClusterIssuer`, or the kind of an external issuer.") @Nullable
            String kind,

            @Doc("The API group of an external issuer.") @Nullable
            String group) {

        public Issuer {
            name = requireNonNullElse(name, "");
            kind = Absent.ifEmpty(kind);
            group = Absent.ifEmpty(group);
        }
    }
}
