package dev.warrener.cluster.membership;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Contents;
import dev.warrener.broker.NodeShell;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.function.Function;

/**
 * Takes nodes out of a cluster and puts them in. These are the only places where a node is reset, and each looks again,
 * at the last moment, at what the node holds: a plan may be seconds old. Each can be repeated from any point.
 */
record NodeReset(PodBrokers brokers) {
    Completable remove(MembershipChange.RemoveNode task) {
        NodeShell leaving = brokers.shell(task.pod());
        NodeShell peer = brokers.shell(task.via());
        Completable sendClientsAway = leaving.report().flatMapCompletable(full -> {
            if (full.booting()) {
                return Completable.error(new BrokerException(task.node() + " is still starting"));
            }
            if (!full.report().running()) {
                return Completable.complete();
            }
            // It has restarted since an earlier attempt removed it.
            boolean onItsOwn = full.report().members().stream().noneMatch(task.via()::isNode);
            List<BrokerPod> alone = List.of(task.pod());
            return onItsOwn ? reopenIfFails(alone, closeIfEmpty(alone, true)) : leaving.drain();
        });
        return sendClientsAway
                .andThen(peer.placement(List.of(task.node()), Placement.Purpose.LEAVING))
                .flatMapCompletable(placement -> leave(task, placement));
    }

    /**
     * The reset comes before the others forget the node, and mostly makes them. Cut short the other way round, a node
     * would be left with the data of a cluster that disowns it, and could never boot again.
     */
    private Completable leave(MembershipChange.RemoveNode task, Placement placement) {
        String node = task.node();
        if (placement.members().contains(node) && placement.outside().isEmpty()) {
            return Completable.error(new BrokerException(node + " cannot be reached from the other nodes"));
        }
        boolean losesMessages =
                !task.lossAccepted() && !placement.outside().stream().allMatch(Placement.Outside::isEmpty);
        if (placement.hasQueueOn(node) || losesMessages) {
            return Completable.error(new BrokerException(node + " has just been given a queue or a message"));
        }
        NodeShell leaving = brokers.shell(task.pod());
        NodeShell peer = brokers.shell(task.via());
        // Of two members, neither could change the coordinator once the other has stopped.
        List<Placement.Move> seat = placement.internal().stream()
                .filter(log ->
                        log.type() == Placement.Type.COORDINATOR && log.on(node).isPresent())
                .map(log -> log.change(Placement.Change.REMOVE, node))
                .toList();
        return (seat.isEmpty() ? Completable.complete() : peer.move(seat))
                .andThen(leaving.stopApp())
                .andThen(leaving.reset())
                .andThen(ifListed(peer, node, peer.forget(node)));
    }

    Completable rejoin(NodeTask.RejoinNode task) {
        NodeShell joining = brokers.shell(task.pod());
        NodeShell peer = brokers.shell(task.via());
        Completable join = closeIfEmpty(task.closes(), task.stillEmpty())
                .andThen(joining.stopApp())
                .andThen(ifListed(peer, task.node(), peer.unlist(task.node())))
                .andThen(joining.reset())
                .andThen(joining.join(task.viaNode()));
        return reopenIfFails(task.closes(), join).andThen(joining.reopen().ignoreElement());
    }

    private static Completable ifListed(NodeShell peer, String node, Completable removal) {
        return peer.report()
                .flatMapCompletable(full -> full.report().members().contains(node) ? removal : Completable.complete());
    }

    /**
     * Only the last count is proof. The first spares the clients of nodes that are going to be left alone. Each node is
     * asked, since only it knows what it keeps outside queues.
     */
    private Completable closeIfEmpty(List<BrokerPod> cluster, boolean startedEmpty) {
        Completable closed = requireEmpty(cluster, NodeShell::contents, startedEmpty)
                .andThen(requireEmpty(cluster, NodeShell::closeAndCount, startedEmpty));
        // A node that was still open may have routed a message to one that had been counted.
        return cluster.size() == 1 ? closed : closed.andThen(requireEmpty(cluster, NodeShell::contents, startedEmpty));
    }

    private Completable requireEmpty(
            List<BrokerPod> cluster, Function<NodeShell, Single<Contents>> count, boolean startedEmpty) {
        return Observable.fromIterable(cluster)
                .concatMapSingle(pod -> count.apply(brokers.shell(pod)))
                .all(contents -> contents.proveEmpty(cluster.size(), startedEmpty))
                .flatMapCompletable(empty -> empty
                        ? Completable.complete()
                        : Completable.error(new BrokerException(BrokerException.Fault.DECLINED, mayHoldData(cluster))));
    }

    private static String mayHoldData(List<BrokerPod> cluster) {
        String pods = cluster.stream().map(BrokerPod::name).sorted().collect(joining(" and "));
        return cluster.size() == 1
                ? "it may hold data of its own, so it is not reset. Save what you need, then delete its claim and its pod"
                : pods + " have formed another, which may hold data, so they are not reset."
                        + " Save what you need, then delete their claims and pods, one node at a time";
    }

    private Completable reopenIfFails(List<BrokerPod> closed, Completable work) {
        return work.onErrorResumeNext(error -> Observable.fromIterable(closed)
                .concatMapCompletable(
                        pod -> brokers.shell(pod).reopen().ignoreElement().onErrorComplete())
                .andThen(Completable.error(error)));
    }
}
