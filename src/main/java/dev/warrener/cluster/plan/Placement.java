package dev.warrener.cluster.plan;

import dev.warrener.broker.Inventory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides which members of quorum queues and streams to add and remove.
 *
 * <ul>
 *   <li>A member is removed only if a majority of those that stay is in sync. So no removal costs a majority or a last copy.
 *   <li>A leaving member is removed only when its replacement has caught up, so that a queue stays as redundant as the cluster allows.
 *   <li>Growth places members on the given nodes only, so a member that a person has removed stays removed.
 * </ul>
 */
final class Placement {
    /** No moves and no obstacle means that there is nothing left to do. */
    record Decision(List<Inventory.Move> moves, Optional<Finding> obstacle) {
        boolean isDone() {
            return moves.isEmpty() && obstacle.isEmpty();
        }
    }

    private Placement() {}

    static Decision vacate(Inventory inventory, String leaving, List<String> staying) {
        // Nothing is moved for a scale down that cannot be finished.
        Optional<Inventory.Queue> lastCopy = inventory.queues().stream()
                .filter(queue -> queue.type() == Inventory.Type.CLASSIC
                        && queue.on(leaving).isPresent())
                .findFirst();
        if (lastCopy.isPresent()) {
            return new Decision(
                    List.of(),
                    Optional.of(new Finding(
                            "ScaleDownBlocked",
                            "%s holds the only copy of the durable classic %s. Delete that queue, or declare it on another node"
                                    .formatted(leaving, lastCopy.get()))));
        }
        List<Inventory.Move> moves = new ArrayList<>();
        List<Inventory.Queue> lagging = new ArrayList<>();
        for (Inventory.Queue queue : inventory.queues()) {
            if (queue.on(leaving).isEmpty()) {
                continue;
            }
            Optional<String> vacancy = vacancy(queue, staying);
            if (vacancy.isPresent() && queue.replicas().size() <= queue.target()) {
                moves.add(queue.add(vacancy.get()));
            } else if (survivesWithout(queue, leaving) && !awaitsReplacement(queue, leaving)) {
                moves.add(queue.remove(leaving));
            } else {
                lagging.add(queue);
            }
        }
        return new Decision(moves, awaiting(lagging));
    }

    /** A node that came back empty is still listed as a member of its old queues, which wait for a log that it has lost. */
    static Decision fill(Inventory inventory, List<String> nodes) {
        List<Inventory.Move> moves = new ArrayList<>();
        List<Inventory.Queue> lagging = new ArrayList<>();
        for (Inventory.Queue queue : inventory.queues()) {
            List<Inventory.Replica> unwell = queue.replicas().stream()
                    .filter(replica -> nodes.contains(replica.node()) && !isSeated(queue, replica))
                    .toList();
            Optional<String> vacancy =
                    vacancy(queue, nodes).filter(unused -> queue.replicas().size() < queue.target());
            if (unwell.isEmpty()) {
                vacancy.ifPresent(node -> moves.add(queue.add(node)));
                continue;
            }
            unwell.stream()
                    .filter(replica -> needsNewSeat(queue, replica) && survivesWithout(queue, replica.node()))
                    .findFirst()
                    .map(lost -> queue.type() == Inventory.Type.COORDINATOR
                            ? queue.remove(lost.node())
                            : queue.reseat(lost.node()))
                    .ifPresentOrElse(moves::add, () -> lagging.add(queue));
        }
        return new Decision(moves, awaiting(lagging));
    }

    /** Streams copy themselves to an empty member again without help. */
    private static boolean needsNewSeat(Inventory.Queue queue, Inventory.Replica replica) {
        return queue.type() != Inventory.Type.STREAM
                && (replica.state() == Inventory.State.DOWN || replica.state() == Inventory.State.EMPTY);
    }

    /** A voter that trails its leader needs no help, and a busy queue always has one. */
    private static boolean isSeated(Inventory.Queue queue, Inventory.Replica replica) {
        return replica.state() == Inventory.State.IN_SYNC
                || (replica.state() == Inventory.State.BEHIND && !isCatchingUp(queue, replica));
    }

    private static boolean awaitsReplacement(Inventory.Queue queue, String leaving) {
        return queue.replicas().stream()
                .anyMatch(replica -> !replica.node().equals(leaving) && isCatchingUp(queue, replica));
    }

    /** A stream's new member counts from the start, so it shows only by being behind. */
    private static boolean isCatchingUp(Inventory.Queue queue, Inventory.Replica replica) {
        return replica.state()
                == (queue.type() == Inventory.Type.STREAM ? Inventory.State.BEHIND : Inventory.State.JOINING);
    }

    private static boolean survivesWithout(Inventory.Queue queue, String node) {
        List<Inventory.Replica> staying = queue.replicas().stream()
                .filter(replica -> !replica.node().equals(node))
                .toList();
        return staying.stream()
                        .filter(replica -> replica.state() == Inventory.State.IN_SYNC)
                        .count()
                > staying.size() / 2;
    }

    /** Each queue starts looking at another node, so that new members spread evenly. */
    private static Optional<String> vacancy(Inventory.Queue queue, List<String> nodes) {
        List<String> free =
                nodes.stream().filter(node -> queue.on(node).isEmpty()).toList();
        return free.isEmpty()
                ? Optional.empty()
                : Optional.of(free.get(Math.floorMod(queue.name().hashCode(), free.size())));
    }

    private static Optional<Finding> awaiting(List<Inventory.Queue> lagging) {
        return lagging.stream()
                .findFirst()
                .map(queue -> new Finding("AwaitingMembers", "Waiting for the members of " + queue + " to catch up"));
    }
}
