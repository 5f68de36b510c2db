package dev.warrener.broker;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where queues have their members, and what those hold. It lists only the queues that leave something to do: the first
 * few, and one of each trouble that a node can be part of. The rest show up as those are dealt with.
 *
 * @param members the nodes of the cluster
 * @param internal the metadata store and the stream coordinator, where they are replicated logs
 * @param outside what each leaving node keeps in no queue
 */
public record Placement(Set<String> members, List<Queue> queues, List<Queue> internal, List<Outside> outside) {
    public Placement {
        // An answer that lacks one of these must fail, and not read as "nothing to do".
        members = Set.copyOf(members);
        queues = List.copyOf(queues);
        internal = List.copyOf(internal);
        outside = List.copyOf(outside);
    }

    /** What the nodes that it was taken for are about to do. */
    public enum Purpose {
        /** They are given in the order in which they leave. */
        LEAVING,
        /** With no nodes, this checks that every member holds its log. */
        FILLING
    }

    public enum Type {
        /** Durable, and on one node only. */
        CLASSIC,
        QUORUM,
        STREAM,
        /** Not a queue, but the replicated log that manages the streams. */
        COORDINATOR,
        /** Not a queue, but Khepri, whose members are the cluster's. */
        METADATA
    }

    public enum State {
        /** It votes, and has shown all that was committed. */
        IN_SYNC,
        /** It has shown all that was committed, and a person has taken its vote away. */
        NON_VOTER,
        /** It was added lately, and gets no vote until it has caught up. */
        JOINING,
        /** It has a log, but has not shown all of it. */
        BEHIND,
        /** It runs and RabbitMQ counts it as a voter, but it has no log. */
        EMPTY,
        /** Its node runs, and has no trace of it. */
        ABSENT,
        /** It does not run, or its answer is not understood. */
        DOWN
    }

    public record Replica(String node, State state) {
        public Replica {
            requireNonNull(node);
            requireNonNull(state);
        }

        public boolean holdsLog() {
            return state == State.IN_SYNC || state == State.NON_VOTER;
        }
    }

    /**
     * A queue, or another replicated log.
     *
     * @param target the group size that it was declared with, or else three
     * @param hasLeader whether it has a leader that holds all that any member knows to be committed
     */
    public record Queue(String vhost, String name, Type type, int target, boolean hasLeader, List<Replica> replicas) {
        public Queue {
            requireNonNull(type);
            replicas = List.copyOf(replicas);
        }

        public Optional<Replica> on(String node) {
            return replicas.stream()
                    .filter(replica -> replica.node().equals(node))
                    .findFirst();
        }

        /** Whether it has a leader, and every member holds its log. */
        public boolean isWhole() {
            return hasLeader && replicas.stream().allMatch(Replica::holdsLog);
        }

        /** How many members on other nodes than that count towards a majority. */
        public long inSyncWithout(String node) {
            return replicas.stream()
                    .filter(replica -> !replica.node().equals(node) && replica.state() == State.IN_SYNC)
                    .count();
        }

        public Move change(Change change, String node) {
            return new Move(vhost, name, type, node, change);
        }

        @Override
        public String toString() {
            return type == Type.COORDINATOR || type == Type.METADATA ? name : describeQueue(vhost, name);
        }
    }

    /**
     * A node's retained MQTT messages, and those in delayed-message exchanges. Neither sort is replicated.
     *
     * @param counted false if the node could not tell
     */
    public record Outside(String node, boolean counted, long retained, long delayed) {
        public boolean isEmpty() {
            return counted && retained == 0 && delayed == 0;
        }
    }

    public enum Change {
        ADD,
        REMOVE,
        /** Removes a member and adds it again. The broker sees that through even if its caller dies. */
        RESEAT,
        /** Appends an entry that changes nothing, upon which the leader sends its members what they lack. */
        REFILL
    }

    /** A change to a queue's member on one node. */
    public record Move(String vhost, String queue, Type type, String node, Change change) {
        @Override
        public String toString() {
            return switch (change) {
                case ADD -> "add " + node + " to " + queue;
                case REMOVE -> "remove " + node + " from " + queue;
                case RESEAT -> "reseat " + node + " in " + queue;
                case REFILL -> "refill " + node + " in " + queue;
            };
        }
    }

    /** The internal logs first, since the queues depend on them. */
    public Stream<Queue> logs() {
        return Stream.concat(internal.stream(), queues.stream()).filter(queue -> queue.type() != Type.CLASSIC);
    }

    /** How many nodes, queues and members it holds. */
    public int entries() {
        Stream<Queue> all = Stream.concat(internal.stream(), queues.stream());
        return members.size()
                + outside.size()
                + all.mapToInt(queue -> 1 + queue.replicas.size()).sum();
    }

    public boolean hasQueueOn(String node) {
        return queues.stream().anyMatch(queue -> queue.on(node).isPresent());
    }

    /** The nodes that the stream coordinator should have a member on, and has none. */
    public List<String> nodesMissingFrom(Queue log) {
        return members.stream()
                .filter(node -> log.type() == Type.COORDINATOR && log.on(node).isEmpty())
                .sorted()
                .toList();
    }

    /** The logs that lack a leader, a member, or a member's copy. */
    public Stream<Queue> incomplete() {
        return logs().filter(log -> !log.isWhole() || !nodesMissingFrom(log).isEmpty());
    }

    /** What RabbitMQ's own check may miss: the logs whose majority, of members that hold them, depends on that node. */
    public List<String> dependingOn(String node) {
        return logs().filter(log -> !log.isWhole())
                .filter(log -> log.on(node)
                        .filter(own -> own.state() == State.IN_SYNC || own.state() == State.BEHIND)
                        .isPresent())
                .filter(log -> log.inSyncWithout(node) <= log.replicas().size() / 2)
                .map(Queue::toString)
                .toList();
    }

    static String describeQueue(String vhost, String name) {
        return "queue '%s' in vhost '%s'".formatted(name, vhost);
    }
}
