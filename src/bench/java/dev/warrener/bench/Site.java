package dev.warrener.bench;

import com.google.errorprone.annotations.FormatMethod;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestCluster;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/** A new lab with the CRDs, one namespace and an operator that has yet to be started. */
record Site(Path folder, Http api, Audit audit, Subject operator) {
    static final String NAMESPACE = "bench";

    /** Where a pod finds its credentials. The folder is the lab's own. */
    private static final Path POD_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    static Site prepare(Path folder, String name, List<String> commands) {
        Config admin = TestCluster.admin().getConfiguration();
        Buffer authority = Buffer.buffer(Base64.getDecoder().decode(admin.getCaCertData()));
        Http api = new Http(
                admin.getMasterUrl().replaceFirst("/$", ""),
                "Bearer " + admin.getAutoOAuthToken(),
                new HttpClientOptions().setTrustOptions(new PemTrustOptions().addCertValue(authority)));

        api.post("/api/v1/namespaces", json("metadata: {name: %s}", NAMESPACE));
        api.post(path("v1", "serviceaccounts"), json("metadata: {name: operator}"));
        api.post("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", json("""
                metadata: {name: bench}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, name: operator, namespace: %s}]
                """, NAMESPACE));
        String token = api.post(path("v1", "serviceaccounts/operator/token"), json("spec: {expirationSeconds: 86400}"))
                .json()
                .at("/status/token")
                .asString();
        write(POD_ACCOUNT.resolve("token"), token);
        write(POD_ACCOUNT.resolve("ca.crt"), authority.toString());
        write(POD_ACCOUNT.resolve("namespace"), NAMESPACE);

        Audit audit = new Audit(
                Path.of(System.getenv("WARRENER_AUDIT_LOG")), "system:serviceaccount:" + NAMESPACE + ":operator");
        URI server = URI.create(admin.getMasterUrl());
        return new Site(folder, api, audit, new Subject(commands, server, folder.resolve(name + ".log"), api));
    }

    static String path(String apiVersion, String resource) {
        return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion + "/namespaces/" + NAMESPACE + "/"
                + resource;
    }

    static String custom(String resource) {
        return path("rabbitmq.com/v1beta1", resource);
    }

    /** Too slow for the inner loop of a timed run: there, fill in the result. */
    @FormatMethod
    static String json(String yaml, Object... values) {
        return Manifests.parseOne(yaml.formatted(values)).toString();
    }

    static void write(Path file, String text, OpenOption... options) {
        try {
            Files.writeString(file, text, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Process launch(ProcessBuilder process, Path log) {
        try {
            return process.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the operator has written nothing for some seconds, and has no reconcile queued or running. */
    void awaitCalm() {
        Instant start = Instant.now();
        Duration silence = Duration.ofSeconds(5);
        Load.until("the operator is calm", Duration.ofSeconds(1), () -> {
            Instant since = Instant.now().minus(silence);
            return since.isAfter(start) && audit.writesSince(since).isEmpty() && operator.backlog() == 0;
        });
    }
}
