package dev.warrener.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.pipeline.Simulation.Run;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
    private final Simulation simulation = new Simulation(1);
    private final List<Run> runs = simulation.runs;

    @Test
    void anIdleKeyRunsAlmostAtOnceThoughEventsKeepComing() {
        for (int event = 0; event < 3; event++) {
            simulation.submit("a", Urgency.CHANGE);
            simulation.advance(9);
        }

        assertThat(runs).extracting(Run::startedAt).containsExactly(20L);
    }

    @Test
    void eventsDuringARunEarnExactlyOneMore() {
        simulation.work = key -> simulation.after(10_000, Outcome.DONE);
        for (int event = 0; event < 50; event++) {
            simulation.submit("a", Urgency.CHANGE);
            simulation.advance(100);
        }
        simulation.advance(100_000);

        assertThat(runs).extracting(Run::version).containsExactly(1, 50);
    }

    @Test
    void editsGoBeforeSweeps() {
        simulation.work = key -> simulation.after(1_000, Outcome.DONE);
        List.of("first", "swept", "promoted").forEach(key -> simulation.submit(key, Urgency.SWEEP));
        simulation.advance(100);
        simulation.submit("edited", Urgency.EDIT);
        simulation.advance(100);
        simulation.submit("promoted", Urgency.EDIT);
        simulation.advance(10_000);

        assertThat(runs).extracting(Run::key).containsExactly("first", "edited", "promoted", "swept");
    }

    @Test
    void aBacklogStartsOneRunInEachTickAndAnEditOvertakesIt() {
        IntStream.range(0, 100).forEach(key -> simulation.submit("swept " + key, Urgency.SWEEP));
        simulation.advance(30);
        simulation.submit("edited", Urgency.EDIT);
        simulation.advance(1_000);

        assertThat(runs).extracting(Run::startedAt).hasSize(101).doesNotHaveDuplicates();
        assertThat(runs.subList(10, 13)).extracting(Run::key).contains("edited");
    }

    @Test
    void anEditAfterARestIsNotPutOff() {
        simulation.submit("changed", Urgency.CHANGE);
        simulation.submit("edited", Urgency.EDIT);
        simulation.advance(5);

        assertThat(runs).extracting(Run::key).containsExactly("edited");
    }

    @Test
    void aGroupThatFillsEverySlotKeepsNoOtherWaiting() {
        Simulation shared = new Simulation(8);
        shared.work = key -> shared.after(key.startsWith("hung/") ? 10_000 : 1_000, Outcome.DONE);
        IntStream.range(0, 200).forEach(key -> shared.submit("hung/" + key, Urgency.EDIT));
        shared.advance(1_000);
        assertThat(shared.runs).hasSize(8);

        IntStream.range(0, 6).forEach(key -> shared.submit("calm/" + key, Urgency.SWEEP));
        shared.advance(30);
        assertThat(shared.runs.subList(8, shared.runs.size()))
                .extracting(Run::key)
                .containsExactly("calm/0", "calm/1", "calm/2", "calm/3");

        shared.advance(1_000_000);
        assertThat(shared.runs).hasSize(206);
        assertThat(shared.mostAtOnce).isEqualTo(12);
    }

    @Test
    void groupsThatKeepToTheirSharesKeepToTheConcurrency() {
        Simulation shared = new Simulation(8);
        shared.work = key -> shared.after(1_000, Outcome.DONE);
        IntStream.range(0, 100).forEach(group -> shared.submit(group + "/only", Urgency.SWEEP));
        shared.advance(100_000);

        assertThat(shared.runs).hasSize(100);
        assertThat(shared.mostAtOnce).isEqualTo(8);
    }

    @Test
    void failuresBackOffWithJitterForEver() {
        failWith(Duration.ZERO);
        simulation.advance(Duration.ofDays(1).toMillis());

        List<Long> pauses = IntStream.range(1, runs.size())
                .mapToObj(index ->
                        runs.get(index).startedAt() - runs.get(index - 1).startedAt())
                .toList();
        assertThat(pauses.get(0)).isBetween(250L, 500L);
        assertThat(pauses.get(5)).isBetween(8_000L, 16_000L);
        List<Long> late = pauses.subList(10, pauses.size());
        assertThat(late).hasSizeGreaterThan(700).allMatch(pause -> pause >= 60_000 && pause <= 120_000);
        assertThat(late.stream().distinct()).hasSizeGreaterThan(100);
    }

    @Test
    void onlyAnEditCutsABackOffShort() {
        failWith(Duration.ZERO);
        while (runs.size() < 10) {
            simulation.advance(1_000);
        }

        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(5_000);
        assertThat(runs).hasSize(10);

        simulation.submit("a", Urgency.EDIT);
        simulation.advance(250);
        assertThat(runs).hasSize(11);
    }

    @Test
    void retryAfterHoldsEvenAnEdit() {
        failWith(Duration.ofSeconds(7));
        simulation.advance(100);
        simulation.submit("a", Urgency.EDIT);
        simulation.advance(10_000);

        assertThat(runs).extracting(Run::startedAt).containsExactly(20L, 7_020L);
    }

    @Test
    void aWorkerThatThrowsIsRetried() {
        simulation.work = key -> {
            simulation.work = again -> Single.just(Outcome.DONE);
            throw new IllegalStateException("expected by this test");
        };
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(10_000);

        assertThat(runs).hasSize(2);
        assertThat(runs.get(1).triggers().sample()).containsExactly(Trigger.RETRY);
    }

    @Test
    void aRunCanAskForAnother() {
        simulation.work =
                key -> Single.just(runs.size() == 1 ? new Outcome.Again(Duration.ofMinutes(1)) : Outcome.DONE);
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(600_000);

        assertThat(runs).extracting(Run::startedAt).containsExactly(20L, 60_040L);
    }

    @Test
    void triggersKeepASampleAndEveryKind() {
        IntStream.range(0, 10_000).forEach(event -> simulation.submit("a", Urgency.CHANGE));
        simulation.pipeline.submit("a", new Trigger("Secret", "tls", "changed"), Urgency.CHANGE);
        simulation.advance(100);

        Triggers triggers = runs.get(0).triggers();
        assertThat(triggers.sample()).hasSize(Triggers.SAMPLE_SIZE);
        assertThat(triggers.kinds()).containsExactlyInAnyOrder("Pod", "Secret");
        assertThat(triggers.toString()).startsWith("Pod/a has version 1, ").endsWith("(10001 events)");
        assertThat(simulation.metrics.get("warrener.events.coalesced").counter().count())
                .isEqualTo(10_000);
    }

    @Test
    void anIdleKeyIsForgotten() {
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(100);
        assertThat(simulation.pipeline.rememberedKeys()).isOne();

        simulation.advance(1_000);
        assertThat(simulation.pipeline.rememberedKeys()).isZero();
    }

    @Test
    void stopWaitsForTheRunUnderWayAndStartsNoOther() {
        simulation.work = key -> simulation.after(1_000, Outcome.DONE);
        simulation.submit("a", Urgency.CHANGE);
        simulation.submit("b", Urgency.CHANGE);
        simulation.advance(100);

        TestObserver<Void> stopped = simulation.pipeline.stop().test();
        simulation.submit("a", Urgency.EDIT);
        simulation.advance(900);
        stopped.assertNotComplete();

        simulation.advance(10_000);
        stopped.assertComplete();
        assertThat(runs).hasSize(1);
    }

    private void failWith(Duration retryAfter) {
        simulation.work = key -> Single.just(new Outcome.Failed(retryAfter));
        simulation.submit("a", Urgency.CHANGE);
    }

    @Test
    void aChangeRunsEachOfItsKeysUnlessItIsFilteredOut() {
        PublishSubject<String> changes = watch();

        List.of("a b", "noise a", "", "b").forEach(changes::onNext);
        simulation.advance(100);

        assertThat(runs).extracting(Run::key).containsExactly("a", "b");
        assertThat(runs.get(1).triggers().count()).isEqualTo(2);
        assertThat(count("warrener.events.received")).isEqualTo(5);
        assertThat(count("warrener.events.filtered")).isEqualTo(2);
    }

    @Test
    void aFilterThatThrowsCostsOnlyThatChange() {
        PublishSubject<String> changes = watch();

        List.of("broken", "a").forEach(changes::onNext);
        simulation.advance(100);

        assertThat(runs).extracting(Run::key).containsExactly("a");
    }

    @Test
    void aRunMaySubmitToItsOwnKeyAndToOthers() {
        simulation.work = key -> {
            if (runs.size() == 1) {
                simulation.submit("a", Urgency.CHANGE);
                simulation.submit("b", Urgency.CHANGE);
            }
            return Single.just(Outcome.DONE);
        };
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(10_000);

        assertThat(runs).extracting(Run::key).containsExactlyInAnyOrder("a", "a", "b");
        assertThat(simulation.pipeline.rememberedKeys()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1_019, 1_020, 1_021})
    void anEventIsNotLostWhenItsKeyIsBeingForgotten(int moment) {
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(moment);
        simulation.submit("a", Urgency.CHANGE);
        simulation.advance(10_000);

        assertThat(runs).extracting(Run::startedAt).containsExactly(20L, moment + 20L);
    }

    /** A change is a list of keys. */
    private PublishSubject<String> watch() {
        PublishSubject<String> changes = PublishSubject.create();
        simulation.versions.putAll(Map.of("a", 0, "b", 0));
        simulation.pipeline.watch(
                changes,
                change -> "Pod",
                change -> change.isEmpty() ? List.of() : List.of(change.split(" ", -1)),
                (change, keys) -> {
                    if (change.equals("broken")) {
                        throw new IllegalStateException("expected by this test");
                    }
                    var cause = new Pipeline.Cause(new Trigger("Pod", change, "changed"), Urgency.CHANGE);
                    return Optional.of(cause).filter(unused -> !keys.contains("noise"));
                });
        return changes;
    }

    private double count(String counter) {
        return simulation.metrics.get(counter).counter().count();
    }
}
