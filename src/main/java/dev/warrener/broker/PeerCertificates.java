package dev.warrener.broker;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Finds what would keep nodes that share a certificate from accepting each other. The messages quote none of it. */
public final class PeerCertificates {

    private static final List<String> SERVER_AND_CLIENT = List.of("1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2");
    private static final int MOST_CERTIFICATES = 20;

    private PeerCertificates() {}

    /** Both texts are PEM. A certificate that is not valid yet passes, since clocks differ and it soon will be. */
    public static Optional<String> flaw(String chain, String authorities, List<String> hosts, Instant now) {
        try {
            List<X509Certificate> certificates = Certificates.read(chain);
            List<X509Certificate> trusted = Certificates.read(authorities);
            if (certificates.size() + trusted.size() > MOST_CERTIFICATES) {
                return Optional.of("there are more than " + MOST_CERTIFICATES
                        + " certificates. Keep those of one or two authorities");
            }
            return flawOfOwn(certificates.get(0), hosts, now).or(() -> flawOfChain(certificates, trusted));
        } catch (CertificateException e) {
            return Optional.of("tls.crt or ca.crt is not a certificate in PEM format");
        }
    }

    private static Optional<String> flawOfOwn(X509Certificate own, List<String> hosts, Instant now)
            throws CertificateException {
        Instant end = own.getNotAfter().toInstant();
        if (end.isBefore(now)) {
            return Optional.of("the certificate has expired at " + end + ". Renew it");
        }
        List<String> usages = own.getExtendedKeyUsage();
        if (usages != null && !usages.containsAll(SERVER_AND_CLIENT)) {
            return Optional.of("the certificate needs the usages server auth and client auth, since each node is both");
        }
        List<String> names = Certificates.hostNames(own);
        return hosts.stream()
                .filter(host -> !names.contains(host) && !names.contains(wildcardFor(host)))
                .findFirst()
                .map(host -> "the certificate does not name %s. Add that DNS name, or %s"
                        .formatted(host, wildcardFor(host)));
    }

    private static Optional<String> flawOfChain(List<X509Certificate> chain, List<X509Certificate> trusted) {
        for (int place = 0; place < chain.size(); place++) {
            X509Certificate certificate = chain.get(place);
            if (trusted.stream().anyMatch(authority -> isSignedBy(certificate, authority))) {
                boolean isSelfSigned = place == 0 && isSignedBy(certificate, certificate);
                return Optional.of("the certificate is self-signed, which Erlang refuses. Have an authority issue it")
                        .filter(unused -> isSelfSigned);
            }
            if (place + 1 == chain.size() || !isSignedBy(certificate, chain.get(place + 1))) {
                break;
            }
        }
        return Optional.of(
                "the certificate was not issued by an authority in ca.crt. Put its intermediates after it in tls.crt");
    }

    private static boolean isSignedBy(X509Certificate certificate, X509Certificate issuer) {
        try {
            certificate.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException other) {
            return false;
        }
    }

    private static String wildcardFor(String host) {
        return "*" + host.substring(host.indexOf('.'));
    }
}
