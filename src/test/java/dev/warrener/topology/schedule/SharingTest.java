package dev.warrener.topology.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.kube.SetAsideObjects;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.BrokerResources;
import dev.warrener.topology.ownership.Takeover;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What one namespace creates costs its own turns and its own memory, and what is set aside misleads nobody. */
class SharingTest {
    private static final String FINALIZER = "finalizers: [deletion.finalizers.queues.rabbitmq.com]";

    private final TestScheduler loop = new TestScheduler();
    private final LoopThrottle throttle = new LoopThrottle(loop, () -> loop.now(NANOSECONDS));

    @Test
    void aReferenceToAnotherNamespaceDoesNotTakeItsTurns() {
        BrokerWorkQueue broker = new BrokerWorkQueue(Kind.RABBITMQ_CLUSTER.ref("shop", "mq"));
        broker.put(Samples.resource("Queue", "namespace: other", "name: a"));
        assertThat(broker.group()).isEqualTo("other");

        broker.put(Samples.resource("Queue", "namespace: shop", "name: b"));
        broker.put(Samples.resource("Queue", "namespace: third", "name: c"));
        assertThat(broker.group()).isEqualTo("shop");
    }

    @Test
    void aConnectionSecretWithABrokersAddressIsNotConsultedUntilItsLoginHasWorked() {
        BrokerResources broker = new BrokerResources(Kind.SECRET.ref("other", "guessed"));
        broker.resolvedTo("site");
        broker.put(Samples.resource("Queue", FINALIZER, "name: a"));
        assertThat(broker.mayHaveClaimsAt("site")).isFalse();

        Resource declared = Samples.resource(
                "Queue", FINALIZER, "name: a", "observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]");
        broker.put(declared);
        assertThat(broker.mayHaveClaimsAt("site")).isTrue();
        assertThat(broker.mayHaveClaimsAt("elsewhere")).isFalse();

        broker.remove(declared.ref());
        assertThat(broker.mayHaveClaimsAt("site")).isFalse();
    }

    @Test
    void theQueuesThatABrokerNamesAreChargedAndCanBeForgotten() {
        MemoryBudget budget = new MemoryBudget(100_000);
        GuardTimers queues = new GuardTimers();
        for (int number = 0; number < 1_000; number++) {
            queues.start(watched(number), Instant.EPOCH);
            queues.charge(budget, "shop");
        }

        Instant later = Instant.EPOCH.plusSeconds(1);
        assertThat(budget.workBytes()).isBetween(1L, 100_000L);
        assertThat(queues.start(watched(0), later)).isEqualTo(later);
        assertThat(queues.start(watched(999), later)).isEqualTo(Instant.EPOCH);

        queues.clear();
        assertThat(budget.workBytes()).isZero();
    }

    @Test
    void aDeclarationIsChargedForWhatItTakesFromASecret() {
        Resource user = Samples.resource("User", "", "importCredentialsSecret: {name: login}");

        assertThat(Samples.declare(user, Map.of("username", "app", "password", "x".repeat(100_000)))
                        .secretsWeight())
                .isGreaterThan(100_000);
    }

    @Test
    void ordinaryStepsTakeABreakOnlyAfterTheyHaveKeptTheLoopBusy() {
        runStep("shop", 4);
        throttle.pauseIfDue("shop").test().assertComplete();

        runStep("shop", 4);
        runStep("shop", 4);
        TestObserver<Void> next = throttle.pauseIfDue("shop").test().assertNotComplete();
        loop.advanceTimeBy(1, MILLISECONDS);
        next.assertComplete();
        throttle.pauseIfDue("shop").test().assertComplete();
    }

    @Test
    void aHeavyStepMakesOnlyItsOwnNamespaceWait() {
        runStep("heavy", 100);
        TestObserver<Void> heavy = throttle.pauseIfDue("heavy").test();
        TestObserver<Void> other = throttle.pauseIfDue("shop").test();

        loop.advanceTimeBy(200, MILLISECONDS);
        other.assertComplete();
        heavy.assertNotComplete();
        loop.advanceTimeBy(100, MILLISECONDS);
        heavy.assertComplete();
    }

    @Test
    void whatAnotherOperatorNeverMadeIsRecordedBeforeOurStatusHidesThat() {
        Resource failed = setAside("conditions: [{type: Ready, status: 'False', message: inequivalent arg}]");
        assertThat(Takeover.isDue(failed)).isTrue();
        assertThat(Takeover.isUnknown(failed)).isFalse();

        Resource made = setAside("observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]");
        assertThat(Takeover.isDue(made)).isFalse();
        assertThat(Takeover.isUnknown(made)).isTrue();
    }

    private void runStep(String namespace, int millis) {
        throttle.measure(namespace, Completable.fromAction(() -> loop.advanceTimeBy(millis, MILLISECONDS)))
                .test()
                .assertComplete();
    }

    private static Resource setAside(String status) {
        Resource whole = Samples.resource("Queue", FINALIZER, "name: a", status);
        return Resource.of(whole.kind(), SetAsideObjects.of(whole.object()));
    }

    private static GuardTimers.GuardedQueue watched(int number) {
        return new GuardTimers.GuardedQueue(ObjectType.QUEUES.of("v", "q" + number), Guard.EMPTY);
    }
}
