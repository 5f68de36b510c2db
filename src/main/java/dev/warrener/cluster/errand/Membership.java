package dev.warrener.cluster.errand;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Contents;
import dev.warrener.broker.Inventory;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;

/**
 * Takes nodes out of a cluster and puts them in. These are the only places where a node is reset, and each looks again,
 * at the last moment, at what the node holds: a plan may be seconds old. Each can be repeated from any point.
 */
final class Membership {
    private static final String MAY_HOLD_DATA =
            "it may hold data of its own, so it is not reset. Save what you need, then delete its claim and its pod";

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
            return onItsOwn ? reopenIfFails(leaving, closeIfEmpty(leaving, true)) : leaving.drain();
        });
        return sendClientsAway
                .andThen(peer.inventory(List.of(errand.node()), Inventory.Purpose.LEAVING))
                .flatMapCompletable(inventory -> {
                    if (!inventory.queues().isEmpty()) {
                        return Completable.error(new BrokerException(errand.node() + " has just been given "
                                + inventory.queues().get(0)));
                    }
                    boolean listed = inventory.members().contains(errand.node());
                    return leaving.stopApp()
                            .andThen(listed ? peer.forget(errand.node()) : Completable.complete())
                            .andThen(leaving.reset());
                });
    }

    Completable revive(BrokerPod pod) {
        return nodes.shell(pod).startApp().andThen(nodes.shell(pod).revive());
    }

    Completable rejoin(Errand.RejoinNode errand) {
        NodeShell stray = nodes.shell(errand.pod());
        NodeShell peer = nodes.shell(errand.via());
        Completable unlist = peer.report()
                .flatMapCompletable(full -> full.report().members().contains(errand.node())
                        ? peer.unlist(errand.node())
                        : Completable.complete());
        Completable join = closeIfEmpty(stray, errand.stillEmpty())
                .andThen(stray.stopApp())
                .andThen(unlist)
                .andThen(stray.reset())
                .andThen(stray.join(errand.viaNode()));
        return reopenIfFails(stray, join).andThen(stray.reopen().ignoreElement());
    }

    /** Only the second count is proof. The first spares the clients of a node that is going to be left alone. */
    private static Completable closeIfEmpty(NodeShell node, boolean startedEmpty) {
        return requireEmpty(node.contents(), startedEmpty).andThen(requireEmpty(node.closeAndCount(), startedEmpty));
    }

    private static Completable requireEmpty(Single<Contents> count, boolean startedEmpty) {
        return count.flatMapCompletable(contents -> contents.proveEmpty(startedEmpty)
                ? Completable.complete()
                : Completable.error(new BrokerException(MAY_HOLD_DATA)));
    }

    private static Completable reopenIfFails(NodeShell node, Completable work) {
        return work.onErrorResumeNext(
                error -> node.reopen().ignoreElement().onErrorComplete().andThen(Completable.error(error)));
    }
}
