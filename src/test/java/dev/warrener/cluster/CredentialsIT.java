package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ConnectionFactory;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Certificates;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Passwords and certificates that change under a running broker. */
@EndToEnd
class CredentialsIT {
    @Test
    void aNewPasswordReachesTheBrokerWithNoRestart(TestNamespace namespace) throws IOException {
        OperatorProcess operator = namespace.startOperator();
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        Brokers brokers = namespace.brokers("mq");
        List<String> pods = mq.podUids();
        ConnectionFactory withOldPassword = brokers.connectionFactory();

        namespace.patch("Secret", "mq-default-user", "stringData: {password: 'fresh\"#$x; zoe'}");
        awaitLogin(brokers);
        assertThatThrownBy(withOldPassword::newConnection).isInstanceOf(AuthenticationFailureException.class);
        assertThat(namespace.secretValue("mq-default-user", "default_user.conf"))
                .contains("default_pass = 'fresh\"#$x; zoe'");
        assertThat(namespace.secretValue("mq-default-user", "connection_string"))
                .contains(":fresh%22%23%24x%3B%20zoe@");

        operator.stop();
        namespace.patch("Secret", "mq-default-user", "stringData: {username: renamed, password: fresher}");
        operator.start();
        awaitLogin(brokers);
        namespace.apply(
                "{apiVersion: rabbitmq.com/v1beta1, kind: Vhost, metadata: {name: desk}, spec: {name: desk, rabbitmqClusterReference: {name: mq}}}");
        namespace.awaitCondition("Vhost", "desk", "Ready", "True");

        mq.awaitReady();
        namespace.awaitCondition("mq", "BrokersHealthy", "True");
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(operator.log() + mq.get() + namespace.list("Event")).doesNotContain("fresh");
    }

    @Test
    @LongScenario
    void aLockOutByImportedDefinitionsIsNamedAndChecksGoOnThroughExec(TestNamespace namespace) throws IOException {
        namespace.apply("""
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: definitions}
                data: {start.json: '{"vhosts": [{"name": "/"}, {"name": "catalog"}], "users": [], "permissions": []}'}
                ---
                apiVersion: rabbitmq.com/v1beta1
                kind: Queue
                metadata: {name: prices}
                spec: {name: prices, type: quorum, durable: true, vhost: catalog, rabbitmqClusterReference: {name: mq}}
                """);
        ObjectNode spec = Manifests.parseOne(Mq.podOverride("""
                containers: [{name: rabbitmq, volumeMounts: [{name: definitions, mountPath: /etc/primer}]}]
                volumes: [{name: definitions, configMap: {name: definitions}}]
                """));
        spec.putObject("rabbitmq")
                .put(
                        "additionalConfig",
                        "definitions.import_backend = local_filesystem\ndefinitions.local.path = /etc/primer/start.json");
        namespace.startOperator();
        Mq mq = Mq.create(namespace, spec.toString());

        assertThat(mq.awaitReady().awaitReason("NoWarnings", "LockedOut")).contains("definitions imported");
        assertThat(mq.get().at("/status/version").asString()).isEqualTo("4.2.5");
        namespace.await(
                "Queue",
                "prices",
                "blames the import",
                queue -> queue.path("status").toString().contains("definitions"));

        namespace.patch("Secret", "mq-default-user", "stringData: {password: the-way-out}");
        namespace.awaitCondition("mq", "NoWarnings", "True");
        namespace.awaitCondition("Queue", "prices", "Ready", "True");
    }

    @Test
    @LongScenario
    void withTheManagementPortOutOfReachChecksGoThroughExec(TestNamespace namespace) {
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "rabbitmq: {additionalConfig: management.tcp.ip = 127.0.0.1}")
                .awaitReady();

        assertThat(mq.awaitReason("NoWarnings", "ManagementUnreachable")).contains("exec", "15672");
        assertThat(mq.get().at("/status/quorumStatus").asString()).isEqualTo("ok");
    }

    @Test
    @LongScenario
    void aRenewedCertificateIsServedWithNoRestart(TestNamespace namespace, @TempDir Path folder) {
        Certificates authority = new Certificates(folder);
        authority.applyServerSecret(namespace, "server", "DNS:first.test");
        namespace.startOperator();
        Mq mq = Mq.create(namespace, "tls: {secretName: server}").awaitReady();
        List<String> pods = mq.podUids();
        Callable<String> served = () -> {
            try (var socket = (SSLSocket) authority
                    .anonymousClient()
                    .getSocketFactory()
                    .createSocket(namespace.brokers("mq").address(), 5671)) {
                return ((X509Certificate) socket.getSession().getPeerCertificates()[0])
                        .getSubjectAlternativeNames()
                        .toString();
            }
        };
        Wait.patiently("the first is served").ignoreExceptions().until(served, names -> names.contains("first.test"));

        authority.applyServerSecret(namespace, "server", "DNS:second.test");

        Wait.patiently("the second is served")
                .pollInterval(Duration.ofSeconds(5))
                .atMost(Duration.ofMinutes(6))
                .until(served, names -> names.contains("second.test"));
        assertThat(mq.podUids()).isEqualTo(pods);
    }

    private static void awaitLogin(Brokers brokers) throws IOException {
        Wait.patiently("the Secret logs in")
                .ignoreExceptions()
                .until(brokers.connectionFactory()::newConnection, Objects::nonNull)
                .close();
    }
}
