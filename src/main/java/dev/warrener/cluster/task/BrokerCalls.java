package dev.warrener.cluster.task;

import dev.warrener.broker.BootLog;
import dev.warrener.broker.BrokerException;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.NodeShell;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.health.NodeStatusReader;
import dev.warrener.cluster.membership.NodeReset;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.runtime.ControllerContext;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Does one errand, and notes in the cluster's memory what it has learned. */
final class BrokerCalls {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerCalls.class);

    private final ControllerContext context;
    private final PodBrokers nodes;
    private final NodeStatusReader surveyor;
    private final NodeReset membership;

    BrokerCalls(ControllerContext context, ManagementClient management) {
        this.context = context;
        nodes = new PodBrokers(context, management);
        surveyor = new NodeStatusReader(nodes, context.clock());
        membership = new NodeReset(nodes);
    }

    Completable run(BrokerTask task, BrokerState known) {
        if (task instanceof BrokerTask.ReadNodeStatuses statuses) {
            return surveyor.statuses(statuses, known.statuses())
                    .doOnSuccess(known::setStatuses)
                    .ignoreElement();
        }
        if (task instanceof BrokerTask.ReadPlacement take) {
            return readPlacement(take, known);
        }
        if (task instanceof BrokerTask.MembershipChange reshape) {
            PlacementReading basis = reshape.reading();
            if (reshape instanceof BrokerTask.MoveMembers move) {
                known.moved(move.moves(), context.clock().instant());
            }
            return reshape(reshape)
                    .doOnEvent(error -> known.membershipChanged(reading(basis.purpose(), basis.subject(), null, error)))
                    .onErrorComplete();
        }
        if (task instanceof BrokerTask.RejoinNode rejoin) {
            return change(rejoin.pod(), "was empty, and has been joined to the cluster", membership.rejoin(rejoin));
        }
        if (task instanceof BrokerTask.ReopenNode reopen) {
            return nodes.shell(reopen.pod())
                    .reopen(reopen.sizeHint())
                    .filter(wasClosed -> wasClosed)
                    .doOnSuccess(unused -> LOG.info(
                            "{}: is started again, after its rejoining or removal was cut short",
                            reopen.pod().ref()))
                    .ignoreElement();
        }
        if (task instanceof BrokerTask.ReviveNode revive) {
            return change(
                    revive.pod(),
                    "is back in service",
                    nodes.shell(revive.pod()).revive());
        }
        if (task instanceof BrokerTask.FindPlugins find) {
            return nodes.shell(find.pod())
                    .missingPlugins(find.plugins())
                    .doOnSuccess(missing -> known.foundMissing(find, missing))
                    .ignoreElement();
        }
        if (task instanceof BrokerTask.ReadBootFailure read) {
            return readBootFailure(read.pod(), known);
        }
        return task instanceof BrokerTask.NudgeNamespace nudge ? nudge(nudge.namespace()) : adjust(task);
    }

    private Completable adjust(BrokerTask task) {
        if (task instanceof BrokerTask.SetUser set) {
            return change(
                    set.via(),
                    "set the default user's new credentials",
                    nodes.shell(set.via()).setUser(set.user()));
        }
        if (task instanceof BrokerTask.SetPlugins set) {
            return change(
                    set.pod(),
                    "set the plugins to " + set.plugins(),
                    nodes.shell(set.pod()).setPlugins(set.plugins()));
        }
        if (task instanceof BrokerTask.EnableFlags enable) {
            Completable enabled = nodes.api(enable.pod(), enable.access())
                    .flatMapCompletable(
                            api -> Observable.fromIterable(enable.flags()).concatMapCompletable(api::enableFlag))
                    .onErrorResumeNext(error -> nodes.shell(enable.pod()).enableFlags(enable.flags()));
            return change(enable.pod(), "enabled the feature flags " + enable.flags(), enabled);
        }
        if (task instanceof BrokerTask.Rebalance rebalance) {
            Completable rebalanced = nodes.api(rebalance.pod(), rebalance.access())
                    .flatMapCompletable(NodeApi::rebalanceQueues)
                    .onErrorResumeNext(error -> nodes.shell(rebalance.pod()).rebalanceQueues());
            return change(rebalance.pod(), "rebalanced the queues", rebalanced);
        }
        if (task instanceof BrokerTask.AllowRestart allow) {
            return nodes.shell(allow.pod()).touch(PodLifecycle.ALLOWED_FILE);
        }
        BrokerPod pod = ((BrokerTask.SkipPreStop) task).pod();
        // The upstream operator's hook reads only the label, which the kubelet takes a moment to pass on.
        Completable told = pod.origin().foreignHook() && pod.skipsPreStop()
                ? nodes.shell(pod).awaitContent(PodLifecycle.SKIP_LABEL_FILE)
                : nodes.shell(pod).touch(PodLifecycle.SKIP_FILE);
        return change(pod, "may stop without waiting for its peers", told);
    }

    /** It only saves some minutes, so an operator that lacks the right does without. */
    private Completable nudge(String namespace) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put(
                        "warrener.dev/brokers-stopped-at",
                        context.clock().instant().toString());
        return context.api()
                .read(Kind.NAMESPACE.ref("", namespace))
                .mapOptional(found -> found.filter(object -> object.meta().deleting()))
                .flatMapSingle(terminating -> context.writer().patch(terminating, patch))
                .ignoreElement()
                .onErrorComplete();
    }

    private Completable readBootFailure(BrokerPod pod, BrokerState known) {
        return context.api()
                .previousLog(pod.ref(), NodeShell.CONTAINER)
                .map(log -> {
                    // The kubelet answers so, and with 200, if the container was removed under it.
                    if (log.startsWith("unable to retrieve container logs")) {
                        throw new BrokerException("the kubelet has no log of the last run of " + pod.name());
                    }
                    return new BrokerState.BootFailure(
                            pod.uid(), BootLog.cause(log).orElse(""));
                })
                .doOnSuccess(known::failedToBoot)
                .ignoreElement();
    }

    private Completable readPlacement(BrokerTask.ReadPlacement take, BrokerState known) {
        if (known.reading(take.purpose()).filter(take::isOvertakenBy).isPresent()) {
            return Completable.complete();
        }
        return nodes.shell(take.via())
                .placement(take.nodes(), take.purpose())
                .doOnEvent((placement, error) -> known.setPlacement(reading(take.purpose(), take.subject(), placement, error)))
                .ignoreElement()
                .onErrorComplete();
    }

    private Completable reshape(BrokerTask.MembershipChange task) {
        if (task instanceof BrokerTask.MoveMembers move) {
            return change(
                    move.via(),
                    "moved members: " + move.moves(),
                    nodes.shell(move.via()).move(move.moves()));
        }
        if (task instanceof BrokerTask.RemoveNode remove) {
            return change(remove.pod(), "has left the cluster, and is reset", membership.remove(remove));
        }
        BrokerTask.ForgetNode forget = (BrokerTask.ForgetNode) task;
        return change(
                forget.via(),
                "forgot " + forget.node(),
                nodes.shell(forget.via()).forget(forget.node()));
    }

    private PlacementReading reading(
            Placement.Purpose purpose, String subject, @Nullable Placement placement, @Nullable Throwable error) {
        Optional<String> failure = Optional.ofNullable(error).map(Failures::cause);
        failure.ifPresent(cause -> LOG.warn("Will look again: {}", cause));
        return new PlacementReading(purpose, subject, context.clock().instant(), Optional.ofNullable(placement), failure);
    }

    private Completable change(BrokerPod pod, String what, Completable call) {
        return Completable.fromAction(context.fence()::require)
                .andThen(call)
                .doOnComplete(() -> LOG.info("{}: {}", pod.ref(), what));
    }
}
