package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.render.Names;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** For tests that take real brokers through several restarts. */
@EndToEnd
abstract class WithRealBrokers {
    static final Duration SEVERAL_RESTARTS = Duration.ofMinutes(8);

    TestNamespace namespace;
    OperatorProcess operator;
    Brokers brokers;

    @BeforeEach
    void start(TestNamespace given) {
        namespace = given;
        operator = namespace.startOperator();
        brokers = namespace.brokers("mq");
    }

    Mq create(int replicas, String version) {
        return awaitReady(
                Mq.create(namespace, "{replicas: %d, image: 'rabbitmq:%s-management'}".formatted(replicas, version)));
    }

    /** Returns when the pod has gone. */
    void loseVolume(int ordinal) {
        namespace.delete("PersistentVolumeClaim", "persistence-mq-server-" + ordinal);
        deletePod(ordinal);
    }

    void deletePod(int ordinal) {
        String pod = "mq-server-" + ordinal;
        String uid = namespace.get("Pod", pod).at("/metadata/uid").asString();
        namespace.delete("Pod", pod);
        await(pod + " has gone", () -> !new Mq(namespace).podUids().contains(uid));
    }

    void awaitStatus(String text) {
        await(
                "the status says " + text,
                () -> namespace.get(Mq.KIND, "mq").path("status").toString().contains(text));
    }

    String awaitStalled(String cluster, String reason) {
        JsonNode stalled = namespace.awaitCondition(cluster, "Stalled", "True");
        assertThat(stalled.path("reason").asString()).as("%s", stalled).isEqualTo(reason);
        return stalled.path("message").asString();
    }

    Mq awaitReady(Mq mq) {
        await("the cluster is Ready", () -> is(mq, "Ready"));
        return mq;
    }

    static boolean is(Mq mq, String type) {
        return TestNamespace.condition(mq.get(), type)
                .path("status")
                .asString("")
                .equals("True");
    }

    void awaitWarning(String reason) {
        await(
                "there is a Warning event with the reason " + reason,
                () -> namespace.list("Event").stream()
                        .filter(event ->
                                event.at("/involvedObject/kind").asString("").equals(Mq.KIND))
                        .anyMatch(event -> event.path("type").asString("").equals("Warning")
                                && event.path("reason").asString("").equals(reason)));
    }

    void crashOperatorWhen(String what, Callable<Boolean> moment) {
        await(what, moment);
        operator.kill();
        operator.start();
    }

    static void await(String what, Callable<Boolean> condition) {
        Wait.patiently(what).atMost(SEVERAL_RESTARTS).until(condition);
    }

    String eval(int ordinal, String expression) {
        return brokers.exec(ordinal, "rabbitmqctl", "eval", expression).strip();
    }

    String node(int ordinal) {
        return new Names(namespace.name(), "mq").node(ordinal);
    }
}
