package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What takes a real broker to show, but only one. */
@EndToEnd
class OneBrokerIT {
    /** As people type it: a byte-order mark, CRLF, tabs, repeats, and no final line end. */
    private static final String CONFIG =
            "\uFEFF# tuning\r\n\tchannel_max\t=\t100\r\n\r\n; old style\r\nchannel_max=200 # the last counts\r\n"
                    + "log.console.level = \"warning\" ; as in INI\r\ndefault_user = \"ops\"\r\ndefault_pass = 'p#s;w=\"d\" `id` $x'\r\ncluster_name = zoë;a=b \"q\"";

    @Test
    void configurationAndPluginsReachTheBroker(TestNamespace namespace) throws IOException {
        namespace.startOperator();
        ObjectNode spec = Manifests.parseOne(Mq.podOverride("""
                containers:
                  - name: rabbitmq
                    env:
                      - {name: A_NODE_TAG, value: $(MY_POD_NAME)-on-$(Z_HOST_NODE)-$$(KEPT)}
                      - {name: Z_HOST_NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
                      - {name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS, value: '-rabbitmq_management path_prefix "/ui"'}
                """));
        spec.putObject("rabbitmq")
                .put("additionalConfig", CONFIG)
                .put("envConfig", "# note\r\nRABBITMQ_IO_THREAD_POOL_SIZE=8\r\n")
                .put("advancedConfig", "\uFEFF% note\r\n[{rabbit, [{heartbeat, 77}]}].");
        Mq mq = Mq.create(namespace, spec.toString()).awaitReady();
        Brokers brokers = namespace.brokers("mq");

        assertThat(TestNamespace.condition(mq.get(), "NoWarnings")
                        .path("message")
                        .asString())
                .contains("cluster_name")
                .doesNotContain("exec");
        assertThat(brokers.username()).isEqualTo("ops");
        assertThat(brokers.password()).isEqualTo("p#s;w=\"d\" `id` $x");
        try (Connection connection = brokers.connect()) {
            assertThat(connection.getChannelMax()).isEqualTo(200);
        }
        assertThat(brokers.exec(0, "rabbitmqctl", "eval", "application:get_env(rabbit, heartbeat)."))
                .contains("77");
        assertThat(brokers.exec(0, "cat", "/var/lib/rabbitmq/.rabbitmqadmin.conf"))
                .contains("password = " + brokers.password() + "\n");
        assertThat(brokers.exec(0, "printenv", "A_NODE_TAG")).matches("mq-server-0-on-[\\w.-]+-\\$\\(KEPT\\)\n");
        assertThat(brokers.exec(
                        0, "rabbitmqctl", "eval", "lists:member($;, application:get_env(rabbit, cluster_name, []))."))
                .contains("true");

        List<String> pods = mq.podUids();
        mq.edit("rabbitmq: {additionalPlugins: [rabbitmq_shovel]}").awaitReady();
        assertThat(brokers.exec(0, "rabbitmqctl", "eval", "rabbit_plugins:active()."))
                .contains("rabbitmq_shovel");
        mq.edit("rabbitmq: {additionalPlugins: [rabbitmq_shovle]}");
        assertThat(mq.awaitRefusal("spec.rabbitmq.additionalPlugins")
                        .get("message")
                        .asString())
                .contains("rabbitmq_shovle");
        assertThat(namespace.get("ConfigMap", "mq-plugins-conf").path("data").toString())
                .contains("rabbitmq_shovel")
                .doesNotContain("rabbitmq_shovle");
        mq.edit("rabbitmq: {additionalPlugins: null}").awaitReady();
        assertThat(brokers.exec(0, "rabbitmqctl", "eval", "rabbit_plugins:active()."))
                .doesNotContain("rabbitmq_shovel");
        assertThat(mq.podUids()).isEqualTo(pods);

        AuditLog.Mark mark = namespace.auditLog().mark();
        ObjectNode edit = Manifests.parseOne("persistence: {storage: 1Gi}");
        edit.putObject("rabbitmq").put("additionalConfig", CONFIG.replace("200", "300"));
        mq.edit(edit.toString()).awaitRefusal("spec.persistence.storage");
        Wait.until(
                "the pod is replaced",
                () -> mq.podUids().size() == 1 && !mq.podUids().equals(pods));
        mq.edit("persistence: {storage: 12Gi}").awaitReady();
        try (Connection connection = brokers.connect()) {
            assertThat(connection.getChannelMax()).isEqualTo(300);
        }
        assertThat(mq.statefulSet()
                        .at("/spec/volumeClaimTemplates/0/spec/resources/requests/storage")
                        .asString())
                .isEqualTo("12Gi");
        assertThat(Mq.restarts(mark)).containsExactly("mq-server-0");
    }

