package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DisruptionBudgetIT extends Simulated {
    private static final String BUDGET = "PodDisruptionBudget";

    @Test
    void severalNodesGetABudgetUnlessTheUserHasOneOrWantsNone() {
        Mq mq = Mq.create(namespace, "{}").awaitReady();
        assertThat(namespace.list(BUDGET)).isEmpty();

        mq.edit("replicas: 3").awaitReady();
        assertThat(namespace.get(BUDGET, "mq-server").at("/spec/maxUnavailable").asInt())
                .isEqualTo(1);

        namespace.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: own}
                spec: {minAvailable: 2, selector: {matchLabels: {app.kubernetes.io/component: rabbitmq}}}
                """);
        namespace.awaitGone(BUDGET, "mq-server");
        namespace.delete(BUDGET, "own");
        namespace.await(BUDGET, "mq-server");

        mq.edit("disruptionBudget: {enabled: false}");
        assertThat(namespace.list(BUDGET)).isEmpty();
    }
}
