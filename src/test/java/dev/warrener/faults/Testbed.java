package dev.warrener.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.SimulatedBrokers;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.kube.Json;
import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.SimulatedKubelet.PodState;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An operator that reaches the API server and the simulated brokers through a {@link Saboteur}, and copies of scenarios for it to run. */
final class Testbed implements AutoCloseable {
    /** Its trouble is what it is put through, for a failure's message. */
    record Copy(String name, Scenario scenario, String trouble) {}

    /** A run without faults. Its objects are read when they are compared, since Kubernetes' controllers may lag. */
    record Reference(Copy copy, Trail trail, int requests, EndState history) {}

    static final String CLUSTERS = "rabbitmqclusters";

    /** A pass that is repeated reads its way back to where it failed, and a stale cache costs conflicts. */
    private static final int SPARE_REQUESTS = 60;

    private static final List<String> KINDS = List.of(
            Scenario.KIND,
            "StatefulSet",
            "Service",
            "Secret",
            "ConfigMap",
            "ServiceAccount",
            "Role",
            "RoleBinding",
            "PodDisruptionBudget",
            "PersistentVolumeClaim");
    private static final List<String> UNFINISHED =
            List.of(Annotations.REBALANCE_NEEDED, Annotations.LEAVING, "warrener.dev/replacing-statefulset");
    private static final int DEPARTURES_SHOWN = 8;

    final TestNamespace namespace;
    final ApiProxy proxy = ApiProxy.open();
    final Saboteur saboteur = new Saboteur();
    final OperatorProcess operator;

    private final SimulatedBrokers brokers;
    private final Chronicle chronicle;
    private final Map<Scenario, Reference> references = new EnumMap<>(Scenario.class);

    Testbed(TestNamespace namespace) {
        this.namespace = namespace;
        brokers = new SimulatedBrokers(namespace);
        brokers.intercept(saboteur);
        proxy.intercept(saboteur);
        proxy.answerExec(brokers::exec);
        chronicle = new Chronicle(namespace, "Pod", "StatefulSet", "Service", "Secret", "PersistentVolumeClaim");
        startPods(true);
        // No poll comes to the rescue: whatever follows a fault, the operator has to do of its own accord.
        operator = namespace
                .operator()
                .apiServer(proxy.url())
                .flag("--topology", "false")
                .env("BROKER_POLL_INTERVAL", "3600")
                .env("MAX_CONCURRENT_ROLLS", "1000");
    }

    /** While this is off, pods stay as they are, and new ones Pending. */
    void startPods(boolean enabled) {
        namespace.kubelet().runPods(pod -> {
            String name = Json.text(pod, "/metadata/name");
            PodState state = brokers.clusterOf(name).serves(name) ? PodState.READY : PodState.NOT_READY;
            return enabled ? state : PodState.UNTOUCHED;
        });
    }

    Copy newCopy(Scenario scenario, String trouble) {
        return new Copy(saboteur.newName(), scenario, trouble);
    }

    /** Runs each scenario without faults. That is what its later copies are held to. */
    void runReferences(List<Scenario> scenarios) {
        List<Copy> copies = scenarios.stream()
                .map(scenario -> newCopy(scenario, "no fault"))
                .toList();
        setUp(copies);
        Map<Copy, Trail> trails = new HashMap<>();
        copies.forEach(copy -> trails.put(copy, saboteur.follow(copy.name(), Map.of())));
        begin(copies);
        awaitRest(copies);
        Wait.untilAsserted(() -> endStates(copies, this::history).forEach(Testbed::assertOutcome));
        trails.forEach((copy, trail) ->
                references.put(copy.scenario(), new Reference(copy, trail, trail.requests(), history(copy))));
    }

    Reference reference(Scenario scenario) {
        return references.get(scenario);
    }

    void setUp(List<Copy> copies) {
        List<Copy> running = copies.stream()
                .filter(copy -> copy.scenario().startsFromARunningCluster())
                .map(copy -> new Copy(copy.name(), Scenario.CREATE, "being set up"))
                .toList();
        running.forEach(copy -> Scenario.CREATE.begin(namespace, copy.name()));
        awaitRest(running);
        running.forEach(copy -> brokers.cluster(copy.name()).declare("orders", 0, 1, 2));
        // A queue with one member has to move in a scale down. It would block a restart, as on real brokers.
        copies.stream()
                .filter(copy -> copy.scenario() == Scenario.SCALE_DOWN)
                .forEach(copy -> brokers.cluster(copy.name()).declare("audit", 2));
    }

    /** The operator hears of no cluster meanwhile, so that it finds one that is to be taken over whole. */
    void begin(List<Copy> copies) {
        beginHeld(copies);
        proxy.watches().release(CLUSTERS);
    }

    /** The watch ends with a 410 in place of the events, so only a new list shows the changes. */
    void beginUnseen(List<Copy> copies) {
        beginHeld(copies);
        proxy.watches().expire(CLUSTERS);
    }

    void assertRestraint(Copy copy, Trail trail) {
        assertThat(trail.tooEarly())
                .as("repeated before their Retry-After by %s", copy)
                .isEmpty();
        assertThat(trail.requests())
                .as("requests of %s: %s", copy, trail.steps())
                .isLessThanOrEqualTo(2 * reference(copy.scenario()).requests() + SPARE_REQUESTS);
    }

