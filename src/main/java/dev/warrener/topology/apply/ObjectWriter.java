package dev.warrener.topology.apply;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.kube.Json;
import dev.warrener.runtime.Finalizers;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.ResourceHistory;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.http.HttpMethod;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries out the decision on one resource. An object is recorded on the resource before it is created, so that a crash
 * can leave nothing in the broker that a deletion would not find. Only the retry of a refused request is recorded after
 * it is sent.
 *
 * @param adopts whether the object existed before this resource held it
 * @param shared whether another resource owns the object too
 * @param password for a user, the {@link PasswordFingerprint#stored} to record once the object is in sync
 */
record ObjectWriter(
        ReconcileContext context,
        BrokerApi api,
        Declaration declaration,
        boolean adopts,
        boolean shared,
        Optional<String> password) {
    private static final int CREATED = 201;
    private static final String LOST_TRACK = "what this resource stood for before is left in the broker: the resource"
            + " was replaced without its annotation " + ManagedObjects.ANNOTATION;

    /** Returns the resource if its object is now in sync. Otherwise its status says why not. */
    Maybe<Resource> execute(Resource resource, Decision decision) {
        if (decision instanceof Decision.Blocked blocked) {
            return block(resource, blocked).toMaybe();
        }
        if (decision instanceof Decision.Write write) {
            return write(resource, write);
        }
        Completable event = adopts && !shared
                ? context.writer.inform(resource, "Adopted", "took over " + object() + ", which already existed")
                : Completable.complete();
        return recordSynced(resource).flatMap(event::toSingleDefault).toMaybe();
    }

    private Completable block(Resource resource, Decision.Blocked blocked) {
        if (!blocked.shares()) {
            return context.reportBlocked(resource, blocked.state());
        }
        context.queue.history(resource).password = Optional.empty();
        ManagedObjects managed =
                managed(resource).withRun(resource.currentRun()).withPassword(Optional.empty());
        return record(resource, managed).flatMapCompletable(recorded -> {
            ObjectNode claims = context.claimUpdate(recorded).sharing(object());
            return context.reportBlocked(recorded, blocked.state(), claims);
        });
    }

    private Maybe<Resource> write(Resource resource, Decision.Write write) {
        ResourceHistory history = context.queue.history(resource);
        String differences = Json.digest(Json.trees(write.drift().differences()));
        String request =
                "%d %s %s %s".formatted(resource.generation(), declaration.inputs(), write.exists(), differences);
        Optional<ResourceHistory.Refusal> refusal = history.refusalOf(request);
        if (refusal.isPresent() && !refusal.get().isRetryDue(context.now())) {
            return context.reportBlocked(resource, refusal.get().state()).toMaybe();
        }
        // A shovel that deletes itself must never start unrecorded, or it could run twice.
        boolean sendsFirst = refusal.isPresent() && !write.exists() && !resource.runsOnce() && resource.hasFinalizer();
        Single<Resource> prepared = Single.just(resource);
        if (!isMismatch(write)) {
            prepared = sendsFirst ? retryRefused(resource, write) : recordBeforeWrite(resource);
        }
        // If the answer is lost, the broker may have either password.
        history.password = Optional.empty();
        Flowable<Call> calls = Flowable.fromIterable(write.drift().calls()).skip(sendsFirst ? 1 : 0);
        return prepared.flatMap(recorded -> send(calls, resource, recorded, write))
                .doOnSuccess(synced -> context.objectChanged(object(), synced))
                .flatMap(synced -> announce(resource, write, history).toSingleDefault(synced))
                .doOnError(error -> {
                    if (Problem.stateOf(error).isRefused()) {
                        history.refused(request, Problem.stateOf(error), context.now());
                    }
                })
                .toMaybe();
    }

    private Single<Resource> send(Flowable<Call> calls, Resource before, Resource recorded, Decision.Write write) {
        Completable sent = calls.concatMapCompletable(
                call -> api.write(call).flatMapCompletable(reply -> check(before, recorded, call, write, reply)));
        return context.timed(sent).andThen(Single.defer(() -> recordSynced(recorded)));
    }

    /** A queue or an exchange that differs is not recorded, so it is never deleted. It is sent only to get the broker's reason. */
    private boolean isMismatch(Decision.Write write) {
        return write.exists() && !object().type().isEditable();
    }

    /** Sends the first call before the object is recorded, so that another refusal costs no write to the resource. */
    private Single<Resource> retryRefused(Resource resource, Decision.Write write) {
        Call first = write.drift().calls().get(0);
        Single<Resource> recording = recordBeforeWrite(resource);
        return api.write(first)
                .onErrorResumeNext(error -> recording.flatMap(recorded -> Single.<Reply>error(error)))
                .flatMap(reply -> (reply.isRejection() ? Single.just(resource) : recording)
                        .flatMap(recorded ->
                                check(resource, recorded, first, write, reply).toSingleDefault(recorded)));
    }

    private Completable check(Resource before, Resource recorded, Call call, Decision.Write write, Reply reply) {
        if (isMismatch(write) && reply.isSuccess() && reply.status() != CREATED) {
            String differences = write.drift().summary();
            throw mismatch(recorded, object() + " exists and cannot be changed: " + differences);
        }
        if (reply.isSuccess() || (call.method().equals(HttpMethod.DELETE) && reply.isNotFound())) {
            return Completable.complete();
        }
        Problem failure = api.failure("declare " + object(), reply, declaration.secrets());
        if (isMismatch(write) && reply.isRejection()) {
            throw mismatch(recorded, Problem.stateOf(failure).message());
        }
        if (reply.status() / 100 != 4) {
            return Completable.error(failure);
        }
        boolean creates = !write.exists() && call.equals(write.drift().calls().get(0));
        return undoRecord(before, recorded, creates && reply.isRejection())
                .flatMapCompletable(undone -> Completable.error(failure));
    }

    private Problem mismatch(Resource resource, String refusal) {
        String remedy = resource.held().contains(object())
                ? "Make the spec agree with it again, " + Resource.remedy(object())
                : "Make the spec agree with it, or choose another name";
        return Problem.refused("BrokerRefused", refusal + ". " + remedy);
    }

    /** Takes back what was recorded for a call that the broker has certainly not carried out. */
    private Single<Resource> undoRecord(Resource before, Resource recorded, boolean creationRejected) {
        ManagedObjects notStarted = managed(recorded).withRun(before.currentRun());
        // An object that was in the broker once stays this resource's.
        if (creationRejected && !before.claims().hasEverRead(object())) {
            return context.writer.record(recorded, notStarted.keeping(other -> !other.equals(object())));
        }
        return recorded.runsOnce() ? record(recorded, notStarted) : Single.just(recorded);
    }

    private Single<Resource> recordBeforeWrite(Resource resource) {
        return record(resource, managed(resource).withRun(resource.currentRun().or(() -> resource.newRun(false))));
    }

    private Single<Resource> recordSynced(Resource resource) {
        return record(resource, managed(resource).withRun(resource.newRun(true)).withPassword(password));
    }

    /** Puts the finalizer, the annotation and the owner reference on the resource, in one write and only if one is lacking. */
    private Single<Resource> record(Resource resource, ManagedObjects managed) {
        ObjectNode metadata =
                Finalizers.adding(resource.object(), resource.kind().finalizer());
        if (!resource.managed().equals(Optional.of(managed))) {
            ObjectNode annotations = metadata.putObject("annotations");
            annotations.put(ManagedObjects.ANNOTATION, managed.text(resource.uid()));
            if (adopts && object().type() == ObjectType.VHOSTS) {
                annotations.put(Protections.ANNOTATION, Protections.forAdopted(resource.object()));
            }
        }
        OwnerReferences.wantedFor(resource, declaration.owner())
                .ifPresent(owners -> metadata.putArray("ownerReferences").addAll(owners));
        if (metadata.isEmpty()) {
            return Single.just(resource);
        }
        Completable warning = resource.hasLostTrackOfOtherThan(object(), context.brokerId)
                ? context.writer.warn(resource, ResourceWriter.LEFT_IN_BROKER, LOST_TRACK)
                : Completable.complete();
        return warning.andThen(context.writer.patch(resource, metadata));
    }

    /** Records the event for a write that has succeeded. */
    private Completable announce(Resource before, Decision.Write write, ResourceHistory history) {
        ResourceWriter writer = context.writer;
        String what = write.exists() ? write.drift().summary() : "it was missing";
        String updated = "updated %s: %s".formatted(object(), what);
        boolean sameInputs = history.syncedInputs.equals(Optional.of(declaration.inputs()));
        if (write.drift().onlySetsHiddenPassword()) {
            return writer.inform(before, "PasswordUpdated", updated);
        }
        if (write.drift().password() == Drift.PasswordState.DIFFERS && !sameInputs && !adopts) {
            return writer.inform(before, "PasswordUpdated", "set the password of " + object());
        }
        boolean isRotating = declaration.twin().isPresent();
        if (before.declared()
                && before.held().contains(object())
                && !isRotating
                && (sameInputs || history.syncedInputs.isEmpty())) {
            context.dependencies.repairs(before.kind()).increment();
            return writer.warn(before, "DriftRepaired", "repaired %s: %s".formatted(object(), what));
        }
        if (adopts && !shared) {
            return writer.inform(before, "Adopted", "took over " + object() + ", which already existed: " + what);
        }
        return writer.inform(before, "SuccessfulDeclare", write.exists() ? updated : "declared " + object());
    }

    private ManagedObjects managed(Resource resource) {
        ManagedObjects managed =
                resource.managed().orElse(ManagedObjects.empty(resource)).with(object(), context.now());
        return declaration.twin().map(twin -> managed.with(twin, context.now())).orElse(managed);
    }

    private ObjectKey object() {
        return declaration.key();
    }
}
