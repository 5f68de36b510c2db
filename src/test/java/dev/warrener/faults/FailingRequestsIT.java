package dev.warrener.faults;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.faults.Testbed.Copy;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scenarios end the same when requests fail and caches are stale, and the operator does not storm the server meanwhile. */
@OnApiServer
class FailingRequestsIT {
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("FAULT_SEED", "1"));
    private static final List<Fault> FAULTS = List.copyOf(EnumSet.complementOf(EnumSet.of(Fault.CRASH)));

    /** More in a row would only make the test wait out the back-off. */
    private static final int FAULTS_PER_COPY = 4;

    @Test
    void aFewFaultsInAFewScenarios(TestNamespace namespace) {
        run(namespace, List.of(Scenario.CREATE, Scenario.ROLL, Scenario.SCALE_DOWN), 2);
    }

    @Test
    @LongScenario
    void aFaultAtEveryWriteOfEveryScenario(TestNamespace namespace) {
        run(namespace, List.of(Scenario.values()), Integer.MAX_VALUE);
    }

    @Test
    @LongScenario
    void aLastingFailureIsTriedEverMoreRarelyAndThenOvercome(TestNamespace namespace) {
        try (Testbed bed = new Testbed(namespace)) {
            bed.operator.start();
            bed.runReferences(List.of(Scenario.EDIT));
            Map<Copy, Fault> faults = new HashMap<>();
            Stream.of(Fault.CONFLICT, Fault.THROTTLED, Fault.SERVER_ERROR, Fault.DROPPED)
                    .forEach(fault -> faults.put(bed.newCopy(Scenario.EDIT, "lasting " + fault), fault));
            List<Copy> copies = List.copyOf(faults.keySet());
            bed.setUp(copies);
            Map<Copy, Integer> attempts = new ConcurrentHashMap<>();
            bed.proxy.intercept((call, server) -> {
                Optional<Copy> victim = copies.stream()
                        .filter(copy -> call.path().endsWith("/services/" + copy.name()) && Step.isWrite(call))
                        .findFirst();
                victim.ifPresent(copy -> attempts.merge(copy, 1, Integer::sum));
                return victim.map(faults::get).map(Fault::answer).orElseGet(server);
            });

            long begun = System.nanoTime();
            bed.begin(copies);
            Wait.until(
                    "each has been tried often",
                    () -> copies.stream().allMatch(copy -> attempts.getOrDefault(copy, 0) >= 7));

            // Pauses double from a quarter of a second at the least. Before that come five tries after a conflict.
            long quarters = Duration.ofNanos(System.nanoTime() - begun).toMillis() / 250;
            int most = 5 + 2 + (int) Math.ceil(Math.log(quarters + 1.0) / Math.log(2));
            assertThat(attempts)
                    .allSatisfy(
                            (copy, count) -> assertThat(count).as("%s", copy).isLessThanOrEqualTo(most));
            bed.proxy.restore();
            bed.assertSameEndAsWithoutFaults(copies);
        }
    }

    @LongScenario
    @ParameterizedTest(name = "the last label is stored: {0}")
    @ValueSource(booleans = {false, true})
    void aDeletionThatIsHeldUpPastItsPatienceStillTellsThePods(boolean isStored, TestNamespace namespace) {
        try (Testbed bed = new Testbed(namespace)) {
            bed.operator.start();
            bed.runReferences(List.of(Scenario.DELETE));
            List<Copy> copies = List.of(bed.newCopy(Scenario.DELETE, "a long Retry-After"));
            bed.setUp(copies);

            AtomicBoolean throttled = new AtomicBoolean();
            bed.proxy.intercept((call, server) -> {
                boolean labelsLastPod =
                        call.method().equals("PATCH") && call.path().matches(".*/pods/.*-2");
                if (!labelsLastPod || throttled.getAndSet(true)) {
                    return server.get();
                }
                if (isStored) {
                    assertThat(server.get().isSuccess()).isTrue();
                }
                return Answer.failure(429, "TooManyRequests").with("Retry-After", "21");
            });
            bed.begin(copies);

            bed.assertSameEndAsWithoutFaults(copies);
            assertThat(throttled).isTrue();
        }
    }

    private static void run(TestNamespace namespace, List<Scenario> scenarios, int mostCopies) {
        System.out.println("FAULT_SEED=" + SEED);
        Random random = new Random(SEED);
        try (Testbed bed = new Testbed(namespace)) {
            bed.operator.start();
            bed.runReferences(scenarios);
            Map<Copy, Map<Step, Fault>> plans = new LinkedHashMap<>();
            for (Scenario scenario : scenarios) {
                plan(bed.reference(scenario).trail(), random).stream()
                        .limit(mostCopies)
                        .forEach(faults -> plans.put(bed.newCopy(scenario, faults.toString()), faults));
            }
            List<Copy> copies = List.copyOf(plans.keySet());
            bed.setUp(copies);

            Map<Copy, Trail> trails = new LinkedHashMap<>();
            plans.forEach((copy, faults) -> trails.put(copy, bed.saboteur.follow(copy.name(), faults)));
            bed.beginUnseen(copies);
            try (var unused = new WatchTrouble(bed.proxy.watches(), random)) {
                bed.awaitFinished(copies);
            }

            bed.assertSameEndAsWithoutFaults(copies);
            trails.forEach(bed::assertRestraint);
            int struck = trails.values().stream().mapToInt(Trail::faults).sum();
            System.out.printf("%d faults struck %d copies%n", struck, copies.size());
            assertThat(struck).isGreaterThan(copies.size());
        }
    }

    /** Gives every write a fault, and as many reads, and deals them out to copies. */
    private static List<Map<Step, Fault>> plan(Trail reference, Random random) {
        List<Step> reads = shuffled(reference.steps().stream().filter(not(Step::write)), random);
        List<Step> victims = shuffled(
                Stream.concat(
                        reference.writes().stream(),
                        reads.stream().limit(reference.writes().size())),
                random);
        List<Map<Step, Fault>> plans = new ArrayList<>();
        for (int index = 0; index < victims.size(); index++) {
            if (index % FAULTS_PER_COPY == 0) {
                plans.add(new LinkedHashMap<>());
            }
            plans.get(plans.size() - 1).put(victims.get(index), FAULTS.get(index % FAULTS.size()));
        }
        return plans;
    }

    /** Sorted first, since concurrent requests arrive in any order. */
    private static List<Step> shuffled(Stream<Step> steps, Random random) {
        List<Step> list = new ArrayList<>(
                steps.sorted(Comparator.comparing(Step::toString)).toList());
        Collections.shuffle(list, random);
        return list;
    }
}
