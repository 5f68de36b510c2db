package dev.warrener.broker;

import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import java.util.Optional;

/**
 * How to reach the management API of a RabbitmqCluster: what to trust, and which host name to verify. The caller picks
 * the address, which is a pod's or the Service's.
 *
 * @param served the certificate chain that the brokers present, as PEM; "" if it is not known
 * @param authorities the certificates of the authorities in the cluster's Secrets, as PEM, or ""
 */
public record BrokerConnector(int port, boolean tls, String pathPrefix, String served, String authorities) {
    /** The Secrets are those of {@code spec.tls.secretName} and {@code spec.tls.caSecretName}. */
    public static BrokerConnector of(
            int port, boolean tls, String pathPrefix, Optional<SecretData> tlsSecret, Optional<SecretData> caSecret) {
        String authorities = value(tlsSecret, "ca.crt") + "\n" + value(caSecret, "ca.crt");
        return new BrokerConnector(port, tls, pathPrefix, value(tlsSecret, "tls.crt"), authorities.strip());
    }

    public BrokerConnector serving(String chain) {
        return new BrokerConnector(port, tls, pathPrefix, chain, authorities);
    }

    /** The served chain is trusted too, for a certificate whose authority is in no Secret. */
    public String trustedPem() {
        return (served + "\n" + authorities).strip();
    }

    /**
     * The host name to verify is one that the served certificate is valid for.
     *
     * @param target the pod or the Service; its name fills a wildcard in the certificate
     * @param hostName applies without TLS, and if the certificate has no name
     */
    public Endpoint endpoint(
            Ref target, String address, String hostName, Credentials login, Optional<Endpoint.ClientCertificate> own) {
        String verified = tls ? Certificates.validName(served, target.name()).orElse(hostName) : hostName;
        return new Endpoint(target.namespace(), address, port, verified, pathPrefix, tls, trustedPem(), login, own);
    }

    private static String value(Optional<SecretData> secret, String key) {
        return secret.flatMap(data -> data.get(key)).orElse("");
    }
}
