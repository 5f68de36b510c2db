package dev.warrener.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A webhook sends every StatefulSet's first image to a mirror. */
@OnApiServer
class MutatingWebhookIT {
    private static final String IMAGE = "/spec/template/spec/containers/0/image";
    private static final String MIRRORED = "mirror/rabbitmq:4.2.5-management";

    private final Vertx vertx = Vertx.vertx();

    @BeforeEach
    void installWebhook(TestNamespace namespace, @TempDir Path folder) {
        Path certificate = folder.resolve("tls.crt");
        Path key = folder.resolve("tls.key");
        Commands.succeed(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=webhook",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                certificate.toString(),
                "-keyout",
                key.toString());
        var pem = new PemKeyCertOptions().setCertPath(certificate.toString()).setKeyPath(key.toString());
        int port = vertx.createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(pem))
                .requestHandler(request -> request.bodyHandler(review -> request.response()
                        .putHeader("Content-Type", "application/json")
                        .end(answer(review))))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        namespace.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: mirror.warrener.test
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    rules: [{apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}]
                    clientConfig: {url: "https://127.0.0.1:%2$d", caBundle: "%3$s"}
                """.formatted(namespace.name(), port, base64(Manifests.read(certificate))));
        ObjectNode probe = Manifests.parseOne("""
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: probe}
                spec:
                  replicas: 0
                  selector: {matchLabels: {app: probe}}
                  template: {metadata: {labels: {app: probe}}, spec: {containers: [{name: none, image: none}]}}
                """);
        Wait.until(
                "the webhook is in force",
                () -> Json.text(namespace.apply(probe), IMAGE).equals(MIRRORED));
    }

    @AfterEach
    void removeWebhook(TestNamespace namespace) {
        namespace.delete("MutatingWebhookConfiguration", namespace.name());
        vertx.close().await();
    }

    @Test
    void anAlteredFieldIsNamedAndNotFoughtOver(TestNamespace namespace) {
        namespace.kubelet();
        OperatorProcess operator = namespace.startOperator();
        namespace.apply("{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {}}");
        namespace.awaitCondition("mq", "AllReplicasReady", "True");
        operator.awaitQuiet();

        JsonNode warning = namespace.awaitCondition("mq", "NoWarnings", "False");
        assertThat(warning.path("reason").asString()).isEqualTo("FieldAltered");
        assertThat(warning.path("message").asString()).contains("StatefulSet mq-server", "containers[rabbitmq].image");

        AuditLog.Mark mark = namespace.auditLog().mark();
        for (int edit = 0; edit < 3; edit++) {
            namespace.patch("RabbitmqCluster", "mq", "spec: {service: {annotations: {edit: '%d'}}}".formatted(edit));
            namespace.awaitObserved("mq");
        }
        assertThat(mark.childWrites()).extracting(AuditLog.Request::resource).containsOnly("services");

        // Only memory says that the server alters the field, so a new process has to find out once.
        mark = namespace.auditLog().mark();
        operator.restart().awaitQuiet();
        assertThat(mark.childWrites()).filteredOn(write -> !write.dryRun()).hasSizeLessThanOrEqualTo(1);
    }

    private static Buffer answer(Buffer request) {
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        String patch = "[{\"op\": \"replace\", \"path\": \"%s\", \"value\": \"%s\"}]".formatted(IMAGE, MIRRORED);
        review.putObject("response")
                .put("uid", Json.text(Json.parse(request.getBytes()), "/request/uid"))
                .put("allowed", true)
                .put("patchType", "JSONPatch")
                .put("patch", base64(patch));
        return Buffer.buffer(Json.bytes(review));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
