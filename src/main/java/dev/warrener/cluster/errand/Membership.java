package dev.warrener.cluster.errand;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Contents;
import dev.warrener.broker.Inventory;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.function.Function;

/**
 * Takes nodes out of a cluster and puts them in. These are the only places where a node is reset, and each looks again,
 * at the last moment, at what the node holds: a plan may be seconds old. Each can be repeated from any point.
 */
final class Membership {
    private final Nodes nodes;

    Membership(Nodes nodes) {
        this.nodes = nodes;
    }

    Completable remove(Errand.RemoveNode errand) {
        NodeShell leaving = nodes.shell(errand.pod());
        NodeShell peer = nodes.shell(errand.via());
        Completable sendClientsAway = leaving.report().flatMapCompletable(full -> {
            if (full.booting()) {
                return Completable.error(new BrokerException(errand.node() + " is still starting"));
            }
            if (!full.report().running()) {
                return Completable.complete();
            }
            // It has restarted since an earlier attempt removed it.
            boolean onItsOwn = full.report().members().stream().noneMatch(errand.via()::isNode);
            List<BrokerPod> alone = List.of(errand.pod());
            return onItsOwn ? reopenIfFails(alone, closeIfEmpty(alone, true)) : leaving.drain();
        });
        return sendClientsAway
                .andThen(peer.inventory(List.of(errand.node()), Inventory.Purpose.LEAVING))
                .flatMapCompletable(inventory -> leave(errand, inventory));
    }

    /**
     * The reset comes before the others forget the node, and mostly makes them. Cut short the other way round, a node
     * would be left with the data of a cluster that disowns it, and could never boot again.
     */
    private Completable leave(Errand.RemoveNode errand, Inventory inventory) {
        String node = errand.node();
        if (inventory.members().contains(node) && inventory.outside().isEmpty()) {
            return Completable.error(new BrokerException(node + " cannot be reached from the other nodes"));
        }
        boolean losesMessages =
                !errand.lossAccepted() && !inventory.outside().stream().allMatch(Inventory.Outside::isEmpty);
        if (inventory.hasQueueOn(node) || losesMessages) {
            return Completable.error(new BrokerException(node + " has just been given a queue or a message"));
        }
        NodeShell leaving = nodes.shell(errand.pod());
        NodeShell peer = nodes.shell(errand.via());
        // Of two members, neither could change the coordinator once the other has stopped.
        List<Inventory.Move> seat = inventory.internal().stream()
                .filter(log ->
                        log.type() == Inventory.Type.COORDINATOR && log.on(node).isPresent())
                .map(log -> log.change(Inventory.Change.REMOVE, node))
                .toList();
        return (seat.isEmpty() ? Completable.complete() : peer.move(seat))
                .andThen(leaving.stopApp())
                .andThen(leaving.reset())
                .andThen(ifListed(peer, node, peer.forget(node)));
    }

    Completable rejoin(Errand.RejoinNode errand) {
        NodeShell stray = nodes.shell(errand.pod());
        NodeShell peer = nodes.shell(errand.via());
        Completable join = closeIfEmpty(errand.closes(), errand.stillEmpty())
                .andThen(stray.stopApp())
                .andThen(ifListed(peer, errand.node(), peer.unlist(errand.node())))
                .andThen(stray.reset())
                .andThen(stray.join(errand.viaNode()));
        return reopenIfFails(errand.closes(), join).andThen(stray.reopen().ignoreElement());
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
                .concatMapSingle(pod -> count.apply(nodes.shell(pod)))
                .all(contents -> contents.proveEmpty(cluster.size(), startedEmpty))
                .flatMapCompletable(empty -> empty
                        ? Completable.complete()
                        : Completable.error(new BrokerException(BrokerException.Fault.DECLINED, mayHoldData(cluster))));
    }

    private static String mayHoldData(List<BrokerPod> cluster) {
        return cluster.size() == 1
                ? "it may hold data of its own, so it is not reset. Save what you need, then delete its claim and its pod"
                : ("%s have formed another, which may hold data, so they are not reset."
                                + " Save what you need, then delete their claims and pods, one node at a time")
                        .formatted(
                                cluster.stream().map(BrokerPod::name).sorted().collect(joining(" and ")));
    }

    private Completable reopenIfFails(List<BrokerPod> closed, Completable work) {
        return work.onErrorResumeNext(error -> Observable.fromIterable(closed)
                .concatMapCompletable(
                        pod -> nodes.shell(pod).reopen().ignoreElement().onErrorComplete())
                .andThen(Completable.error(error)));
    }
}
