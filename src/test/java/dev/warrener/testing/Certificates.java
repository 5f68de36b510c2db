package dev.warrener.testing;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.databind.node.ObjectNode;

/** A throw-away certificate authority, made with openssl in a folder such as a {@code @TempDir}. */
public final class Certificates {
    private static final String PASSWORD = "test";

    private final Path folder;

    public Certificates(Path folder) {
        this.folder = folder;
        create("ca", "-addext", "keyUsage=critical,keyCertSign");
    }

    /** Writes a Secret with {@code tls.crt} and {@code tls.key}, for names such as {@code DNS:a.b,IP:10.0.0.1}. */
    public void applyServerSecret(TestNamespace namespace, String secret, String alternativeNames) {
        issue(secret, alternativeNames);
        applySecret(namespace, secret, Map.of("tls.crt", secret + ".crt", "tls.key", secret + ".key"));
    }

    /** Writes a Secret with {@code tls.crt}, {@code tls.key} and {@code ca.crt}. */
    public void applyPeerSecret(TestNamespace namespace, String secret, String alternativeNames) {
        issue(secret, alternativeNames);
        applySecret(
                namespace, secret, Map.of("tls.crt", secret + ".crt", "tls.key", secret + ".key", "ca.crt", "ca.crt"));
    }

    /** Issues a certificate with these extensions, and returns it as PEM. */
    public String pem(String name, String... extensions) {
        List<String> options = new ArrayList<>(List.of("-CA", file("ca.crt"), "-CAkey", file("ca.key")));
        Stream.of(extensions).forEach(extension -> options.addAll(List.of("-addext", extension)));
        create(name, options.toArray(String[]::new));
        return Manifests.read(folder.resolve(name + ".crt"));
    }

    public String authority() {
        return Manifests.read(folder.resolve("ca.crt"));
    }

    /** Writes a Secret with {@code ca.crt}. */
    public void applyCaSecret(TestNamespace namespace, String secret) {
        applySecret(namespace, secret, Map.of("ca.crt", "ca.crt"));
    }

    /** Trusts this authority, and presents no certificate. */
    public SSLContext anonymousClient() throws IOException, GeneralSecurityException {
        return context(new KeyManager[0]);
    }

    /** Trusts this authority, and presents a certificate from it with that common name. */
    public SSLContext client(String name) throws IOException, GeneralSecurityException {
        issue(name, "DNS:" + name);
        Commands.succeed(
                "openssl",
                "pkcs12",
                "-export",
                "-in",
                file(name + ".crt"),
                "-inkey",
                file(name + ".key"),
                "-out",
                file(name + ".p12"),
                "-passout",
                "pass:" + PASSWORD);
        KeyStore store = KeyStore.getInstance(folder.resolve(name + ".p12").toFile(), PASSWORD.toCharArray());
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        return context(keys.getKeyManagers());
    }

    private SSLContext context(KeyManager[] keys) throws IOException, GeneralSecurityException {
        var authority = new ByteArrayInputStream(Files.readAllBytes(folder.resolve("ca.crt")));
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "ca", CertificateFactory.getInstance("X.509").generateCertificate(authority));
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);

        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, trust.getTrustManagers(), null);
        return context;
    }

    private void issue(String name, String alternativeNames) {
        create(
                name,
                "-CA",
                file("ca.crt"),
                "-CAkey",
                file("ca.key"),
                "-addext",
                "basicConstraints=CA:FALSE",
                "-addext",
                "subjectAltName=" + alternativeNames);
    }

    private void create(String name, String... options) {
        List<String> command = new ArrayList<>(List.of("openssl", "req", "-x509", "-nodes", "-days", "2"));
        command.addAll(List.of("-newkey", "rsa:2048", "-subj", "/CN=" + name));
        command.addAll(List.of("-keyout", file(name + ".key"), "-out", file(name + ".crt")));
        command.addAll(List.of(options));
        Commands.succeed(command.toArray(String[]::new));
    }

    private void applySecret(TestNamespace namespace, String name, Map<String, String> filesByKey) {
        ObjectNode secret = Manifests.parseOne("{apiVersion: v1, kind: Secret, metadata: {name: %s}}".formatted(name));
        ObjectNode data = secret.putObject("stringData");
        filesByKey.forEach((key, file) -> data.put(key, Manifests.read(folder.resolve(file))));
        namespace.apply(secret);
    }

    private String file(String name) {
        return folder.resolve(name).toString();
    }
}
