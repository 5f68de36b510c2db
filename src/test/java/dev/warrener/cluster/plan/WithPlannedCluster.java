package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Condition;
import dev.warrener.broker.Inventory;
import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.plan.World.Broker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** For tests that play the pods and the brokers to the planner. */
abstract class WithPlannedCluster {
    static final String NO_NEWCOMERS = "{\"added\":[],\"returned\":[],\"seen\":[]}";

    final Map<Integer, BrokerPod> pods = new TreeMap<>();
    final Map<String, NodeReport> reports = new HashMap<>();
    final List<Inventory.Queue> queues = new ArrayList<>();
    final List<String> restarted = new ArrayList<>();
    final List<Inventory.Outside> outside = new ArrayList<>();
    LogCheck logs = new LogCheck.NotNeeded();
    Set<String> members;
    Stage stage;
    Plan plan;

    void cluster(int size) {
        stage = new Stage(size);
        stage.annotate(Marks.NEWCOMERS, NO_NEWCOMERS);
        IntStream.range(0, size).forEach(ordinal -> pod(ordinal, Broker.READY));
        join(size);
    }

    /** Makes the first nodes the members. */
    void join(int size) {
        members = nodes(size);
        IntStream.range(0, size)
                .forEach(ordinal -> reports.put(NAMES.pod(ordinal), World.report(members, members, false)));
    }

    /** A broker that is not ready answers only if it is told to afterwards. */
    void pod(int ordinal, Broker broker) {
        pods.put(ordinal, World.pod(new World.Node(ordinal, broker, false, true), false));
        reports.remove(NAMES.pod(ordinal));
    }

    void stray(int ordinal, boolean startedEmpty) {
        Set<String> itself = Set.of(NAMES.node(ordinal));
        pods.put(ordinal, World.pod(new World.Node(ordinal, Broker.UNREADY, false, true), startedEmpty));
        reports.put(NAMES.pod(ordinal), World.report(itself, itself, false));
    }

    /** Plans until a pod is restarted or nothing is left but errands that change something, and returns those. */
    List<Errand> settle(int wanted) {
        for (int round = 0; round < 40; round++) {
            plan = stage.round(wanted, List.copyOf(pods.values()));
            if (!plan.actions().isEmpty() && plan.actions().get(0) instanceof Action.Restart restart) {
                restarted.add(restart.pod().name());
                return List.of();
            }
            if (plan.questions().isEmpty() && plan.actions().isEmpty()) {
                stage.memory.brokers().keepResultsOf(plan.errands());
                List<Errand> open = stage.openErrands(plan);
                if (open.stream().noneMatch(this::answer)) {
                    return open;
                }
            }
        }
        throw new AssertionError("The planner does not come to rest: " + plan.errands());
    }

    private boolean answer(Errand errand) {
        if (errand instanceof Errand.TakeSurvey survey) {
            stage.report(survey, reports, logs);
            return true;
        }
        if (errand instanceof Errand.TakeInventory take) {
            stage.report(
                    take,
                    new Inventory(
                            members,
                            queues.stream()
                                    .filter(queue -> concerns(take, queue))
                                    .toList(),
                            List.of(),
                            take.purpose() == Inventory.Purpose.LEAVING ? outside : List.of()));
            return true;
        }
        return false;
    }

    private static boolean concerns(Errand.TakeInventory take, Inventory.Queue queue) {
        return take.purpose() == Inventory.Purpose.LEAVING
                ? take.nodes().stream()
                        .limit(queue.type() == Inventory.Type.CLASSIC ? Long.MAX_VALUE : 1)
                        .anyMatch(node -> queue.on(node).isPresent())
                : queue.type() != Inventory.Type.CLASSIC;
    }

    /** As in "True ScaleDownBlocked: the message". */
    String condition(String type) {
        Condition found = plan.status().orElseThrow().conditions().stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst()
                .orElseThrow();
        return found.status() + " " + found.reason() + ": " + found.message();
    }

    /** A quorum queue with a member in each of these states, on the first nodes. */
    static Inventory.Queue quorum(Inventory.State... states) {
        List<Inventory.Replica> replicas = IntStream.range(0, states.length)
                .mapToObj(ordinal -> new Inventory.Replica(NAMES.node(ordinal), states[ordinal]))
                .toList();
        boolean hasLeader = List.of(states).contains(Inventory.State.IN_SYNC);
        return new Inventory.Queue("/", "idle", Inventory.Type.QUORUM, 3, hasLeader, replicas);
    }

    String status() {
        return plan.status().orElseThrow().conditions().toString();
    }

    static Inventory.Queue queue(Inventory.Type type, int home) {
        return new Inventory.Queue(
                "/",
                type.name(),
                type,
                3,
                true,
                List.of(new Inventory.Replica(NAMES.node(home), Inventory.State.IN_SYNC)));
    }

    static Set<String> nodes(int size) {
        return IntStream.range(0, size).mapToObj(NAMES::node).collect(toSet());
    }
}
