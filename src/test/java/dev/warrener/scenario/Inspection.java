package dev.warrener.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Asks RabbitMQ's CLI whether one green status is true. None of these commands writes to a log. Each costs a second of
 * CPU, so a later look repeats only what has not passed.
 */
final class Inspection {
    private static final Pattern POD_NAME = Pattern.compile(Pod.PREFIX + "\\d+");

    /** @param emptyMember a member has nothing at all, which no lag explains */
    record Complaint(String text, boolean emptyMember) {}

    private record Check(String subject, List<String> command, Function<JsonNode, Optional<Complaint>> rule) {}

    private final Pods pods;
    private final Status status;
    private final List<Pod> brokers;
    private final Set<String> expectedNodes;
    private final List<Check> open = new ArrayList<>();
    // A busy log moves on, so its members are held to what was committed at the first look.
    private final Map<String, Long> committed = new HashMap<>();
    private final Map<Queue, Integer> memberCounts = new HashMap<>();

    Inspection(Pods pods, Status status, List<Pod> brokers) {
        this.pods = pods;
        this.status = status;
        this.brokers = brokers;
        expectedNodes = IntStream.range(0, status.replicas())
                .mapToObj(ordinal -> Pod.PREFIX + ordinal)
                .collect(Collectors.toCollection(TreeSet::new));

        // The idle queues come first, since they show most, and the next step may cut the inspection short.
        Queue.ALL.stream().filter(queue -> !queue.busy()).forEach(this::addCheck);
        Queue.ALL.stream().filter(Queue::busy).forEach(this::addCheck);
        open.add(new Check("the cluster", List.of("rabbitmqctl", "cluster_status"), this::checkNodes));
        open.add(new Check(
                "the metadata store", List.of("rabbitmq-diagnostics", "metadata_store_status"), this::checkMetadata));
        open.add(new Check(
                "the stream coordinator", List.of("rabbitmq-streams", "coordinator_status"), this::checkCoordinator));
    }

    private void addCheck(Queue queue) {
        if (!queue.isReplicated()) {
            return;
        }
        boolean stream = queue.type() == Queue.Type.STREAM;
        List<String> command = stream
                ? List.of("rabbitmq-streams", "stream_status", "--vhost", queue.vhost(), queue.name())
                : List.of("rabbitmq-queues", "quorum_status", "--vhost", queue.vhost(), queue.name());
        open.add(new Check(queue.toString(), command, rows -> {
            Replicas replicas = stream ? Replicas.ofStream(rows) : Replicas.ofRaft(rows);
            memberCounts.put(queue, replicas.members().size());
            return checkLog(queue.toString(), replicas);
        }));
    }

    /** Returns what is wrong. It gives up once the answers no longer matter. */
    List<Complaint> look(BooleanSupplier stillMatters) {
        boolean podsFit = brokers.stream().map(Pod::name).toList().equals(List.copyOf(expectedNodes))
                && brokers.stream().allMatch(pod -> pod.serves() && pod.image().equals(status.image()));
        if (!podsFit) {
            String text = "the spec asks for %d of %s, and the pods are %s";
            return List.of(new Complaint(text.formatted(status.replicas(), status.image(), brokers), false));
        }
        List<Complaint> complaints = new ArrayList<>();
        for (Check check : List.copyOf(open)) {
            if (!stillMatters.getAsBoolean()) {
                return List.of(new Complaint("the inspection was cut short", false));
            }
            run(check).ifPresentOrElse(complaints::add, () -> open.remove(check));
        }
        return complaints;
    }

    /** Of the replicated queue that has the fewest. */
    int fewestMembers() {
        return memberCounts.values().stream().min(Integer::compare).orElse(0);
    }

    private Optional<Complaint> run(Check check) {
        List<String> command = new ArrayList<>(check.command());
        command.addAll(List.of("--formatter", "json"));
        Pods.Output output = pods.exec(brokers.get(0), command.toArray(String[]::new));
        if (!output.succeeded()) {
            return complain("%s has no status: %s".formatted(check.subject(), output.text()));
        }
        try {
            return check.rule().apply(JsonMapper.shared().readTree(output.text()));
        } catch (JacksonException e) {
            return complain("the status of %s is not understood: %s".formatted(check.subject(), output.text()));
        }
    }

    private Optional<Complaint> checkNodes(JsonNode answer) {
        Set<String> members = podNames(answer.path("disk_nodes"));
        Set<String> running = podNames(answer.path("running_nodes"));
        if (members.equals(expectedNodes) && running.equals(expectedNodes)) {
            return Optional.empty();
        }
        return complain("the cluster should have %d nodes, but its members are %s, of which %s run"
                .formatted(expectedNodes.size(), members, running));
    }

    private Optional<Complaint> checkMetadata(JsonNode rows) {
        if (rows.path(0).path("Metadata Store").asString("").equals("mnesia")) {
            return Optional.empty();
        }
        Replicas replicas = Replicas.ofRaft(rows);
        if (replicas.members().size() != expectedNodes.size()) {
            return complain("the metadata store has the members " + replicas.members());
        }
        return checkLog("the metadata store", replicas);
    }

    private Optional<Complaint> checkCoordinator(JsonNode rows) {
        return checkLog("the stream coordinator", Replicas.ofRaft(rows));
    }

    private Optional<Complaint> checkLog(String subject, Replicas replicas) {
        if (replicas.committed().isEmpty()) {
            return complain("%s has no leader: %s".formatted(subject, replicas.members()));
        }
        long index = committed.computeIfAbsent(
                subject, unused -> replicas.committed().getAsLong());
        List<Replicas.Member> lacking = replicas.lacking(index);
        if (lacking.isEmpty()) {
            return Optional.empty();
        }
        String text = "%s is committed up to %d, which is not held by %s".formatted(subject, index, lacking);
        return Optional.of(new Complaint(text, !replicas.empty(index).isEmpty()));
    }

    /** By pattern, because 4.1 joins the names of the running nodes into one string. */
    private static Set<String> podNames(JsonNode nodes) {
        return POD_NAME.matcher(nodes.toString())
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<Complaint> complain(String text) {
        return Optional.of(new Complaint(text, false));
    }
}
