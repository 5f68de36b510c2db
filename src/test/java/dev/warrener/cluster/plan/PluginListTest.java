package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.BrokerException.Fault;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.validate.FindPlugins;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginListTest extends WithPlannedCluster {
    @BeforeEach
    void run() {
        cluster(1);
        settle(1);
    }

    @Test
    void aListWithAPluginThatTheBrokersLackKeepsItsLastGoodValue() {
        ask("[rabbitmq_mqtt, rabbitmq_shovle]", "rabbitmq_shovle");

        assertRefused();
        stage.storeStatus(plan);
        stage.restartOperator();
        pod(0, World.Broker.CRASHED);
        settle(1);
        assertRefused();

        stage.spec = Json.object();
        settle(1);
        assertThat(status()).doesNotContain("shovle");
    }

    @Test
    void aRefusalOutlastsAnUnrelatedEditAndHasAWayOut() {
        ask("[rabbitmq_mqtt, rabbitmq_shovle]", "rabbitmq_shovle");
        stage.storeStatus(plan);

        stage.spec.withObjectProperty("rabbitmq").put("envConfig", "A=b");
        settle(1);
        assertThat(stage.child(World.NAMES.serverConf()).toString()).contains("A=b");
        assertThat(enabled()).doesNotContain("shovle");
        assertThat(plan.status()).as("the stored refusal stands").isEmpty();

        stage.spec = Json.object();
        settle(1);
        stage.storeStatus(plan);
        stage.spec = Fixtures.yaml("rabbitmq: {additionalPlugins: [rabbitmq_shovle], envConfig: '# unchecked'}");
        settle(1);
        assertThat(enabled()).contains("rabbitmq_shovle");
    }

    @Test
    void aQuestionThatFailsHoldsTheListUntilItIsAnswered() {
        FindPlugins question = question("[rabbitmq_top]");
        stage.memory
                .brokers()
                .setResult(question.id(), Optional.of(new BrokerState.TaskFailure(Fault.OTHER, "cannot exec")));

        assertThat(settle(1)).contains(question);
        assertThat(condition("Stalled")).startsWith("True FailedCLICommand").contains("cannot exec");
        assertThat(enabled()).doesNotContain("rabbitmq_top");

        stage.storeStatus(plan);
        stage.memory.brokers().foundMissing(question.id(), List.of());
        stage.succeed(question);
        settle(1);
        assertThat(enabled()).contains("rabbitmq_top");
    }

    @Test
    void oneThatTheyHaveIsApplied() {
        ask("[rabbitmq_top]");

        assertThat(enabled()).contains("rabbitmq_top");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rabbitmq: {additionalPlugins: [rabbitmq_shovel]}",
                "rabbitmq: {additionalPlugins: [rabbitmq_shovel, mine], envConfig: PLUGINS_DIR=/mine}",
                "{rabbitmq: {additionalPlugins: [rabbitmq_shovel, mine]}, image: 'own/mq:4.2.5'}"
            })
    void nobodyIsAskedAboutABundledPluginOrOneThatTheEditBringsAlong(String spec) {
        stage.spec = Fixtures.yaml(spec);

        assertThat(settle(1)).noneMatch(FindPlugins.class::isInstance);
        assertThat(enabled()).contains("rabbitmq_shovel");
    }

    private FindPlugins question(String plugins) {
        stage.spec = Fixtures.yaml("rabbitmq: {additionalPlugins: " + plugins + "}");
        FindPlugins question = settle(1).stream()
                .filter(FindPlugins.class::isInstance)
                .map(FindPlugins.class::cast)
                .findFirst()
                .orElseThrow();
        assertThat(condition("Reconciling")).startsWith("True CheckingPlugins");
        return question;
    }

    private void ask(String plugins, String... missing) {
        FindPlugins question = question(plugins);
        stage.memory.brokers().foundMissing(question.id(), List.of(missing));
        stage.succeed(question);
        settle(1);
    }

    private void assertRefused() {
        assertThat(condition("Stalled")).startsWith("True FailedCLICommand").contains("rabbitmq_shovle");
        assertThat(enabled()).doesNotContain("shovle", "mqtt");
        assertThat(stage.child(World.NAMES.statefulSet()).toString()).doesNotContain("mqtt");
    }

    private String enabled() {
        return Json.text(stage.child(World.NAMES.pluginsConf()), "/data/enabled_plugins");
    }
}
