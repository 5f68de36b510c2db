package dev.warrener.cluster.plan;

import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Applied;
import dev.warrener.kube.apply.Sync;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Plans a cluster, makes the lookups or the writes that the plan asks for, and plans again, until there are none. */
public record PlanLoop(
        Function<Snapshot, Plan> planner, Backend backend, LookupResults lookups, ClusterMemory memory, Clock clock) {
    /** The last plan, which has nothing left to write, and what it was made from. */
    public record End(Snapshot snapshot, Plan plan) {}

    /** Far more than finding the refused fields of any spec takes. */
    private static final int MOST_ROUNDS = 300;

    /** Gives nothing if the cluster has gone meanwhile. */
    public Maybe<End> run() {
        Single<Optional<End>> tooMany =
                Single.error(() -> new IllegalStateException("the plan for a cluster does not come to an end"));
        Flowable<Optional<End>> rounds = Maybe.defer(this::round).repeat(MOST_ROUNDS);
        return rounds.firstElement().switchIfEmpty(tooMany).mapOptional(end -> end);
    }

    /** Completes without a value if another round is needed. */
    private Maybe<Optional<End>> round() {
        Optional<End> planned = backend.observe(lookups).map(snapshot -> new End(snapshot, planner.apply(snapshot)));
        List<Lookup> open = planned.map(end -> end.plan().lookups()).orElse(List.of());
        List<Action> writes = planned.map(end -> end.plan().actions()).orElse(List.of());
        if (open.isEmpty() && writes.isEmpty()) {
            return Maybe.just(planned);
        }
        Completable lookedUp = Flowable.fromIterable(open).concatMapCompletable(this::lookUp);
        Completable written = Flowable.fromIterable(writes).concatMapCompletable(this::write);
        return lookedUp.andThen(written).toMaybe();
    }

    private Completable lookUp(Lookup lookup) {
        if (lookup instanceof Lookup.Read read) {
            return backend.read(read.ref())
                    .doOnSuccess(found -> lookups.read(read.ref(), found))
                    .ignoreElement();
        }
        if (lookup instanceof Lookup.ReadSecret read) {
            return backend.readSecret(read.secret())
                    .doOnSuccess(found -> lookups.followed(read.secret(), found))
                    .ignoreElement();
        }
        if (lookup instanceof Lookup.ListLabelled list) {
            return backend.listLabelled(list.kind())
                    .doOnSuccess(items -> lookups.listed(list.kind(), items))
                    .ignoreElement();
        }
        if (lookup instanceof Lookup.Search search) {
            return backend.search(search)
                    .doOnSuccess(items -> lookups.searched(search, items))
                    .ignoreElement();
        }
        if (lookup instanceof Lookup.TryPatch patch) {
            return backend.tryPatch(patch)
                    .doOnSuccess(objection -> lookups.tried(patch, objection))
                    .ignoreElement();
        }
        if (lookup instanceof Lookup.DryRun dryRun) {
            return backend.dryRun(dryRun.proposal())
                    .doOnComplete(() -> memory.dryRuns().record(dryRun.proposal(), Optional.empty(), clock.instant()))
                    .onErrorResumeNext(error -> recordRejection(dryRun.proposal(), error));
        }
        throw new IllegalArgumentException("unknown lookup " + lookup.getClass());
    }

    private Completable write(Action action) {
        return send(action)
                .doOnComplete(() -> backend.done(action))
                .onErrorResumeNext(error -> action instanceof Action.Propose propose
                        ? recordRejection(propose.proposal(), error)
                        : Completable.error(error))
                .doOnComplete(() -> lookups.forget(action.target()));
    }

    private Completable send(Action action) {
        if (action instanceof Action.Propose propose) {
            return backend.send(propose.proposal())
                    .doOnSuccess(stored -> remember(propose, stored))
                    .ignoreElement();
        }
        if (action instanceof Action.PatchMetadata patch) {
            return backend.patch(patch);
        }
        if (action instanceof Action.Patch patch) {
            return backend.patch(patch);
        }
        if (action instanceof Action.Delete delete) {
            return backend.delete(delete).doOnComplete(() -> memory.previous().deleted(delete.target()));
        }
        if (action instanceof Action.PodAction change) {
            return backend.change(change);
        }
        throw new IllegalArgumentException("unknown action " + action.getClass());
    }

    private void remember(Action.Propose write, KubeObject stored) {
        if (write.proposal() instanceof Proposal.Apply apply) {
            Optional<Applied> earlier = memory.previous().lastWrite(apply.target());
            Sync.Write why = new Sync.Write(write.reason(), write.repair());
            memory.previous()
                    .wrote(apply.target(), Applied.after(earlier, apply.desired(), stored, why, clock.instant()));
        }
    }

    /** A rejection is no failure of the reconcile: the next plan turns it into a refusal. */
    private Completable recordRejection(Proposal proposal, Throwable error) {
        if (error instanceof ApiException failure && failure.isRejection()) {
            memory.dryRuns().record(proposal, Optional.of(backend.quote(failure)), clock.instant());
            return Completable.complete();
        }
        return Completable.error(error);
    }
}
