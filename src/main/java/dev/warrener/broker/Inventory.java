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
        BEHIND,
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
            return new Move(vhost, name, type, node, true);
        }

        public Move remove(String node) {
            return new Move(vhost, name, type, node, false);
        }

        @Override
        public String toString() {
            return type == Type.COORDINATOR ? name : describeQueue(vhost, name);
        }
    }

    /** Gives a queue a member on a node, or takes one away. */
    public record Move(String vhost, String queue, Type type, String node, boolean add) {
        @Override
        public String toString() {
            return (add ? "add %s to %s" : "remove %s from %s").formatted(node, queue);
        }
    }

    static String describeQueue(String vhost, String name) {
        return "queue '%s' in vhost '%s'".formatted(name, vhost);
    }
}
