package dev.warrener.broker;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where queues have their members, as far as some nodes that are leaving or being filled are concerned. It holds only
 * the first few such queues; the rest show up as those are dealt with.
 *
 * @param members the nodes of the cluster
 */
public record Inventory(Set<String> members, List<Queue> queues) {
    /** What the nodes that it was taken for are about to do. */
    public enum Purpose {
        LEAVING,
        FILLING
    }

    public enum Type {
        /** Durable, and on one node only. */
        CLASSIC,
        QUORUM,
        STREAM,
        /** Not a queue, but the replicated log that manages the streams. It adds members by itself. */
        COORDINATOR
    }

    public enum State {
        /** It votes, and has all that was committed. */
        IN_SYNC,
        /** It was added lately, and gets no vote until it has caught up. */
        JOINING,
        /** It has a log, but not all of it yet. */
        BEHIND,
        /** It runs and counts as a voter, but has lost its log. */
        EMPTY,
        DOWN
    }

    public record Replica(String node, State state) {}

    /** The target is the group size that it was declared with, or else three. */
    public record Queue(String vhost, String name, Type type, int target, List<Replica> replicas) {
        public Optional<Replica> on(String node) {
            return replicas.stream()
                    .filter(replica -> replica.node().equals(node))
                    .findFirst();
        }

        public Move add(String node) {
            return new Move(vhost, name, type, node, Change.ADD);
        }

        public Move remove(String node) {
            return new Move(vhost, name, type, node, Change.REMOVE);
        }

        public Move reseat(String node) {
            return new Move(vhost, name, type, node, Change.RESEAT);
        }

        @Override
        public String toString() {
            return type == Type.COORDINATOR ? name : describeQueue(vhost, name);
        }
    }

    public enum Change {
        ADD,
        REMOVE,
        /** Removes a member and adds it again. The broker sees that through even if its caller dies. */
        RESEAT
    }

    /** A change to a queue's member on one node. */
    public record Move(String vhost, String queue, Type type, String node, Change change) {
        @Override
        public String toString() {
            return switch (change) {
                case ADD -> "add " + node + " to " + queue;
                case REMOVE -> "remove " + node + " from " + queue;
                case RESEAT -> "reseat " + node + " in " + queue;
            };
        }
    }

    static String describeQueue(String vhost, String name) {
        return "queue '%s' in vhost '%s'".formatted(name, vhost);
    }
}
