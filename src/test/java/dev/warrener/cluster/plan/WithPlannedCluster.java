package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Condition;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.membership.ReadPlacement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.plan.World.Broker;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.BrokerTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** For tests that play the pods and the brokers to the planner. */
abstract class WithPlannedCluster {
    static final String NO_BACKFILL = "{\"added\":[],\"returned\":[],\"seen\":[]}";

    final Map<Integer, BrokerPod> pods = new TreeMap<>();
    final Map<String, NodeReport> reports = new HashMap<>();
    final List<Placement.Queue> queues = new ArrayList<>();
    final List<String> restarted = new ArrayList<>();
    final List<Placement.Outside> outside = new ArrayList<>();
    LogCheck logs = new LogCheck.NotNeeded();
    Set<String> members;
    Stage stage;
    Plan plan;

    void cluster(int size) {
        stage = new Stage(size);
        stage.annotate(Annotations.NEWCOMERS, NO_BACKFILL);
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

    void separateNode(int ordinal, boolean startedEmpty) {
        Set<String> itself = Set.of(NAMES.node(ordinal));
        pods.put(ordinal, World.pod(new World.Node(ordinal, Broker.UNREADY, false, true), startedEmpty));
        reports.put(NAMES.pod(ordinal), World.report(itself, itself, false));
    }

    /** Plans until a pod is restarted or nothing is left but tasks that change something, and returns those. */
    List<BrokerTask> settle(int wanted) {
        for (int round = 0; round < 40; round++) {
            plan = stage.round(wanted, List.copyOf(pods.values()));
            if (!plan.actions().isEmpty() && plan.actions().get(0) instanceof Action.Restart restart) {
                restarted.add(restart.pod().name());
                return List.of();
            }
            if (plan.lookups().isEmpty() && plan.actions().isEmpty()) {
                stage.memory.brokers().keepResultsOf(BrokerTask.idsOf(plan.tasks()));
                List<BrokerTask> open = stage.openTasks(plan);
                if (open.stream().noneMatch(this::answer)) {
                    return open;
                }
            }
        }
        throw new AssertionError("The planner does not come to rest: " + plan.tasks());
    }

    private boolean answer(BrokerTask task) {
        if (task instanceof ReadNodeStatuses statuses) {
            stage.report(statuses, reports, logs);
            return true;
        }
        if (task instanceof ReadPlacement take) {
            stage.report(
                    take,
                    new Placement(
                            members,
                            queues.stream()
                                    .filter(queue -> concerns(take, queue))
                                    .toList(),
                            List.of(),
                            take.scope().purpose() == Placement.Purpose.LEAVING ? outside : List.of()));
            return true;
        }
        return false;
    }

    private static boolean concerns(ReadPlacement take, Placement.Queue queue) {
        return take.scope().purpose() == Placement.Purpose.LEAVING
                ? take.scope().nodes().stream()
                        .limit(queue.type() == Placement.Type.CLASSIC ? Long.MAX_VALUE : 1)
                        .anyMatch(node -> queue.on(node).isPresent())
                : queue.type() != Placement.Type.CLASSIC;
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
    static Placement.Queue quorum(Placement.State... states) {
        List<Placement.Replica> replicas = IntStream.range(0, states.length)
                .mapToObj(ordinal -> new Placement.Replica(NAMES.node(ordinal), states[ordinal]))
                .toList();
        boolean hasLeader = List.of(states).contains(Placement.State.IN_SYNC);
        return new Placement.Queue("/", "idle", Placement.Type.QUORUM, 3, hasLeader, replicas);
    }

    String status() {
        return plan.status().orElseThrow().conditions().toString();
    }

    static Placement.Queue queue(Placement.Type type, int home) {
        return new Placement.Queue(
                "/",
                type.name(),
                type,
                3,
                true,
                List.of(new Placement.Replica(NAMES.node(home), Placement.State.IN_SYNC)));
    }

    static Set<String> nodes(int size) {
        return IntStream.range(0, size).mapToObj(NAMES::node).collect(toSet());
    }
}
