package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.kube.Json;
import dev.warrener.runtime.AnnotationCodec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** No number that a tenant can write makes a plan loop, allocate or scale in proportion to it. */
class ReplicaLimitTest extends WithPlannedCluster {
    private static final int HUGE = 2_000_000_000;

    @Test
    void aCountPastTheLimitIsHeldAndSettingItBackRecovers() {
        cluster(3);
        settle(3);

        settle(HUGE);
        assertHeldAtThree();

        settle(3);
        assertThat(condition("Ready")).startsWith("True");
    }

    @Test
    void theLimitItselfIsReached() {
        cluster(3);
        settle(3);

        settle(ClusterSpec.MAX_REPLICAS);

        assertThat(stage.replicas()).isEqualTo(ClusterSpec.MAX_REPLICAS);
    }

    @Test
    void oneThatAnEarlierReleaseAcceptedFallsBackToWhatRuns() {
        cluster(3);
        storeAsAccepted(Json.object().put("replicas", HUGE));

        settle(HUGE);

        assertHeldAtThree();
    }

    @Test
    void alsoIfItHasReachedTheStatefulSet() {
        cluster(3);
        storeAsAccepted(Json.object().put("replicas", HUGE));
        stage.scaleByHand(HUGE);

        settle(HUGE);

        assertHeldAtThree();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aStatefulSetThatIsScaledByHandKeepsOnlyTheNodesThatMayHoldData(int wanted) {
        cluster(wanted);
        settle(wanted);
        stage.claims(5);
        stage.scaleByHand(HUGE);

        Set<Integer> sizes = new LinkedHashSet<>();
        for (int round = 0; round < 20; round++) {
            stage.round(wanted, List.copyOf(pods.values()));
            sizes.add(stage.replicas());
        }

        assertThat(sizes).contains(5).isSubsetOf(HUGE, 5);
    }

    @Test
    void nodesThatRunPastTheLimitAreLeftToAPerson() {
        cluster(3);
        settle(3);
        pod(150, World.Broker.READY);
        stage.scaleByHand(HUGE);

        settle(3);

        assertThat(stage.replicas()).isEqualTo(151);
        assertThat(condition("Stalled")).startsWith("True TooManyReplicas").contains("151", "at most 100");
    }

    @Test
    void theNameOfAClaimStartsNoPodsPastTheLimit() {
        cluster(3);
        pods.clear();
        stage.claims(3);
        stage.claim(999_999_999, "10Gi");
        stage.scaleByHand(0);

        settle(3);

        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void ordinalsThatNoNodeCanHaveAreDroppedFromTheAnnotations() {
        cluster(3);
        stage.annotate(Annotations.NEWCOMERS, "{\"added\":[-7,%d],\"returned\":[-1],\"seen\":[]}".formatted(HUGE));
        stage.annotate(Annotations.LEAVING, "999999999");
        stage.annotate(Annotations.BEFORE_ZERO, "999999999");

        settle(3);

        assertThat(condition("Ready")).startsWith("True");
        assertThat(stage.replicas()).isEqualTo(3);
    }

    @Test
    void aLastGoodSpecWithThousandsOfFieldsIsNotOne() {
        cluster(3);
        ObjectNode forged = Json.object();
        IntStream.range(0, 25_000).forEach(field -> forged.put("f" + field, 1));
        storeAsAccepted(forged);

        settle(HUGE);

        assertHeldAtThree();
    }

    private void storeAsAccepted(ObjectNode spec) {
        stage.annotate(
                LastGoodSpec.ANNOTATION, AnnotationCodec.pack(LastGoodSpec.of(Fixtures.UID, spec, Fixtures.DEFAULTS)));
    }

    private void assertHeldAtThree() {
        assertThat(condition("Stalled"))
                .startsWith("True InvalidValue: spec.replicas")
                .contains("at most 100");
        assertThat(stage.replicas()).isEqualTo(3);
        assertThat(restarted).isEmpty();
    }
}
