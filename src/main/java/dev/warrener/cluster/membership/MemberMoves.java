package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.broker.Placement.Change;
import dev.warrener.broker.Placement.Move;
import dev.warrener.broker.Placement.Queue;
import dev.warrener.broker.Placement.Replica;
import dev.warrener.broker.Placement.State;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.step.StatusReasons;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides which members of quorum queues and streams to add, remove and refill.
 *
 * <ul>
 *   <li>A member is removed only if a majority of those that stay is in sync. So no removal costs a majority or a last copy.
 *   <li>A leaving member is removed only when its replacement has caught up, so that a queue stays as redundant as the cluster allows.
 *   <li>Growth places members on the given nodes only, so a member that a person has removed stays removed.
 *   <li>A log with no leader is not touched: any change could make an empty member its leader.
 * </ul>
 */
public final class MemberMoves {
    public static final String AWAITING = "AwaitingMembers";

    /** No moves and no obstacle means that there is nothing left to do. */
    record Decision(List<Move> moves, Optional<StatusReason> obstacle) {
        static Decision blockedBy(StatusReason obstacle) {
            return new Decision(List.of(), Optional.of(obstacle));
        }

        boolean isDone() {
            return moves.isEmpty() && obstacle.isEmpty();
        }

        boolean isBlocked() {
            return moves.isEmpty() && obstacle.isPresent();
        }
    }

    /** A classic queue on any of the nodes that are to leave. */
    static Optional<StatusReason> lastCopy(Placement placement) {
        String wayOut = ". Delete that queue or declare it on another node, or set the replicas back";
        return placement.queues().stream()
                .filter(queue -> queue.type() == Placement.Type.CLASSIC)
                .findFirst()
                .map(queue -> queue.replicas().get(0).node() + " holds the only copy of the durable classic " + queue)
                .map(problem -> StatusReason.stall(StatusReasons.SCALE_DOWN_BLOCKED, problem + wayOut));
    }

    static Decision vacate(Placement placement, String leaving, List<String> staying) {
        Predicate<Queue> isUnsafe = log -> !log.hasLeader() || (isInternal(log) && !survivesWithout(log, leaving));
        List<Queue> unsafe = placement.logs().filter(isUnsafe).toList();
        if (!unsafe.isEmpty()) {
            return new Decision(refills(unsafe), awaiting(unsafe));
        }
        List<Move> moves = new ArrayList<>();
        List<Queue> lagging = new ArrayList<>();
        for (Queue queue : placement.queues()) {
            if (queue.on(leaving).isEmpty()) {
                continue;
            }
            Optional<String> vacancy = vacancy(queue, staying);
            if (queue.type() == Placement.Type.CLASSIC) {
                lagging.add(queue);
            } else if (vacancy.isPresent() && queue.replicas().size() <= queue.target()) {
                moves.add(queue.change(Change.ADD, vacancy.get()));
            } else if (survivesWithout(queue, leaving) && !awaitsReplacement(queue, leaving)) {
                moves.add(queue.change(Change.REMOVE, leaving));
            } else {
                lagging.add(queue);
            }
        }
        moves.addAll(refills(lagging));
        return new Decision(moves, awaiting(lagging));
    }

    /**
     * Repairs every log that is not whole, and gives the nodes, which hold nothing yet, their share of members.
     *
     * @param nodes may be none
     */
    static Decision fill(Placement placement, List<String> nodes) {
        List<Move> moves = new ArrayList<>();
        List<Queue> lagging = new ArrayList<>();
        for (Queue log : placement.logs().toList()) {
            Optional<Move> move = log.isWhole() ? growth(placement, log, nodes) : repair(placement, log, nodes);
            move.ifPresent(moves::add);
            if (move.isEmpty() && !log.isWhole()) {
                lagging.add(log);
            }
        }
        return new Decision(moves, awaiting(lagging));
    }

    private static Optional<Move> growth(Placement placement, Queue log, List<String> nodes) {
        Optional<String> vacancy = isInternal(log)
                ? placement.nodesMissingFrom(log).stream().findFirst()
                : vacancy(log, nodes).filter(unused -> log.replicas().size() < log.target());
        return vacancy.map(node -> log.change(Change.ADD, node));
    }

    private static Optional<Move> repair(Placement placement, Queue log, List<String> emptyNodes) {
        return refill(log)
                .or(() -> log.replicas().stream()
                        .filter(replica -> hasNothingToLose(placement, replica, emptyNodes))
                        .filter(replica -> log.hasLeader() && survivesWithout(log, replica.node()))
                        .findFirst()
                        .flatMap(lost -> replaceMember(log, lost)));
    }

    private static boolean hasNothingToLose(Placement placement, Replica replica, List<String> emptyNodes) {
        boolean dataIsGone =
                emptyNodes.contains(replica.node()) || !placement.members().contains(replica.node());
        return replica.state() == State.ABSENT || (replica.state() == State.DOWN && dataIsGone);
    }

    /** Streams start a member again without help, and the metadata store's members are the cluster's. */
    private static Optional<Move> replaceMember(Queue log, Replica lost) {
        return switch (log.type()) {
            case QUORUM -> Optional.of(log.change(Change.RESEAT, lost.node()));
            case COORDINATOR -> Optional.of(log.change(Change.REMOVE, lost.node()));
            case STREAM, METADATA, CLASSIC -> Optional.empty();
        };
    }

    private static List<Move> refills(List<Queue> logs) {
        return logs.stream().flatMap(log -> refill(log).stream()).toList();
    }

    /** The leader of an idle log sends a member nothing that it believes it to have. Streams copy without help. */
    private static Optional<Move> refill(Queue log) {
        return log.replicas().stream()
                .filter(replica -> log.hasLeader() && log.type() != Placement.Type.STREAM)
                .filter(replica -> replica.state() == State.EMPTY || replica.state() == State.BEHIND)
                .findFirst()
                .map(replica -> log.change(Change.REFILL, replica.node()));
    }

    private static boolean awaitsReplacement(Queue queue, String leaving) {
        return queue.replicas().stream()
                .anyMatch(replica -> !replica.node().equals(leaving) && isCatchingUp(queue, replica));
    }

    /** A stream's new member counts from the start, so it shows only by lacking the log. */
    private static boolean isCatchingUp(Queue queue, Replica replica) {
        return queue.type() == Placement.Type.STREAM ? !replica.holdsLog() : replica.state() == State.JOINING;
    }

    private static boolean survivesWithout(Queue queue, String node) {
        int staying = queue.replicas().size() - (queue.on(node).isPresent() ? 1 : 0);
        return queue.inSyncWithout(node) > staying / 2;
    }

    private static boolean isInternal(Queue log) {
        return log.type() == Placement.Type.METADATA || log.type() == Placement.Type.COORDINATOR;
    }

    /** Each queue starts looking at another node, so that new members spread evenly. */
    private static Optional<String> vacancy(Queue queue, List<String> nodes) {
        List<String> free =
                nodes.stream().filter(node -> queue.on(node).isEmpty()).toList();
        return free.isEmpty()
                ? Optional.empty()
                : Optional.of(free.get(Math.floorMod(queue.name().hashCode(), free.size())));
    }

    private static Optional<StatusReason> awaiting(List<Queue> lagging) {
        return lagging.stream().findFirst().map(queue -> new StatusReason(AWAITING, awaitingMessage(queue)));
    }

    public static String awaitingMessage(Queue log) {
        return "Waiting for the members of " + log + " to catch up";
    }
}
