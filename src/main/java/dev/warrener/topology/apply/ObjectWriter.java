package dev.warrener.topology.apply;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Events;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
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
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries out the verdict on one resource. What is about to be made is recorded on the resource first, so that a crash
 * can leave nothing in the broker that a deletion would not find. Only the retry of a refused request is recorded
 * after it is sent.
 *
 * @param found whether the object was there before this resource held it
 * @param shared whether another resource claims it
 * @param password for a user, the {@link PasswordFingerprint#stored} to record once the broker agrees
 */
record ObjectWriter(
        ReconcileContext work,
        BrokerApi api,
        Declaration declaration,
        boolean found,
        boolean shared,
        Optional<String> password) {
    private static final int CREATED = 201;
    private static final Events.Notice LOST_TRACK = Events.Notice.warning(
            "LeftInBroker",
            "what this resource stood for before is left in the broker: the resource was replaced without its annotation "
                    + ManagedObjects.ANNOTATION);

    /** The resource, if the broker now agrees with it; otherwise its status says why not. */
    Maybe<Resource> carryOut(Resource resource, Decision verdict) {
        if (verdict instanceof Decision.Blocked blocked) {
            return block(resource, blocked).toMaybe();
        }
        if (verdict instanceof Decision.Write write) {
            return write(resource, write);
        }
        Completable adoption = found && !shared
                ? work.writer()
                        .tell(
                                resource.object(),
                                Events.Notice.normal("Adopted", "took over " + object() + ", which already existed"))
                : Completable.complete();
        return holdAgreed(resource).flatMap(adoption::toSingleDefault).toMaybe();
    }

    private Completable block(Resource resource, Decision.Blocked blocked) {
        if (!blocked.shares()) {
            return work.hold(resource, blocked.state());
        }
        work.broker().memo(resource).password = Optional.empty();
        return hold(resource, managed(resource).withRun(resource.currentRun()).withPassword(Optional.empty()))
                .flatMapCompletable(held -> work.holdSharing(held, blocked.state(), object()));
    }

    private Maybe<Resource> write(Resource resource, Decision.Write write) {
        ResourceHistory memo = work.broker().memo(resource);
        String request = "%d %s %s %s"
                .formatted(
                        resource.generation(),
                        declaration.inputs(),
                        write.exists(),
                        Json.digest(Json.trees(write.drift().differences())));
        Optional<ReadyState> refusedBefore =
                memo.refusalOf(request, work.tools().now());
        if (refusedBefore.isPresent()) {
            return work.hold(resource, refusedBefore.get()).toMaybe();
        }
        List<Call> calls = write.drift().calls();
        // A shovel that deletes itself must never start unrecorded, or it could run twice.
        boolean expectsRefusal =
                memo.wasRefused(request) && !write.exists() && !resource.runsOnce() && resource.hasFinalizer();
        Single<Resource> recorded;
        if (isMisfit(write)) {
            recorded = Single.just(resource);
        } else {
            recorded = expectsRefusal ? askAgain(resource, write) : holdAhead(resource);
        }
        // If the answer is lost, the broker may have either password.
        memo.password = Optional.empty();
        return recorded.flatMap(held -> work.timed(Flowable.fromIterable(calls)
                                .skip(expectsRefusal ? 1 : 0)
                                .concatMapCompletable(call -> api.write(call)
                                        .flatMapCompletable(reply -> check(resource, held, call, write, reply))))
                        .andThen(Single.defer(() -> holdAgreed(held))))
                .flatMap(held -> {
                    work.changed(object(), held);
                    return work.writer()
                            .tell(held.object(), notice(resource, write, memo))
                            .toSingleDefault(held);
                })
                .doOnError(error -> {
                    if (Problem.stateOf(error).phase() == ReadyState.Phase.REFUSED) {
                        memo.refused(
                                request, Problem.stateOf(error), work.tools().now());
                    }
                })
                .toMaybe();
    }

    /** A queue or an exchange that does not fit is not ours to delete. It is sent only for the broker's reason. */
    private boolean isMisfit(Decision.Write write) {
        return write.exists() && !object().table().isEditable();
    }

    /** Sends the first call of a request that the broker has refused before. Another refusal costs no write. */
    private Single<Resource> askAgain(Resource resource, Decision.Write write) {
        Call first = write.drift().calls().get(0);
        Single<Resource> recorded = holdAhead(resource);
        return api.write(first)
                .onErrorResumeNext(error -> recorded.flatMap(held -> Single.<Reply>error(error)))
                .flatMap(reply -> (reply.isRejection() ? Single.just(resource) : recorded)
                        .flatMap(held ->
                                check(resource, held, first, write, reply).toSingleDefault(held)));
    }

    private Completable check(Resource before, Resource held, Call call, Decision.Write write, Reply reply) {
        if (isMisfit(write) && reply.isSuccess() && reply.status() != CREATED) {
            String differences = String.join("; ", write.drift().differences());
            throw misfit(held, "%s exists and cannot be changed: %s".formatted(object(), differences));
        }
        if (reply.isSuccess() || (call.method().equals(HttpMethod.DELETE) && reply.isNotFound())) {
            return Completable.complete();
        }
        Problem failure = api.failure("declare " + object(), reply, declaration.secrets());
        if (isMisfit(write) && reply.isRejection()) {
            throw misfit(held, Problem.stateOf(failure).message());
        }
        return takeBack(before, held, call, write, reply).andThen(Completable.error(failure));
    }

    private Problem misfit(Resource resource, String refusal) {
        String remedy = resource.held().contains(object())
                ? "Make the spec agree with it again, " + Resource.remedy(object())
                : "Make the spec agree with it, or choose another name";
        return new Problem(ReadyState.refused("BrokerRefused", refusal + ". " + remedy));
    }

    /** Takes back what was recorded ahead of a call that the broker has certainly not carried out. */
    private Completable takeBack(Resource before, Resource held, Call call, Decision.Write write, Reply reply) {
        if (reply.status() / 100 != 4) {
            return Completable.complete();
        }
        ManagedObjects notStarted = managed(held).withRun(before.currentRun());
        boolean wouldHaveMadeIt =
                !write.exists() && call.equals(write.drift().calls().get(0));
        // One that was in the broker once stays this resource's.
        boolean neverMade = before.claims()
                        .on(object())
                        .filter(claim -> !claim.brokerId().isEmpty())
                        .isEmpty()
                && !before.claims().hasRead();
        if (reply.isRejection() && wouldHaveMadeIt && neverMade) {
            return work.record(held, notStarted.without(object())).ignoreElement();
        }
        return held.runsOnce() ? hold(held, notStarted).ignoreElement() : Completable.complete();
    }

    private ManagedObjects managed(Resource resource) {
        return resource.managed()
                .orElse(ManagedObjects.empty(resource))
                .with(object(), work.tools().now());
    }

    private Single<Resource> holdAhead(Resource resource) {
        return hold(resource, managed(resource).withRun(resource.currentRun().or(() -> run(resource, false))));
    }

    private Single<Resource> holdAgreed(Resource resource) {
        return hold(resource, managed(resource).withRun(run(resource, true)).withPassword(password));
    }

    /** Puts the finalizer, the footprint and the owner on the resource, in one write and only if one is lacking. */
    private Single<Resource> hold(Resource resource, ManagedObjects managed) {
        KubeObject current = resource.object();
        ObjectNode metadata = ResourceWriter.finalizerPatch(current);
        if (!resource.managed().equals(Optional.of(managed))) {
            ObjectNode annotations = metadata.putObject("annotations")
                    .put(ManagedObjects.ANNOTATION, managed.text(current.meta().uid()));
            if (found && object().table() == ObjectType.VHOSTS) {
                annotations.put(Protections.ANNOTATION, Protections.forFound(current));
            }
        }
        OwnerReferences.corrected(resource, declaration.owner())
                .ifPresent(owners -> metadata.putArray("ownerReferences").addAll(owners));
        if (metadata.isEmpty()) {
            return Single.just(resource);
        }
        Completable warning = resource.hasLostTrackOfOtherThan(object(), work.brokerId())
                ? work.writer().tell(current, LOST_TRACK)
                : Completable.complete();
        return warning.andThen(work.writer().patchMetadata(current, metadata))
                .map(patched -> Resource.of(resource.kind(), patched));
    }

    private Events.Notice notice(Resource before, Decision.Write write, ResourceHistory memo) {
        List<String> differences = write.drift().differences();
        String what = write.exists() ? String.join("; ", differences) : "it was missing";
        boolean sameInputs = memo.agreedInputs.equals(Optional.of(declaration.inputs()));
        if (write.drift().onlySetsHiddenPassword()) {
            return Events.Notice.normal("PasswordUpdated", "updated %s: %s".formatted(object(), what));
        }
        if (differences.contains(Drift.PASSWORD_DIFFERS) && !sameInputs && !found) {
            return Events.Notice.normal("PasswordUpdated", "set the password of " + object());
        }
        if (before.declared() && before.held().contains(object()) && (sameInputs || memo.agreedInputs.isEmpty())) {
            work.tools().count("drift.repairs", "kind", before.ref().kind().name());
            return Events.Notice.warning("DriftRepaired", "repaired %s: %s".formatted(object(), what));
        }
        if (found && !shared) {
            return Events.Notice.normal("Adopted", "took over %s, which already existed: %s".formatted(object(), what));
        }
        return Events.Notice.normal(
                "SuccessfulDeclare",
                write.exists() ? "updated %s: %s".formatted(object(), what) : "declared " + object());
    }

    private static Optional<ManagedObjects.Run> run(Resource resource, boolean confirmed) {
        return resource.runsOnce()
                ? Optional.of(new ManagedObjects.Run(resource.generation(), confirmed))
                : Optional.empty();
    }

    private ObjectKey object() {
        return declaration.key();
    }
}
