package dev.warrener.topology.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Rights.Right;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a reconcile looks at must not grow with the resources that it has no business with. */
class BrokerWorkQueueTest {
    private static final int RESOURCES = 1000;
    private static final ObjectKey QUEUE = ObjectType.QUEUES.of("v7", "q7");
    private static final ObjectKey VHOST = ObjectType.VHOSTS.of("v7");

    private final BrokerWorkQueue broker = new BrokerWorkQueue(Kind.RABBITMQ_CLUSTER.ref("shop", "mq"));

    @BeforeEach
    void fill() {
        IntStream.range(0, RESOURCES).forEach(number -> broker.put(queue(number, "deleteIfEmpty: true")));
        broker.vhostsToRecord.clear();
    }

    @Test
    void aQuestionAboutOneObjectConsultsOnlyItsClaimants() {
        Set<String> consulted = new HashSet<>();
        var claims = new ObjectOwners(List.of(broker.resources()), "", (resource, object) -> {
            consulted.add(resource.ref().name());
            return Right.DECIDES;
        });

        assertThat(claims.guard(QUEUE)).isEqualTo(Guard.EMPTY);
        assertThat(claims.protectedIn(VHOST)).containsExactly(QUEUE);
        assertThat(consulted).containsExactly("q7");
    }

    @Test
    void anEditOrARemovalEnqueuesOnlyItsVhostAndLeavesNothingBehind() {
        Resource unguarded = queue(7, "");
        broker.put(unguarded);
        assertThat(broker.vhostsToRecord).containsExactly(VHOST);
        assertThat(broker.resources().protectors(VHOST)).isEmpty();

        broker.vhostsToRecord.clear();
        broker.setDependencies(unguarded.ref(), List.of(VHOST));
        broker.remove(unguarded);
        assertThat(broker.vhostsToRecord).containsExactly(VHOST);
        assertThat(broker.resources().claimants(QUEUE)).isEmpty();
        assertThat(broker.enqueueUsersOf(Map.of(VHOST, broker.ref()))).isFalse();
    }

    @Test
    void aReconcileTakesNoMoreNewResourcesThanItCanWriteAndEditsFirst() {
        broker.enqueueDue(Instant.now(), Duration.ofHours(1));
        broker.enqueue(queue(999, "").ref(), Urgency.EDIT);

        assertThat(broker.take(resource -> true, new Batch(3, Long.MAX_VALUE)))
                .map(task -> task.ref().name())
                .containsExactly("q999", "q0", "q1");
        assertThat(broker.take(resource -> true, Batch.UNLIMITED)).hasSize(RESOURCES - 3);
    }

    @Test
    void aSweepIsNotPreparedBehindNewResourcesThatUseUpTheReconcile() {
        Resource swept = Samples.resource("Queue", "name: old", "name: old", "observedGeneration: 1");
        broker.put(swept);
        broker.enqueue(swept.ref(), Urgency.SWEEP);
        List.of(1, 2, 3).forEach(number -> broker.enqueue(queue(number, "").ref(), Urgency.CHANGE));
        Batch two = new Batch(2, Long.MAX_VALUE);

        assertThat(broker.take(resource -> true, two))
                .map(task -> task.ref().name())
                .containsExactly("q1", "q2");
        assertThat(broker.take(resource -> true, two))
                .map(task -> task.ref().name())
                .containsExactly("q3", "old");
    }

    private static Resource queue(int number, String more) {
        return Samples.resource(
                "Queue", "name: q" + number, "vhost: v%d, name: q%d, %s".formatted(number, number, more));
    }
}
