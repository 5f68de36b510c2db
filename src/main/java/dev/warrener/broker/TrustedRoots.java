package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Failures;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.file.FileSystem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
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
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The authorities that every TLS connection trusts: the JVM's, and those in PEM files mounted into the container. */
final class TrustedRoots {
    private static final Logger LOG = LoggerFactory.getLogger(TrustedRoots.class);
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----");

    private final Set<Certificate> mounted = new HashSet<>();
    private final Completable loaded;

    /** Looks where OpenSSL and Go do, with the variables that move that. */
    TrustedRoots(FileSystem files, Scheduler loop) {
        Map<String, String> environment = System.getenv();
        String places = environment.getOrDefault("SSL_CERT_DIR", "/etc/ssl/certs") + ":"
                + environment.getOrDefault("SSL_CERT_FILE", "");
        loaded = Flowable.fromArray(places.split(":", -1))
                .filter(place -> !place.isEmpty())
                // A place that cannot be listed is taken to be a file.
                .concatMapSingle(
                        place -> Single.fromCompletionStage(files.readDir(place).toCompletionStage())
                                .onErrorReturnItem(List.of(place)))
                .<String>flatMapIterable(paths -> paths)
                // A failure to read means a folder within or a place that does not exist, and both are normal.
                .concatMapCompletable(
                        path -> Maybe.fromCompletionStage(files.readFile(path).toCompletionStage())
                                .onErrorComplete()
                                .observeOn(loop)
                                .doOnSuccess(text -> take(path, text.toString()))
                                .ignoreElement())
                .observeOn(loop)
                .cache();
    }

    /** Reads the files, the first time that it is asked. */
    Completable loaded() {
        return loaded;
    }

    TrustManagerFactory plus(String pem) throws GeneralSecurityException, IOException {
        Set<Certificate> trusted = new HashSet<>(mounted);
        trusted.addAll(List.of(((X509TrustManager) factory(null).getTrustManagers()[0]).getAcceptedIssuers()));
        trusted.addAll(parse(pem));
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate : trusted) {
            store.setCertificateEntry("root-" + store.size(), certificate);
        }
        return factory(store);
    }

    private void take(String path, String text) {
        try {
            mounted.addAll(parse(text));
        } catch (CertificateException e) {
            LOG.warn("The certificates in {} are not trusted: {}", path, Failures.cause(e));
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
