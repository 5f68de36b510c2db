package dev.warrener.cluster.errand;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;
import java.util.Set;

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
            if (!full.report().running()) {
                return Completable.complete();
            }
            // It has restarted since an earlier attempt removed it.
            boolean onItsOwn = full.report().members().stream().noneMatch(errand.via()::isNode);
            return onItsOwn ? requireEmpty(leaving, true) : leaving.drain();
        });
        return sendClientsAway
                .andThen(peer.inventory(List.of(errand.node()), true))
                .flatMapCompletable(inventory -> {
                    if (!inventory.queues().isEmpty()) {
                        return Completable.error(new BrokerException(errand.node() + " has just been given "
                                + inventory.queues().get(0)));
                    }
                    return leaving.stopApp()
                            .andThen(forgetIfMember(peer, errand.node(), inventory.members()))
                            .andThen(leaving.reset());
                });
    }

    Completable revive(BrokerPod pod) {
        return nodes.shell(pod).startApp().andThen(nodes.shell(pod).revive());
    }

    Completable rejoin(Errand.RejoinNode errand) {
        NodeShell stray = nodes.shell(errand.pod());
        NodeShell peer = nodes.shell(errand.via());
        Completable join = peer.report()
                .flatMapCompletable(full -> stray.stopApp()
                        .andThen(forgetIfMember(
                                peer, errand.node(), full.report().members()))
                        .andThen(stray.reset())
                        .andThen(stray.join(errand.viaNode()))
                        // Left stopped, it could not be examined for the next attempt.
                        .onErrorResumeNext(
                                error -> stray.startApp().onErrorComplete().andThen(Completable.error(error)))
                        .andThen(stray.startApp()));
        return requireEmpty(stray, errand.stillEmpty()).andThen(join);
    }

    private static Completable requireEmpty(NodeShell node, boolean startedEmpty) {
        return node.contents()
                .flatMapCompletable(
                        contents -> contents.proveEmpty(startedEmpty)
                                ? Completable.complete()
                                : Completable.error(
                                        new BrokerException(
                                                "it may hold data of its own, so it is not reset. Save what you need, then delete its claim and its pod")));
    }

    private static Completable forgetIfMember(NodeShell peer, String node, Set<String> members) {
        return members.contains(node) ? peer.forget(node) : Completable.complete();
    }
}
