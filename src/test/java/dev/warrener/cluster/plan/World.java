package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.broker.Placement.Replica;
import dev.warrener.broker.Placement.State;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.Distribution;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Meta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A random cluster, of which the planner learns only what pods show and what brokers answer. */
final class World {
    enum Broker {
        READY,
        /** Its pod is not ready, but it votes. */
        UNREADY,
        /** Its container runs, but RabbitMQ does not. */
        STOPPED,
        CRASHED
    }

    record Node(int ordinal, Broker broker, boolean outdated, boolean answers) {
        boolean votes() {
            return broker == Broker.READY || broker == Broker.UNREADY;
        }

        String name() {
            return NAMES.node(ordinal);
        }
    }

    static final Names NAMES = new Names("shop", "mq");
    static final String STATEFUL_SET_UID = "set";

    final List<Node> nodes = new ArrayList<>();
    final List<Placement.Queue> queues = new ArrayList<>();
    final int wanted;

    World(Random random) {
        int size = 1 + random.nextInt(5);
        boolean rolling = random.nextBoolean();
        for (int ordinal = 0; ordinal < size; ordinal++) {
            Broker broker = random.nextInt(4) > 0 ? Broker.READY : Broker.values()[random.nextInt(4)];
            nodes.add(new Node(ordinal, broker, rolling && random.nextInt(4) > 0, random.nextInt(8) > 0));
        }
        for (int queue = random.nextInt(4); queue > 0; queue--) {
            queues.add(randomQueue("q" + queue, random));
        }
        wanted = random.nextBoolean() ? size : 1 + random.nextInt(size);
    }

    /** Whether a queue or the metadata store has a majority now that it would not have without this node. */
    boolean dependsOn(Node node) {
        Stream<List<String>> groups = Stream.concat(
                Stream.of(nodes.stream().map(Node::name).toList()),
                queues.stream()
                        .filter(queue -> queue.type() != Placement.Type.CLASSIC)
                        .map(queue ->
                                queue.replicas().stream().map(Replica::node).toList()));
        return node.votes()
                && groups.filter(group -> group.contains(node.name())).anyMatch(group -> {
                    long voting = nodes.stream()
                            .filter(member -> member.votes() && group.contains(member.name()))
                            .count();
                    return voting == group.size() / 2 + 1;
                });
    }

    List<BrokerPod> pods() {
        return nodes.stream().map(node -> pod(node, false)).toList();
    }

    Map<String, NodeReport> reports(List<BrokerPod> asked) {
        Map<String, NodeReport> reports = new HashMap<>();
        for (BrokerPod pod : asked) {
            Node node = nodeOf(pod);
            if (node.answers()) {
                reports.put(pod.name(), report(node));
            }
        }
        return reports;
    }

    Placement placement(String leaving) {
        return new Placement(
                names(node -> true),
                queues.stream().filter(queue -> queue.on(leaving).isPresent()).toList(),
                List.of(),
                List.of());
    }

    Node nodeOf(BrokerPod pod) {
        return nodes.get(NAMES.ordinalOf(pod.name()).orElseThrow());
    }

    private Placement.Queue randomQueue(String name, Random random) {
        Placement.Type type = List.of(
                        Placement.Type.CLASSIC, Placement.Type.QUORUM, Placement.Type.QUORUM, Placement.Type.STREAM)
                .get(random.nextInt(4));
        List<Node> homes = new ArrayList<>(nodes);
        Collections.shuffle(homes, random);
        List<Replica> replicas = homes.stream()
                .limit(type == Placement.Type.CLASSIC ? 1 : 1 + random.nextInt(nodes.size()))
                .map(home -> new Replica(
                        home.name(),
                        !home.votes() ? State.DOWN : random.nextInt(4) > 0 ? State.IN_SYNC : State.JOINING))
                .toList();
        return new Placement.Queue("/", name, type, 1 + random.nextInt(5), true, replicas);
    }

    private NodeReport report(Node node) {
        return report(names(member -> node.votes()), names(member -> node.votes() && member.votes()), dependsOn(node));
    }

    /** A broker that does not run lists no members. */
    static NodeReport report(Set<String> members, Set<String> running, boolean critical) {
        return report(members, running, critical, "4.2.5", new NodeReport.Data("data", true, Optional.of(List.of())));
    }

    static NodeReport report(
            Set<String> members, Set<String> running, boolean critical, String version, NodeReport.Data data) {
        return new NodeReport(
                !members.isEmpty(),
                version,
                "27",
                members,
                running,
                false,
                List.of(),
                Optional.of(critical ? List.of("something") : List.of()),
                new NodeReport.Flags(List.of(), true),
                data);
    }

    private Set<String> names(Predicate<Node> which) {
        return nodes.stream().filter(which).map(Node::name).collect(toSet());
    }

    static BrokerPod pod(Node node, boolean startedEmpty) {
        return pod(node, startedEmpty, Fixtures.IMAGE);
    }

    static BrokerPod pod(Node node, boolean startedEmpty, String image) {
        Optional<Instant> longAgo = Optional.of(Instant.EPOCH.minusSeconds(3600));
        return new BrokerPod(
                Kind.POD.ref("shop", NAMES.pod(node.ordinal())),
                "pod-" + node.ordinal(),
                Optional.of(new Meta.Owner("StatefulSet", "mq-server", STATEFUL_SET_UID)),
                node.outdated() ? "old" : "new",
                new BrokerPod.Origin(image, "config", "", false, Distribution.Sign.NONE),
                "",
                startedEmpty,
                true,
                longAgo.filter(unused -> node.broker() != Broker.CRASHED),
                longAgo.filter(unused -> node.broker() == Broker.READY),
                Optional.empty(),
                Optional.empty(),
                false,
                Optional.empty(),
                Optional.empty());
    }

    @Override
    public String toString() {
        return "wanted " + wanted + " of " + nodes + " with "
                + queues.stream()
                        .map(queue -> queue.type() + " " + queue.replicas())
                        .toList();
    }
}
