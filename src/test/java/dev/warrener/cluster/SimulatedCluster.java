package dev.warrener.cluster;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.Placement;
import dev.warrener.broker.Version;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.testing.Mirror;
import dev.warrener.testing.TestNamespace;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * What the simulated brokers of one cluster hold. Nodes go by their pods' names, and join as soon as their pod exists. A
 * command that a real node would refuse throws {@link IllegalStateException}; one that would harm it is recorded.
 */
public final class SimulatedCluster {
    static final String ERLANG = "27";
    static final String DATA_ID = "rabbitmq-cluster-id-simulated";

    private record Queue(int target, Set<String> seats) {}

    private final SimulatedBrokers faults;
    private final Mirror pods;
    private final Names names;
    private final String podPrefix;
    private final Set<String> joined = new HashSet<>();
    private final Set<String> forgotten = new HashSet<>();
    private final Set<String> stoppedUids = new HashSet<>();
    private final Set<String> drainedUids = new HashSet<>();
    private final Map<String, Queue> queues = new TreeMap<>();
    private final Map<String, String> facts = new TreeMap<>();
    private Optional<String> login = Optional.empty();
    private List<String> rebalancedUids = List.of();

    SimulatedCluster(TestNamespace namespace, String name, SimulatedBrokers faults) {
        this.faults = faults;
        pods = namespace.mirror("Pod");
        names = Names.of(Kind.RABBITMQ_CLUSTER.ref(namespace.name(), name));
        podPrefix = name + "-server-";
    }

    /** Declares a quorum queue on these nodes, which then stay members until they are forgotten. */
    public synchronized void declare(String queue, int... ordinals) {
        List<String> seats = IntStream.of(ordinals).mapToObj(names::pod).toList();
        queues.put(queue, new Queue(seats.size(), new TreeSet<>(seats)));
        joined.addAll(seats);
    }

    /** Whether the pod would pass its readiness probe. */
    public synchronized boolean serves(String pod) {
        return runs(pod) && !drainedUids.contains(uid(pod));
    }

    /** All that the operator has done to the brokers and that lasts. */
    public synchronized Map<String, String> state() {
        Map<String, String> state = new TreeMap<>(facts);
        state.put("members", members().toString());
        state.put("serving", members().stream().filter(this::serves).toList().toString());
        state.put("rebalanced since the last restart", Boolean.toString(rebalancedUids.equals(uids())));
        login.ifPresent(set -> state.put("password", set.replaceFirst(".*?:", "")));
        queues.forEach((name, queue) -> state.put("queue " + name, queue.seats().toString()));
        return state;
    }

    String node(String pod) {
        return names.node(names.ordinalOf(pod).orElseThrow());
    }

    String version(String pod) {
        return pods.find(pod)
                .flatMap(found -> Version.ofImage(Json.text(found, "/spec/containers/0/image")))
                .map(Version::toString)
                .orElse("4.2.5");
    }

    synchronized List<String> members() {
        return Stream.concat(joined.stream(), pods.names(podPrefix).stream())
                .filter(not(forgotten::contains))
                .distinct()
                .sorted()
                .toList();
    }

    boolean exists(String pod) {
        return pods.find(pod).isPresent();
    }

    synchronized boolean isStopped(String pod) {
        return stoppedUids.contains(uid(pod));
    }

    boolean runs(String pod) {
        return exists(pod) && !isStopped(pod);
    }

    /** Until a user has been set, any is let in. */
    synchronized boolean admits(String userAndPassword) {
        return login.map(userAndPassword::equals).orElse(true);
    }

    synchronized void setUser(String username, String password) {
        login = Optional.of(username + ":" + password);
    }

    synchronized void recordFact(String fact, String value) {
        facts.put(fact, value);
    }

    synchronized void rebalance() {
        rebalancedUids = uids();
    }

    synchronized Placement placement(List<String> nodes, boolean leaving) {
        List<Placement.Queue> concerned = queues.keySet().stream()
                .map(this::describe)
                .filter(queue -> leaving
                        ? queue.on(nodes.get(0)).isPresent()
                        : !queue.isWhole()
                                || (!nodes.isEmpty() && queue.replicas().size() < queue.target()))
                .toList();
        List<Placement.Outside> outside = nodes.stream()
                .filter(node -> leaving && members().contains(podOf(node)))
                .map(node -> new Placement.Outside(node, true, 0, 0))
                .toList();
        return new Placement(members().stream().map(this::node).collect(toSet()), concerned, List.of(), outside);
    }

