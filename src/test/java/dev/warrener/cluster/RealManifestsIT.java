package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Brokers that are healthy, but set up otherwise than the operator would. */
@LongScenario
class RealManifestsIT extends WithRealBrokers {
    @Test
    void aBrokerThatRefusesTheDefaultUserIsReadyAndTheCauseIsNamed() {
        operator.env("BROKER_POLL_INTERVAL", "1").restart();
        Mq mq = awaitReady(Mq.create(namespace, """
                rabbitmq:
                  additionalPlugins: [rabbitmq_auth_backend_oauth2, rabbitmq_auth_backend_cache, rabbitmq_auth_backend_ldap]
                  additionalConfig: |
                    auth_backends.1 = rabbit_auth_backend_oauth2
                    auth_oauth2.resource_server_id = mq
                    auth_oauth2.issuer = https://127.0.0.1:8443/realms/lab
                    auth_cache.cached_backend = ldap
                    auth_ldap.servers.1 = 127.0.0.1
                """));
        assertThat(mq.awaitReason("NoWarnings", "LockedOut")).contains("only with rabbit_auth_backend_oauth2");
        assertThat(is(mq, "ReconcileSuccess") && is(mq, "BrokersHealthy")).isTrue();
        String user = "<<\"" + brokers.username() + "\">>";

        assertCause(
                "application:set_env(rabbit, auth_backends, [rabbit_auth_backend_cache])",
                "only with rabbit_auth_backend_ldap");
        eval(0, "application:set_env(rabbit, auth_backends, [rabbit_auth_backend_internal]).");
        assertCause("application:set_env(rabbit, loopback_users, [" + user + "])", "loopback_users");
        eval(0, "application:set_env(rabbit, loopback_users, []).");
        assertCause("application:set_env(rabbitmq_management, disable_basic_auth, true)", "disable_basic_auth");
        eval(0, "application:set_env(rabbitmq_management, disable_basic_auth, false).");
        assertCause("rabbit_auth_backend_internal:set_tags(" + user + ", [management], <<>>)", "tag administrator");
        assertCause("rabbit_auth_backend_internal:change_password(" + user + ", <<\"x\">>, <<>>)", "another password");
        assertCause("rabbit_auth_backend_internal:delete_user(" + user + ", <<>>)", "no user of that name");

        namespace.patch("Secret", "mq-default-user", "stringData: {password: the-way-out}");
        namespace.awaitCondition("mq", "NoWarnings", "True");
        assertThat(is(awaitReady(mq), "NoWarnings")).isTrue();
        assertThat(brokers.management("whoami").path("name").asString()).isEqualTo(brokers.username());
    }

    @Test
    void aFailingProbeIsNamedAndAMovedPortIsFoundAndAMisspeltPluginKeepsNoPodFromBooting() {
        ObjectNode spec = Manifests.parseOne(
                Mq.podOverride(
                        "containers: [{name: rabbitmq, startupProbe: {httpGet: {path: /gone, port: 15672}, failureThreshold: 99}}]"));
        spec.putObject("rabbitmq").put("additionalConfig", "listeners.tcp.default = 5673");
        Mq mq = Mq.create(namespace, spec.toString());
        assertThat(mq.awaitReason("Ready", "ProbeFailing")).contains("mq-server-0", "startup probe", "/gone");

        awaitReady(mq.edit("override: null"));
        awaitReady(mq.edit("rabbitmq: {additionalPlugins: [rabbitmq_top]}"));
        mq.edit("rabbitmq: {additionalPlugins: [rabbitmq_mqtt, rabbitmq_tpo]}")
                .awaitRefusal("spec.rabbitmq.additionalPlugins");
        operator.stop();
        deletePod(0);
        operator.start();

        await(
                "the pod is back",
                () -> namespace
                                .get("StatefulSet", "mq-server")
                                .at("/status/readyReplicas")
                                .asInt(0)
                        == 1);
        assertThat(eval(0, "rabbit_plugins:active().")).contains("rabbitmq_top").doesNotContain("rabbitmq_mqtt");
        assertThat(mq.refusedFields()).containsExactly("spec.rabbitmq.additionalPlugins");
    }

    private void assertCause(String change, String cause) {
        eval(0, change + ".");
        JsonNode cluster = namespace.await(
                Mq.KIND,
                "mq",
                "blames " + cause,
                found -> TestNamespace.condition(found, "NoWarnings")
                        .path("message")
                        .asString("")
                        .contains(cause));
        assertThat(TestNamespace.condition(cluster, "Ready").path("status").asString())
                .isEqualTo("True");
    }
}
