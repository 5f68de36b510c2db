package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a broker's certificate says. */
public final class Certificates {
    private static final Integer DNS_NAME = 2;
    private static final Integer IP_ADDRESS = 7;

    private Certificates() {}

    /**
     * A name that the first certificate is good for. Users issue certificates for the Service, for the pods or for an
     * outside name or address; what we dial is chosen apart from it, so any of them will do.
     *
     * @param label stands in for a wildcard
     */
    public static Optional<String> validName(String pem, String label) {
        try {
            X509Certificate certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
            Optional<String> address = names(certificate, IP_ADDRESS).findFirst();
            return names(certificate, DNS_NAME)
                    .findFirst()
                    .map(name -> name.replace("*", label))
                    .or(() -> address);
        } catch (CertificateException e) {
            // The caller then uses its usual name, and the TLS handshake reports the certificate.
            return Optional.empty();
        }
    }

    /** Gives at least one. */
    static List<X509Certificate> read(String pem) throws CertificateException {
        List<X509Certificate> all =
                CertificateFactory.getInstance("X.509")
                        .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
                        .stream()
                        .map(X509Certificate.class::cast)
                        .toList();
        if (all.isEmpty()) {
            throw new CertificateException("no certificate");
        }
        return all;
    }

    /** In lower case. */
    static List<String> hostNames(X509Certificate certificate) throws CertificateException {
        return names(certificate, DNS_NAME)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Stream<String> names(X509Certificate certificate, Integer type) throws CertificateException {
        Collection<List<?>> names = requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
        return names.stream().filter(name -> type.equals(name.get(0))).map(name -> String.valueOf(name.get(1)));
    }
}