    /** What would lose its majority without that node, in the form of RabbitMQ's own check. */
    synchronized JsonNode dependingOn(String pod) {
        ArrayNode found = Json.array();
        Stream<String> named = faults.critical.contains(pod) ? Stream.of("payouts") : Stream.empty();
        Stream<String> declared = queues.keySet().stream()
                .filter(name -> isCritical(pod, queues.get(name).seats()));
        Stream.concat(named, declared)
                .distinct()
                .forEach(name -> found.addObject()
                        .put("name", name)
                        .put("virtual_host", "/")
                        .put("type", "rabbit_quorum_queue"));
        if (hasKhepri(pod) && isCritical(pod, members())) {
            found.addObject().put("name", "rabbitmq_metadata").put("type", "process");
        }
        return found;
    }

    JsonNode flags(String pod) {
        ArrayNode flags = Json.array();
        BiConsumer<String, String> add = (name, state) ->
                flags.addObject().put("name", name).put("state", state).put("stability", "stable");
        faults.disabledFlags.forEach(name -> add.accept(name, "disabled"));
        if (hasKhepri(pod)) {
            add.accept("khepri_db", "enabled");
        }
        return flags;
    }

    List<String> alarms(String pod) {
        return faults.shortOfDisk.contains(pod) ? List.of("disk") : List.of();
    }

    synchronized int queueCount() {
        return queues.size();
    }

    /** Returns whether the node had been closed. */
    synchronized boolean reopen(String pod, boolean whoeverClosed) {
        boolean closed = whoeverClosed || drainedUids.contains(uid(pod));
        if (closed) {
            setStopped(pod, false);
            setDrained(pod, false);
            forgotten.remove(pod);
        }
        return closed;
    }

    synchronized void move(Placement.Move move) {
        Set<String> seats = queues.get(move.queue()).seats();
        switch (move.change()) {
            case ADD, RESEAT -> seats.add(podOf(move.node()));
            case REMOVE -> seats.remove(podOf(move.node()));
            case REFILL -> throw new UnsupportedOperationException("no simulated member lacks its log");
        }
        if (seats.isEmpty()) {
            recordFact("harm to " + move.queue(), "its last member was removed");
        }
    }

    synchronized void setStopped(String pod, boolean stopped) {
        toggle(stoppedUids, pod, stopped);
    }

    synchronized void setDrained(String pod, boolean drained) {
        toggle(drainedUids, pod, drained);
    }

    synchronized void reset(String pod) {
        requireStopped(pod);
        recordLostMembers(pod, "reset");
        recordFact(pod + " was reset", "true");
        forgotten.add(pod);
    }

    synchronized void forget(String node) {
        String pod = podOf(node);
        requireStopped(pod);
        if (!members().contains(pod)) {
            throw new IllegalStateException(node + " is not a member");
        }
        recordLostMembers(pod, "forgotten");
        forgotten.add(pod);
    }

    private Placement.Queue describe(String name) {
        Queue queue = queues.get(name);
        List<Placement.Replica> replicas = queue.seats().stream()
                .map(pod ->
                        new Placement.Replica(node(pod), serves(pod) ? Placement.State.IN_SYNC : Placement.State.DOWN))
                .toList();
        return new Placement.Queue("/", name, Placement.Type.QUORUM, queue.target(), true, replicas);
    }

    private boolean hasKhepri(String pod) {
        return Version.parse(version(pod)).orElseThrow().isAtLeast(new Version(4, 2, 0));
    }

    private boolean isCritical(String pod, Collection<String> seats) {
        long running = seats.stream().filter(this::runs).count();
        return members().size() > 1 && seats.contains(pod) && running <= seats.size() / 2 + 1;
    }

    private void recordLostMembers(String pod, String how) {
        queues.forEach((name, queue) -> {
            if (queue.seats().remove(pod)) {
                recordFact("harm to " + name, pod + " was " + how + " while it had a member");
            }
        });
    }

    private void requireStopped(String pod) {
        if (runs(pod)) {
            throw new IllegalStateException("RabbitMQ must be stopped on " + node(pod));
        }
    }

    private void toggle(Set<String> uids, String pod, boolean on) {
        if (on) {
            uids.add(uid(pod));
        } else {
            uids.remove(uid(pod));
        }
    }

    private List<String> uids() {
        return pods.names(podPrefix).stream().map(this::uid).toList();
    }

    private String uid(String pod) {
        return pods.find(pod).map(found -> Json.text(found, "/metadata/uid")).orElse("");
    }

    private static String podOf(String node) {
        return node.replaceFirst("^[^@]*@([^.]*).*", "$1");
    }
}
