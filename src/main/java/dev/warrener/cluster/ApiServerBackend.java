package dev.warrener.cluster;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.ApiException;
import dev.warrener.kube.Applied;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Sync;
import dev.warrener.kube.Writer;
import dev.warrener.runtime.ControllerContext;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Carries out one pass's questions and actions against the API server, and notes what came of them. */
final class ApiServerBackend {
    private final Ref cluster;
    private final ControllerContext context;
    private final Writer writer;
    private final ClusterCaches caches;
    private final LookupResults answers;
    private final ClusterMemory memory;
    private final ReconcileLog log;

    ApiServerBackend(Ref cluster, ControllerContext context, ClusterCaches caches, LookupResults answers, ClusterMemory memory, ReconcileLog log) {
        this.cluster = cluster;
        this.context = context;
        this.writer = context.writer();
        this.caches = caches;
        this.answers = answers;
        this.memory = memory;
        this.log = log;
    }

    Completable answer(Lookup question) {
        if (question instanceof Lookup.Read read) {
            return context.api()
                    .readWhole(read.ref())
                    .doOnSuccess(found -> answers.read(read.ref(), found))
                    .ignoreElement();
        }
        if (question instanceof Lookup.ReadSecret follow) {
            return context.secrets()
                    .follow(cluster, follow.secret())
                    .doOnSuccess(found -> answers.followed(follow.secret(), found))
                    .ignoreElement();
        }
        if (question instanceof Lookup.ListLabelled list) {
            return context.api()
                    .list(list.kind(), cluster.namespace(), ChildMetadata.selectorText(Names.of(cluster)))
                    .doOnSuccess(items -> answers.listed(list.kind(), items))
                    .ignoreElement();
        }
        return rehearse(((Lookup.DryRun) question).proposal());
    }

    Completable perform(Action action) {
        Completable write = action instanceof Action.Propose propose
                ? propose(propose)
                : write(action).doOnComplete(() -> log.did(action));
        return write.doOnComplete(() -> answers.forget(action.target()));
    }

    private Completable write(Action action) {
        if (action instanceof Action.PatchMetadata mark) {
            ObjectNode patch = Json.object().set("metadata", mark.metadata());
            Single<KubeObject> patched =
                    mark.onlyAdds() ? writer.merge(mark.object(), patch) : writer.patchUnchanged(mark.object(), patch);
            return patched.ignoreElement();
        }
        if (action instanceof Action.Delete delete) {
            Completable deleted = delete.leaveDependents()
                    ? writer.deleteLeavingDependents(delete.object())
                    : writer.delete(delete.object());
            return deleted.doOnComplete(() -> memory.previous().deleted(delete.target()));
        }
        if (action instanceof Action.LabelPod release) {
            memory.previous().labelling(context.clock().instant());
            ObjectNode patch = Json.object();
            patch.withObject("/metadata/labels").put(PodLifecycle.SKIP_LABEL, "true");
            return asPlanned(release.pod())
                    .flatMapSingle(pod -> writer.patch(pod, patch))
                    .ignoreElement();
        }
        return asPlanned(((Action.Restart) action).pod()).flatMapCompletable(writer::delete);
    }

    private Completable propose(Action.Propose action) {
        Proposal proposal = action.proposal();
        return send(proposal, writer)
                .doOnSuccess(result -> {
                    log.did(action);
                    if (proposal instanceof Proposal.Apply apply) {
                        Sync.Write write = new Sync.Write(action.reason(), action.repair());
                        Applied applied = Applied.after(
                                memory.previous().lastWrite(apply.target()),
                                apply.desired(),
                                result,
                                write,
                                context.clock().instant());
                        memory.previous().wrote(apply.target(), applied);
                    }
                })
                .ignoreElement()
                .onErrorResumeNext(error -> noteRejection(proposal, error));
    }

    private Completable rehearse(Proposal proposal) {
        Proposal tried = proposal instanceof Proposal.Apply apply
                        && apply.target().kind().equals(Kind.SERVICE)
                ? new Proposal.Apply(Services.forDryRun(apply.desired()), apply.live())
                : proposal;
        return send(tried, writer.dryRun())
                .ignoreElement()
                // The server finds that a name is taken only after it has validated and admitted the object.
                .onErrorComplete(error -> proposal instanceof Proposal.Create && ApiException.hasCode(error, 409))
                .doOnComplete(() -> memory.dryRuns()
                        .record(proposal, Optional.empty(), context.clock().instant()))
                .onErrorResumeNext(error -> noteRejection(proposal, error));
    }

    private Completable noteRejection(Proposal proposal, Throwable error) {
        if (error instanceof ApiException failure && failure.isRejection()) {
            memory.dryRuns()
                    .record(
                            proposal,
                            Optional.of(failure.getMessage()),
                            context.clock().instant());
            return Completable.complete();
        }
        return Completable.error(error);
    }

    private static Single<KubeObject> send(Proposal proposal, Writer to) {
        if (proposal instanceof Proposal.Apply apply) {
            return to.apply(apply.desired(), apply.live());
        }
        if (proposal instanceof Proposal.Create create) {
            return to.create(create.target().kind(), create.object());
        }
        Proposal.GrowClaim grow = (Proposal.GrowClaim) proposal;
        return to.patch(grow.claim(), grow.patch());
    }

    /** The pod, unless it has gone or been replaced since the plan was made. */
    private Maybe<KubeObject> asPlanned(BrokerPod pod) {
        return Maybe.fromOptional(
                caches.get(pod.ref()).filter(cached -> cached.meta().uid().equals(pod.uid())));
    }
}
