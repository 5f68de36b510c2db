package dev.warrener.cluster;

import dev.warrener.cluster.ClusterReconciler.Shared;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Backend;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Makes the lookups and the writes of one reconcile against the API server. */
record ApiServerBackend(
        Ref cluster, Shared shared, ClusterMemory memory, GeneratedCredentials generated, ReconcileLog log)
        implements Backend {
    /** Empty if the cluster has gone, or has been replaced by one that a later reconcile will see to. */
    @Override
    public Optional<Snapshot> observe(LookupResults lookups) {
        return shared.caches().get(cluster).filter(memory::isOf).map(current -> {
            Instant now = shared.context().clock().instant();
            return shared.caches()
                    .snapshot(current, lookups, memory, shared.limiter().mayRoll(cluster), generated, now);
        });
    }

    @Override
    public Single<Optional<ObjectNode>> read(Ref ref) {
        return shared.context().api().readWhole(ref);
    }

    @Override
    public Single<Optional<KubeObject>> readSecret(Ref ref) {
        return shared.context().secrets().follow(cluster, ref);
    }

    @Override
    public Single<List<KubeObject>> listLabelled(Kind kind) {
        return shared.context().api().list(kind, cluster.namespace(), ChildMetadata.selectorText(Names.of(cluster)));
    }

    @Override
    public Single<Optional<List<KubeObject>>> search(Lookup.Search search) {
        return shared.context()
                .api()
                .list(search.kind(), search.namespace(), search.labels(), search.fields())
                .map(Optional::of)
                .onErrorResumeNext(error ->
                        ApiException.hasCode(error, 403) ? Single.just(Optional.empty()) : Single.error(error));
    }

    @Override
    public Single<Optional<String>> tryPatch(Lookup.TryPatch patch) {
        ObjectNode target = Json.object();
        target.putObject("metadata")
                .put("name", patch.target().name())
                .put("namespace", patch.target().namespace())
                .put("uid", patch.uid());
        return writer().dryRun()
                .patch(KubeObject.of(patch.target().kind(), target), patch.patch())
                .map(patched -> Optional.<String>empty())
                .onErrorResumeNext(error ->
                        error instanceof ApiException failure && (failure.isRejection() || failure.code() == 403)
                                ? Single.just(Optional.of(failure.getMessage()))
                                : Single.error(error));
    }

    @Override
    public Completable dryRun(Proposal proposal) {
        Proposal tried = proposal instanceof Proposal.Apply apply
                        && apply.target().kind().equals(Kind.SERVICE)
                ? new Proposal.Apply(Services.forDryRun(apply.desired()), apply.live())
                : proposal;
        return send(tried, writer().dryRun())
                .ignoreElement()
                // The server finds that a name is taken only after it has validated and admitted the object.
                .onErrorComplete(error -> proposal instanceof Proposal.Create && ApiException.isConflict(error));
    }

    @Override
    public Single<KubeObject> send(Proposal proposal) {
        return send(proposal, writer());
    }

    @Override
    public Completable patch(Action.PatchMetadata action) {
        ObjectNode patch = Json.object().set("metadata", action.metadata());
        return action.onlyAdds()
                ? writer().merge(action.object(), patch).ignoreElement()
                : writer().patchUnchanged(action.object(), patch).ignoreElement();
    }

    @Override
    public Completable patch(Action.Patch action) {
        return writer().patchUnchanged(action.object(), action.patch()).ignoreElement();
    }

    @Override
    public Completable delete(Action.Delete delete) {
        return delete.leaveDependents()
                ? writer().deleteLeavingDependents(delete.object())
                : writer().delete(delete.object());
    }

    /** Does nothing if the pod has gone or been replaced since the plan was made. */
    @Override
    public Completable change(Action.PodAction action) {
        Maybe<KubeObject> pod = Maybe.fromOptional(shared.caches()
                .get(action.target())
                .filter(cached -> cached.meta().uid().equals(action.pod().uid())));
        if (action instanceof Action.Restart) {
            return pod.flatMapCompletable(writer()::delete);
        }
        memory.previous().labelling();
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(PodLifecycle.SKIP_LABEL, "true");
        return pod.flatMapSingle(found -> writer().patch(found, patch)).ignoreElement();
    }

    @Override
    public void done(Action action) {
        log.did(action);
    }

    private Writer writer() {
        return shared.context().writer();
    }

    private static Single<KubeObject> send(Proposal proposal, Writer to) {
        if (proposal instanceof Proposal.Apply apply) {
            return to.apply(apply.desired(), apply.live());
        }
        if (proposal instanceof Proposal.Create create) {
            return to.create(create.target().kind(), create.object());
        }
        if (proposal instanceof Proposal.GrowClaim grow) {
            return to.patch(grow.claim(), grow.patch());
        }
        throw new IllegalArgumentException("unknown proposal " + proposal.getClass());
    }
}
