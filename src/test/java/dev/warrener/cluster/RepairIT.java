package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Children that others delete, edit, own or keep changing. */
class RepairIT extends Simulated {
    @Test
    void aDeletedOrEditedChildIsPutBack() {
        // A release that still needs the Role.
        Mq mq = Mq.create(namespace, "image: 'rabbitmq:4.0.9'").awaitReady();
        String config = mq.userConfig();
        List<String> pods = mq.podUids();
        operator.awaitQuiet();

        namespace.delete("Service", "mq-nodes");
        namespace.delete("ServiceAccount", "mq-server");
        namespace.delete("RoleBinding", "mq-server");
        namespace.patch("Role", "mq-peer-discovery", "metadata: {labels: null}");
        namespace.patch("ConfigMap", "mq-server-conf", "data: {userDefinedConfiguration.conf: 'heartbeat = 1'}");
        // Each of these two makes a plain apply invalid for good.
        namespace.edit(
                "Service", "mq", service -> service.withObject("/spec/ports/0").put("port", 5000));
        namespace.edit(
                "StatefulSet",
                "mq-server",
                set -> set.withObject("/spec/template/spec/containers/0/readinessProbe")
                        .without("tcpSocket")
                        .withObjectProperty("exec")
                        .putArray("command")
                        .add("true"));

        Wait.untilAsserted(() -> {
            assertThat(namespace.find("Service", "mq-nodes")).isPresent();
            assertThat(namespace.find("ServiceAccount", "mq-server")).isPresent();
            assertThat(namespace.find("RoleBinding", "mq-server")).isPresent();
            assertThat(namespace.get("Role", "mq-peer-discovery").at("/metadata/labels"))
                    .hasSize(3);
            assertThat(mq.userConfig()).isEqualTo(config);
            assertThat(namespace.get("Service", "mq").at("/spec/ports").findValuesAsString("port"))
                    .containsExactly("5672", "15672", "15692");
            assertThat(mq.broker().path("readinessProbe").propertyNames())
                    .contains("tcpSocket")
                    .doesNotContain("exec");
        });
        mq.awaitReady();
        assertAtRest();
        assertThat(mq.podUids()).isEqualTo(pods);
    }

    @Test
    void credentialsAreNeverMadeAnewUnderPods() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        String cookie = namespace.secretValue("mq-erlang-cookie", ".erlang.cookie");
        String password = namespace.secretValue("mq-default-user", "password");
        assertThat(cookie).hasSize(32);
        assertThat(namespace.auditLog().beginning().writes())
                .filteredOn(write -> write.resource().equals("secrets"))
                .extracting(AuditLog.Request::verb)
                .containsExactly("create", "create");

        // Out of the cache, but not gone.
        namespace.patch("Secret", "mq-default-user", "metadata: {labels: null}");
        namespace.await(
                "Secret",
                "mq-default-user",
                "has its labels again",
                secret -> secret.at("/metadata/labels").size() == 3);
        assertThat(namespace.secretValue("mq-default-user", "password")).isEqualTo(password);

        namespace.delete("Secret", "mq-erlang-cookie");
        assertThat(mq.awaitReason("Stalled", "CredentialsMissing")).contains("mq-erlang-cookie");
        assertThat(namespace.find("Secret", "mq-erlang-cookie")).isEmpty();

        namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: mq-erlang-cookie}, stringData: {.erlang.cookie: '%s'}}"
                        .formatted(cookie));
        mq.awaitReady();
        assertThat(operator.log()
                        + mq.get()
                        + namespace.list("Event")
                        + operator.metrics().text())
                .doesNotContain(cookie, password);
    }

    @Test
    void anExistingSecretIsAdoptedWithItsValues() {
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: mq-default-user}
                stringData: {username: "ops\\n", password: "p@ss/w#rd", theirs: kept}
                """);
        Mq.create(namespace, "{}").awaitReady();

        assertThat(namespace.secretValue("mq-default-user", "username")).isEqualTo("ops\n");
        assertThat(namespace.secretValue("mq-default-user", "theirs")).isEqualTo("kept");
        assertThat(namespace.secretValue("mq-default-user", "default_user.conf"))
                .isEqualTo("default_user = ops\ndefault_pass = 'p@ss/w#rd'\n");
        assertThat(namespace.secretValue("mq-default-user", "connection_string"))
                .isEqualTo("amqp://ops:p%40ss%2Fw%23rd@mq." + namespace.name() + ".svc:5672/");
        assertThat(namespace
                        .get("Secret", "mq-default-user")
                        .at("/metadata/ownerReferences/0/name")
                        .asString())
                .isEqualTo("mq");
        assertAtRest();
    }

    @Test
    void whatBelongsToSomeoneElseIsLeftAlone() {
        JsonNode theirs = namespace.apply(Manifests.parseOne(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: mq-server-conf}, data: {a: b}}"));
        Mq mq = Mq.create(namespace, "{}");

        assertThat(mq.awaitReason("Stalled", "NameTaken")).contains("ConfigMap mq-server-conf");
        assertThat(namespace.get("ConfigMap", "mq-server-conf")).isEqualTo(theirs);
        assertThat(namespace.find("Service", "mq")).isPresent();
        assertThat(namespace.find("StatefulSet", "mq-server"))
                .as("pods would mount the stranger's files")
                .isEmpty();

        namespace.delete("ConfigMap", "mq-server-conf");
        mq.edit("delayStartSeconds: 1").awaitReady();
    }

    @Test
    @LongScenario
    void aPodThatDoesNotStopIsNamed() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        namespace.patch("Pod", "mq-server-0", "metadata: {finalizers: [test.warrener.dev/hold]}");

        namespace.delete("Pod", "mq-server-0");

        assertThat(mq.awaitReason("AllReplicasReady", "NotAllPodsReady")).contains("0/1");
        Wait.patiently("the status names it")
                .atMost(Duration.ofMinutes(4))
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> mq.get().toString().contains("PodStuckStopping"));
        namespace.patch("Pod", "mq-server-0", "metadata: {finalizers: null}");
        mq.awaitReady();
    }

    @Test
    void aFightIsSlowedDownAndNamed() {
        Mq mq = Mq.create(namespace, "service: {annotations: {lb.test/scheme: internal}}")
                .awaitReady();
        AuditLog.Mark mark = settle();

        for (int round = 0; round < 20; round++) {
            namespace
                    .client()
                    .services()
                    .withName("mq")
                    .patch(
                            new PatchContext.Builder()
                                    .withPatchType(PatchType.JSON_MERGE)
                                    .withFieldManager("meddler")
                                    .build(),
                            "{\"metadata\": {\"annotations\": {\"lb.test/scheme\": \"public-" + round + "\"}}}");
            if (round < 3) {
                namespace.await(
                        "Service",
                        "mq",
                        "is repaired",
                        service -> service.at("/metadata/annotations")
                                .path("lb.test/scheme")
                                .asString()
                                .equals("internal"));
            }
        }

        assertThat(mq.awaitReason("NoWarnings", "FieldContested")).contains("Service mq", "lb.test/scheme", "meddler");
        namespace.await(
                "Service",
                "mq",
                "is repaired after a pause",
                service -> service.at("/metadata/annotations")
                        .path("lb.test/scheme")
                        .asString()
                        .equals("internal"));
        assertThat(mark.childWrites()).hasSizeBetween(4, 5);
    }

    @Test
    void aPausedClusterIsNotTouched() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        namespace.patch(Mq.KIND, "mq", "metadata: {labels: {rabbitmq.com/pauseReconciliation: 'true'}}");
        mq.awaitReason("NoWarnings", "reconciliation paused");
        AuditLog.Mark mark = settle();

        namespace.delete("Service", "mq");
        mq.edit("replicas: 3").awaitReason("ReconcileSuccess", "Paused");
        operator.awaitQuiet();
        assertThat(mark.childWrites()).isEmpty();

        namespace.patch(Mq.KIND, "mq", "metadata: {labels: null}");
        assertThat(mq.awaitReady().podUids()).hasSize(3);
        assertThat(namespace.find("Service", "mq")).isPresent();
    }
}
