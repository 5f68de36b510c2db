package dev.warrener.broker;

import dev.warrener.limit.Excerpt;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What one node says of itself and of its cluster. Nodes are named as RabbitMQ names them.
 *
 * @param running false if only the Erlang runtime is up, and then nothing else is known
 * @param partitioned whether Mnesia has noted a partition; never so with Khepri
 * @param alarms the resources that it is short of
 * @param critical what would lose its majority if this node stopped; empty if the node could not tell
 */
public record NodeReport(
        boolean running,
        String version,
        String erlang,
        Set<String> members,
        Set<String> runningMembers,
        boolean partitioned,
        List<String> alarms,
        Optional<List<String>> critical,
        Flags flags,
        Data data) {

    /** A cluster may list nodes that have left, or that somebody has joined by hand. */
    private static final int MOST_MEMBERS = 200;

    private static final int MOST_FEATURES = 200;
    private static final int LONGEST_NAME = 255;
    private static final int LONGEST_VERSION = 64;

    /** One is enough to decide on, and to name. */
    private static final int MOST_EXAMPLES = 20;

    private static final int LONGEST_EXAMPLE = 600;

    /** Throws a {@link BrokerException} for a list that is past its limit and would mislead if it were cut. */
    public NodeReport {
        version = Excerpt.of(version, LONGEST_VERSION);
        erlang = Excerpt.of(erlang, LONGEST_VERSION);
        requireWithinLimits(members, MOST_MEMBERS, "nodes");
        requireWithinLimits(runningMembers, MOST_MEMBERS, "nodes");
        alarms = examples(alarms);
        critical = critical.map(NodeReport::examples);
    }

    /** How many names and descriptions it holds. */
    public int entries() {
        int examples = critical.map(List::size).orElse(0)
                + data.unmirrored.map(List::size).orElse(0);
        return members.size() + runningMembers.size() + alarms.size() + flags.disabledStable.size() + examples;
    }

    /**
     * What the node's metadata says of the data.
     *
     * @param id RabbitMQ's name for the cluster's data, drawn when its first node is empty; "" if the node did not say
     * @param mayHaveQueues false only if the node has counted none
     * @param unmirrored its mirrored queues that have no mirror in sync; empty if the node could not tell
     */
    public record Data(String id, boolean mayHaveQueues, Optional<List<String>> unmirrored) {
        public static final Data UNKNOWN = new Data("", true, Optional.empty());

        public Data {
            id = Excerpt.of(id, LONGEST_NAME);
            unmirrored = unmirrored.map(NodeReport::examples);
        }

        static Data of(JsonNode id, JsonNode queues, Optional<List<String>> unmirrored) {
            return new Data(id.stringValueOpt().orElse(""), !isZero(queues), unmirrored);
        }

        static boolean isZero(JsonNode count) {
            return count.isIntegralNumber() && count.asLong() == 0;
        }
    }

    public NodeReport withCritical(Optional<List<String>> other) {
        return new NodeReport(
                running, version, erlang, members, runningMembers, partitioned, alarms, other, flags, data);
    }

    /** The feature flags that an upgrade depends on. One that is still being enabled counts as disabled. */
    public record Flags(List<String> disabledStable, boolean khepri) {
        public Flags {
            disabledStable = features(disabledStable);
        }

        static Flags of(JsonNode flags) {
            return new Flags(
                    names(flags.valueStream()
                            .filter(flag -> is(flag, "state", "disabled") || is(flag, "state", "state_changing"))
                            .filter(flag -> is(flag, "stability", "stable"))),
                    flags.valueStream()
                            .anyMatch(flag -> is(flag, "name", "khepri_db") && is(flag, "state", "enabled")));
        }

        private static boolean is(JsonNode flag, String field, String value) {
            return flag.path(field).asString("").equals(value);
        }
    }

    static List<String> describeCritical(JsonNode entries) {
        return examples(entries.valueStream().map(NodeReport::describe).sorted().toList());
    }

    static List<String> features(List<String> names) {
        requireWithinLimits(names, MOST_FEATURES, "features");
        return names;
    }

    private static List<String> examples(List<String> all) {
        return all.stream()
                .limit(MOST_EXAMPLES)
                .map(text -> Excerpt.of(text, LONGEST_EXAMPLE))
                .toList();
    }

    private static void requireWithinLimits(Collection<String> names, int most, String what) {
        if (names.size() > most || names.stream().anyMatch(name -> name.length() > LONGEST_NAME)) {
            throw new BrokerException("the broker lists more than %d %s, or one whose name has more than %d characters"
                    .formatted(most, what, LONGEST_NAME));
        }
    }

    static List<String> names(Stream<JsonNode> entries) {
        return entries.map(entry -> entry.path("name").asString("")).sorted().toList();
    }

    private static String describe(JsonNode entry) {
        String name = entry.path("name").asString("");
        if (entry.path("type").asString("").equals("process")) {
            return name.equals("rabbitmq_metadata") ? "the metadata store" : "the stream coordinator";
        }
        return Placement.describeQueue(entry.path("virtual_host").asString(""), name);
    }
}