    @Test
    @LongScenario
    void retainedClaimsOpenInANewClusterOfThatName(TestNamespace namespace) throws Exception {
        String spec = """
                override:
                  statefulSet:
                    spec:
                      persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
                      volumeClaimTemplates:
                        - {metadata: {name: persistence}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}
                """;
        namespace.startOperator();
        Mq.create(namespace, spec).awaitReady();
        Brokers brokers = namespace.brokers("mq");
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("keepsake", true, false, false, Map.of("x-queue-type", "quorum"));
            channel.confirmSelect();
            for (int message = 0; message < 10; message++) {
                channel.basicPublish("", "keepsake", null, new byte[1]);
            }
            channel.waitForConfirmsOrDie(30_000);
        }

        namespace.delete(Mq.KIND, "mq");
        namespace.awaitGone("Pod", "mq-server-0");
        assertThat(namespace
                        .get("PersistentVolumeClaim", "persistence-mq-server-0")
                        .at("/metadata/ownerReferences"))
                .isEmpty();
        Mq.create(namespace, spec).awaitReady();

        try (Connection connection = brokers.connect()) {
            assertThat(connection.createChannel().messageCount("keepsake")).isEqualTo(10);
        }
    }

    @Test
    @LongScenario
    void anExternalUserAPathPrefixAndFeatureFlags(TestNamespace namespace) {
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: admin}
                stringData: {default_user.conf: "default_user = outsider\\ndefault_pass = s3cret\\n"}
                """);
        namespace
                .operator()
                .env("DEPRECATED_FEATURES_CHECK_INTERVAL", "2")
                .env("BROKER_POLL_INTERVAL", "2")
                .start();
        Mq mq = Mq.create(namespace, """
                secretBackend: {externalSecret: {name: admin}}
                rabbitmq:
                  additionalConfig: management.path_prefix = /admin/
                  envConfig: RABBITMQ_FEATURE_FLAGS=rabbitmq_4.0.0
                """).awaitReady();
        Brokers brokers = namespace.brokers("mq");
        assertThat(namespace.find("Secret", "mq-default-user")).isEmpty();
        assertThat(mq.get().at("/status/binding/name").asString()).isEqualTo("admin");
        assertThat(mq.get().at("/status/defaultUser/secretReference/name").asString())
                .isEqualTo("admin");

        brokers.exec(
                0,
                "rabbitmqctl",
                "eval",
                "rabbit_amqqueue:declare(rabbit_misc:r(<<\"/\">>, queue, <<\"transient\">>), false, false, [], none, <<\"test\">>).");
        namespace.await(
                Mq.KIND,
                "mq",
                "lists the deprecated feature",
                cluster ->
                        cluster.at("/status/deprecatedFeaturesUsed").toString().contains("transient_nonexcl_queues"));

        namespace.patch(
                "Secret",
                "admin",
                "stringData: {default_user.conf: \"default_user = outsider\\ndefault_pass = rotated\\n\"}");
        Wait.patiently("the new password logs in")
                .ignoreExceptionsInstanceOf(AssertionError.class)
                .until(() -> brokers.exec(0, "rabbitmqctl", "authenticate_user", "outsider", "rotated")
                        .contains("Success"));

        String[] flagIsOn = {"rabbitmqctl", "eval", "rabbit_feature_flags:is_enabled('rabbitmq_4.1.0')."};
        assertThat(brokers.exec(0, flagIsOn))
                .as("nothing irreversible is switched on unasked")
                .contains("false");
        mq.edit("autoEnableAllFeatureFlags: true").awaitReady();
        assertThat(brokers.exec(0, flagIsOn)).contains("true");
    }
}
