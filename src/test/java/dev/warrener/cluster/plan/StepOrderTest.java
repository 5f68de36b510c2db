package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What depends on how the steps are put together: the order of reasons, and the timers. */
class StepOrderTest extends WithPlannedCluster {
    @Test
    void anUncheckedUpgradeIsTheReasonBeforeTooFewMembers() {
        cluster(3);
        stage.spec = Fixtures.yaml("{image: 'own/mq:latest', scaling: {growQueues: false}}");
        for (int ordinal = 0; ordinal < 3; ordinal++) {
            pods.put(ordinal, World.pod(new World.Node(ordinal, World.Broker.READY, true, true), false));
            reports.put(NAMES.pod(ordinal), World.report(members, members, true));
        }

        settle(3);

        assertThat(condition("NoWarnings")).startsWith("False UpgradeUnchecked").contains("growQueues is off");
    }

    @Test
    void aPodThatOnlyResemblesTheRemovedOneDoesNotHoldUpTheScaleDown() {
        cluster(2);
        stage.annotate(Annotations.LEAVING, "2");
        String other = "metadata: {name: mq-server-02, namespace: shop, uid: other}";
        pods.put(2, BrokerPod.of(KubeObject.of(Kind.POD, Fixtures.yaml(other))));

        settle(2);

        assertThat(stage.annotation(Annotations.LEAVING)).isEmpty();
    }

    @Test
    void aNewProcessWaitsForItsFirstPollWithNoTimer() {
        cluster(1);
        stage.now = pods.get(0).readySince().orElseThrow().plusSeconds(5);
        settle(1);
        stage.storeStatus(plan);
        stage.restartOperator();

        plan = stage.round(1, List.copyOf(pods.values()));

        assertThat(plan.tasks()).singleElement().isInstanceOf(ReadNodeStatuses.class);
        assertThat(plan.status()).isEmpty();
        assertThat(plan.lookAgainAt()).isEmpty();
    }
}
