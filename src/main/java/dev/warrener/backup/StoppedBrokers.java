package dev.warrener.backup;

import dev.warrener.backup.plan.BackupJobs;
import dev.warrener.backup.plan.BackupPlan;
import dev.warrener.backup.plan.Source;
import dev.warrener.broker.BrokerException;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.ControllerContext;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Stops a cluster's brokers for a backup and starts them again, and writes the hold that keeps other operations away. */
record StoppedBrokers(ControllerContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(BackupController.class);

    Single<Optional<Source>> readSource(KubeObject cluster) {
        Names names = Names.of(cluster.ref());
        return Single.zip(
                context.api().read(names.statefulSet()),
                context.api().list(Kind.POD, names.namespace(), ChildMetadata.selectorText(names)),
                (statefulSet, pods) -> statefulSet.flatMap(found -> Source.of(cluster, found, pods)));
    }

    /** A null removes the hold. The write conflicts if the cluster has changed, as it has when the hold is granted. */
    Completable setHold(KubeObject cluster, @Nullable String hold) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(BackupHold.ANNOTATION, hold);
        return context.writer().patchUnchanged(cluster, patch).ignoreElement();
    }

    Completable stop(String id, BackupPlan.StopBrokers stop) {
        return shell(stop.via())
                .stopAll(id, BackupJobs.MARKER, stop.nodes(), stop.longest())
                .flatMapCompletable(isStopping -> isStopping
                        ? Completable.complete()
                        : Completable.error(new BrokerException("not every node runs, so none is stopped")));
    }

    /** Gives how long the slowest was stopped, or nothing while one is still starting. A pod that fails holds no other up. */
    Single<Optional<Duration>> resume(String id, List<BrokerPod> pods) {
        return Flowable.fromIterable(pods)
                .flatMapSingle(pod -> shell(pod).resume(id, BackupJobs.MARKER), true, Integer.MAX_VALUE)
                .reduce(
                        Optional.of(Duration.ZERO),
                        (longest, time) ->
                                longest.flatMap(one -> time.map(other -> Collections.max(List.of(one, other)))));
    }

    /** For a hold whose backup has gone. If the brokers cannot be told, the hold and their own timers run out. */
    Completable endHold(KubeObject cluster) {
        BackupHold hold = BackupHold.storedOn(cluster).orElseThrow();
        Single<Boolean> areRunning = hold.granted().isEmpty()
                ? Single.just(true)
                : readSource(cluster)
                        .flatMap(source ->
                                resume(hold.id(), source.map(Source::running).orElse(List.of())))
                        .map(Optional::isPresent);
        return areRunning.flatMapCompletable(running -> running
                ? setHold(cluster, null)
                        .doOnComplete(() -> LOG.info("{}: is no longer held, because its backup has gone", cluster))
                : Completable.complete());
    }

    private NodeShell shell(BrokerPod pod) {
        return new NodeShell(context.exec(), pod.ref());
    }
}