    boolean isFinished(Copy copy) {
        if (copy.scenario() == Scenario.DELETE) {
            return Stream.concat(KINDS.stream(), Stream.of("Pod"))
                    .flatMap(kind -> namespace.mirror(kind).all().stream())
                    .noneMatch(object -> belongsTo(copy, object));
        }
        boolean begun = copy.scenario() != Scenario.ROTATION
                || brokers.cluster(copy.name()).state().containsKey("password");
        long generation = copy.scenario().startsFromARunningCluster() && copy.scenario() != Scenario.ROTATION ? 2 : 1;
        return begun
                && namespace
                        .mirror(Scenario.KIND)
                        .find(copy.name())
                        .filter(cluster -> isSettled(cluster, generation))
                        .isPresent()
                && hasItsVolumes(copy);
    }

    void assertSameEndAsWithoutFaults(List<Copy> copies) {
        awaitRest(copies);
        // What the operator has set off, Kubernetes' own controllers may still be finishing.
        Wait.patiently("the copies end as the runs without faults do")
                .pollInterval(Duration.ofSeconds(3))
                .untilAsserted(
                        () -> assertThat(String.join("\n", departures(copies))).isEmpty());
    }

    @Override
    public void close() {
        operator.kill();
        proxy.close();
        brokers.close();
    }

    /** The patience is for the next copy, so that it need not grow with their number. */
    void awaitFinished(List<Copy> copies) {
        List<Copy> unfinished = new ArrayList<>(copies);
        while (!unfinished.isEmpty()) {
            Wait.patiently("another copy has finished")
                    .failFast(() -> assertThat(operator.isAlive())
                            .as("the operator runs")
                            .isTrue())
                    .untilAsserted(() -> assertThat(unfinished.removeIf(this::isFinished))
                            .as("one of %s", unfinished)
                            .isTrue());
        }
    }

    private void beginHeld(List<Copy> copies) {
        proxy.watches().hold(CLUSTERS);
        copies.forEach(copy -> copy.scenario().begin(namespace, copy.name()));
    }

    private void awaitRest(List<Copy> copies) {
        awaitFinished(copies);
        operator.awaitQuiet();
    }

    private List<String> departures(List<Copy> copies) {
        Map<Copy, EndState> histories = new LinkedHashMap<>();
        references
                .values()
                .forEach(run -> histories.put(run.copy(), run.history().copy()));
        copies.forEach(copy -> histories.put(copy, history(copy)));
        Map<Copy, EndState> ends = endStates(List.copyOf(histories.keySet()), histories::get);
        List<String> lines = new ArrayList<>();
        for (Copy copy : copies) {
            EndState expected = ends.get(reference(copy.scenario()).copy());
            ends.get(copy).departuresFrom(expected).stream()
                    .limit(DEPARTURES_SHOWN)
                    .forEach(line -> lines.add(copy + ": " + line));
        }
        references.values().forEach(run -> assertOutcome(run.copy(), ends.get(run.copy())));
        return lines;
    }

    private EndState history(Copy copy) {
        EndState state = new EndState();
        brokers.cluster(copy.name()).state().forEach(state::add);
        chronicle.addTo(state, copy.name());
        return state;
    }

    private Map<Copy, EndState> endStates(List<Copy> copies, Function<Copy, EndState> history) {
        Map<Copy, EndState> states = new LinkedHashMap<>();
        copies.forEach(copy -> states.put(copy, history.apply(copy)));
        for (String kind : KINDS) {
            List<JsonNode> objects = namespace.list(kind);
            states.forEach((copy, state) -> objects.stream()
                    .filter(object -> belongsTo(copy, object))
                    .forEach(object -> state.addObject(kind, object)));
        }
        return states;
    }

    private boolean hasItsVolumes(Copy copy) {
        return namespace.mirror("PersistentVolumeClaim").all().stream()
                .filter(claim -> belongsTo(copy, claim))
                .allMatch(claim -> claim.at("/status/capacity").equals(claim.at("/spec/resources/requests")));
    }

    private static void assertOutcome(Copy copy, EndState end) {
        Map<String, String> outcome = copy.scenario().outcome();
        outcome.forEach((fact, value) ->
                assertThat(end.get(fact)).as("%s: %s", copy, fact).contains(value));
    }

    private static boolean belongsTo(Copy copy, JsonNode object) {
        return Json.text(object, "/metadata/name").contains(copy.name());
    }

    private static boolean isSettled(JsonNode cluster, long generation) {
        JsonNode marks = cluster.at("/metadata/annotations");
        return cluster.at("/status/observedGeneration").asLong(0) == generation
                && Stream.of("Ready", "BrokersHealthy")
                        .allMatch(type -> Json.text(TestNamespace.condition(cluster, type), "/status")
                                .equals("True"))
                && Json.text(cluster, "/status/quorumStatus").equals("ok")
                && marks.has(Annotations.VERSION)
                && !marks.path(Annotations.CREDENTIALS).asString("").equals("changing")
                && UNFINISHED.stream().noneMatch(marks::has);
    }
}
