package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Brokers;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@OnApiServer
class SettingsIT {
    static final String CLUSTER =
            "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {image: 'own:4.2.5'}}";

    @Test
    void onlyTheListedNamespacesAreServed(TestNamespace namespace) {
        try (TestNamespace second = TestNamespace.create("second");
                TestNamespace unlisted = TestNamespace.create("unlisted")) {
            List.of(unlisted, second, namespace).forEach(each -> each.apply(CLUSTER));
            OperatorProcess operator = namespace.operator().alsoWatching(second).alsoWatching(unlisted);

            operator.env("OPERATOR_SCOPE_NAMESPACE", " %s, %s,\n".formatted(namespace.name(), second.name()))
                    .start();

            assertThat(podSpec(namespace).at("/containers/0/image").asString()).isEqualTo("own:4.2.5");
            second.awaitObserved("mq");
            operator.awaitQuiet();
            assertThat(unlisted.get("RabbitmqCluster", "mq").has("status")).isFalse();
        }
    }

    @Test
    void theAdministratorsImageAndPullSecretsReachThePods(TestNamespace namespace) {
        namespace
                .operator()
                .env("CONTROL_RABBITMQ_IMAGE", "true\n")
                .env("DEFAULT_IMAGE_PULL_SECRETS", "one, two,")
                .start();
        namespace.apply(CLUSTER);

        JsonNode pod = podSpec(namespace);
        assertThat(pod.findValuesAsString("image")).containsOnly(Brokers.IMAGE);
        assertThat(pod.path("imagePullSecrets").findValuesAsString("name")).containsExactly("one", "two");
        assertThat(namespace.get("RabbitmqCluster", "mq").at("/spec/image").asString())
                .isEqualTo("own:4.2.5");
    }

    @Test
    void jsonLogsAreJsonAndHoldNoSecretAndNoBlockedLoop(TestNamespace namespace) {
        OperatorProcess operator = namespace
                .operator()
                .env("LOG_FORMAT", "json")
                .env("LOG_LEVEL", "debug")
                .env("ENABLE_WEBHOOKS", "false")
                .start();
        namespace.apply(CLUSTER);
        namespace.awaitObserved("mq");
        operator.awaitQuiet();
        assertThat(operator.stop()).isZero();

        List<JsonNode> lines =
                operator.log().lines().map(JsonMapper.shared()::readTree).toList();
        assertThat(lines).extracting(line -> line.path("level").asString()).containsOnly("DEBUG", "INFO", "WARN");
        assertThat(lines)
                .filteredOn(line -> line.path("level").asString().equals("WARN"))
                .extracting(line -> line.path("formattedMessage").asString())
                .containsExactly("These settings have no effect: --enable-webhooks");
        assertThat(operator.log())
                .doesNotContain(
                        namespace.secretValue("mq-default-user", "password"),
                        namespace
                                .get("Secret", "mq-default-user")
                                .at("/data/password")
                                .asString(),
                        namespace.secretValue("mq-erlang-cookie", ".erlang.cookie"));
    }

    private static JsonNode podSpec(TestNamespace namespace) {
        return namespace.await("StatefulSet", "mq-server").at("/spec/template/spec");
    }
}
