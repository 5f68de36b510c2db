package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Failures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The authorities that every TLS connection trusts: the JVM's, and those in PEM files mounted into the container. */
final class TrustedRoots {
    private static final Logger LOG = LoggerFactory.getLogger(TrustedRoots.class);
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----");

    private final List<Path> places;
    private final Set<Certificate> roots = new HashSet<>();

    /** @param places files, or folders of files */
    TrustedRoots(List<Path> places) {
        this.places = places;
    }

    /** Where OpenSSL and Go look, with the variables that move it. */
    static TrustedRoots ofThisProcess() {
        Map<String, String> environment = System.getenv();
        String places = environment.getOrDefault("SSL_CERT_DIR", "/etc/ssl/certs") + ":"
                + environment.getOrDefault("SSL_CERT_FILE", "");
        return new TrustedRoots(Pattern.compile(":")
                .splitAsStream(places)
                .filter(place -> !place.isEmpty())
                .map(Path::of)
                .toList());
    }

    TrustManagerFactory plus(String pem) throws GeneralSecurityException, IOException {
        if (roots.isEmpty()) {
            load();
        }
        Set<Certificate> trusted = new HashSet<>(roots);
        trusted.addAll(parse(pem));
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate : trusted) {
            store.setCertificateEntry("root-" + store.size(), certificate);
        }
        return factory(store);
    }

    private void load() throws GeneralSecurityException, IOException {
        roots.addAll(List.of(((X509TrustManager) factory(null).getTrustManagers()[0]).getAcceptedIssuers()));
        for (Path place : places.stream().filter(Files::exists).toList()) {
            try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.of(place)) {
                files.filter(Files::isRegularFile).forEach(this::loadFile);
            }
        }
    }

    private void loadFile(Path file) {
        try {
            roots.addAll(parse(new String(Files.readAllBytes(file), UTF_8)));
        } catch (IOException | CertificateException e) {
            LOG.warn("The certificates in {} are not trusted: {}", file, Failures.cause(e));
        }
    }

    private static List<Certificate> parse(String text) throws CertificateException {
        CertificateFactory x509 = CertificateFactory.getInstance("X.509");
        List<Certificate> certificates = new ArrayList<>();
        for (Matcher block = PEM.matcher(text); block.find(); ) {
            certificates.add(x509.generateCertificate(
                    new ByteArrayInputStream(block.group().getBytes(UTF_8))));
        }
        return certificates;
    }

    private static TrustManagerFactory factory(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory;
    }
}
