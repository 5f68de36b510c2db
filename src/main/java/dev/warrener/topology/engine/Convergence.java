package dev.warrener.topology.engine;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Events;
import dev.warrener.topology.model.Correction;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Footprint;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Reporter;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Standing;
import dev.warrener.topology.model.Table;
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
 * @param password for a user, the {@link PasswordNote#stored} to record once the broker agrees
 */
record Convergence(
        Work work, BrokerApi api, Declaration declaration, boolean found, boolean shared, Optional<String> password) {
    private static final int CREATED = 201;
    private static final Events.Notice LOST_TRACK = Events.Notice.warning(
            "LeftInBroker",
            "what this resource stood for before is left in the broker: the resource was replaced without its annotation "
                    + Footprint.ANNOTATION);

    /** The resource, if the broker now agrees with it; otherwise its status says why not. */
    Maybe<Resource> carryOut(Resource resource, Verdict verdict) {
        if (verdict instanceof Verdict.Blocked blocked) {
            return block(resource, blocked).toMaybe();
        }
        if (verdict instanceof Verdict.Write write) {
            return write(resource, write);
        }
        Completable adoption = found && !shared
                ? work.reporter()
                        .tell(
                                resource.object(),
                                Events.Notice.normal("Adopted", "took over " + object() + ", which already existed"))
                : Completable.complete();
        return holdAgreed(resource).flatMap(adoption::toSingleDefault).toMaybe();
    }

    private Completable block(Resource resource, Verdict.Blocked blocked) {
        if (!blocked.shares()) {
            return work.hold(resource, blocked.standing());
        }
        work.broker().memo(resource).password = Optional.empty();
        return hold(resource, footprint(resource).withRun(resource.currentRun()).withPassword(Optional.empty()))
                .flatMapCompletable(held -> work.holdSharing(held, blocked.standing(), object()));
    }

    private Maybe<Resource> write(Resource resource, Verdict.Write write) {
        Memo memo = work.broker().memo(resource);
        String request = "%d %s %s %s"
                .formatted(
                        resource.generation(),
                        declaration.inputs(),
                        write.exists(),
                        Json.digest(Json.trees(write.correction().differences())));
        Optional<Standing> refusedBefore = memo.refusalOf(request, work.tools().now());
        if (refusedBefore.isPresent()) {
            return work.hold(resource, refusedBefore.get()).toMaybe();
        }
        List<Call> calls = write.correction().calls();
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
                    return work.reporter()
                            .tell(held.object(), notice(resource, write, memo))
                            .toSingleDefault(held);
                })
                .doOnError(error -> {
                    if (Problem.standingOf(error).state() == Standing.State.REFUSED) {
                        memo.refused(
                                request, Problem.standingOf(error), work.tools().now());
                    }
                })
                .toMaybe();
    }

    /** A queue or an exchange that does not fit is not ours to delete. It is sent only for the broker's reason. */
    private boolean isMisfit(Verdict.Write write) {
        return write.exists() && !object().table().isEditable();
    }

    /** Sends the first call of a request that the broker has refused before. Another refusal costs no write. */
    private Single<Resource> askAgain(Resource resource, Verdict.Write write) {
        Call first = write.correction().calls().get(0);
        Single<Resource> recorded = holdAhead(resource);
        return api.write(first)
                .onErrorResumeNext(error -> recorded.flatMap(held -> Single.<Reply>error(error)))
                .flatMap(reply -> (reply.isRejection() ? Single.just(resource) : recorded)
                        .flatMap(held ->
                                check(resource, held, first, write, reply).toSingleDefault(held)));
    }

    private Completable check(Resource before, Resource held, Call call, Verdict.Write write, Reply reply) {
        if (isMisfit(write) && reply.isSuccess() && reply.status() != CREATED) {
            String differences = String.join("; ", write.correction().differences());
            throw misfit(held, "%s exists and cannot be changed: %s".formatted(object(), differences));
        }
        if (reply.isSuccess() || (call.method().equals(HttpMethod.DELETE) && reply.isNotFound())) {
            return Completable.complete();
        }
        Problem failure = api.failure("declare " + object(), reply, declaration.secrets());
        if (isMisfit(write) && reply.isRejection()) {
            throw misfit(held, Problem.standingOf(failure).message());
        }
        return takeBack(before, held, call, write, reply).andThen(Completable.error(failure));
    }

    private Problem misfit(Resource resource, String refusal) {
        String wayOut = resource.held().contains(object())
                ? "Make the spec agree with it again, " + Resource.wayOut(object())
                : "Make the spec agree with it, or choose another name";
        return new Problem(Standing.refused("BrokerRefused", refusal + ". " + wayOut));
    }

    /** Takes back what was recorded ahead of a call that the broker has certainly not carried out. */
    private Completable takeBack(Resource before, Resource held, Call call, Verdict.Write write, Reply reply) {
        if (reply.status() / 100 != 4) {
            return Completable.complete();
        }
        Footprint notStarted = footprint(held).withRun(before.currentRun());
        boolean wouldHaveMadeIt =
                !write.exists() && call.equals(write.correction().calls().get(0));
        // One that was in the broker once stays this resource's.
        boolean neverMade = before.ownership()
                        .on(object())
                        .filter(claim -> !claim.site().isEmpty())
                        .isEmpty()
                && !before.ownership().hasRead();
        if (reply.isRejection() && wouldHaveMadeIt && neverMade) {
            return work.record(held, notStarted.without(object())).ignoreElement();
        }
        return held.runsOnce() ? hold(held, notStarted).ignoreElement() : Completable.complete();
    }

    private Footprint footprint(Resource resource) {
        return resource.footprint()
                .orElse(Footprint.empty(resource))
                .with(object(), work.tools().now());
    }

    private Single<Resource> holdAhead(Resource resource) {
        return hold(resource, footprint(resource).withRun(resource.currentRun().or(() -> run(resource, false))));
    }

    private Single<Resource> holdAgreed(Resource resource) {
        return hold(resource, footprint(resource).withRun(run(resource, true)).withPassword(password));
    }

    /** Puts the finalizer, the footprint and the owner on the resource, in one write and only if one is lacking. */
    private Single<Resource> hold(Resource resource, Footprint footprint) {
        KubeObject current = resource.object();
        ObjectNode metadata = Reporter.finalizerPatch(current);
        if (!resource.footprint().equals(Optional.of(footprint))) {
            ObjectNode annotations = metadata.putObject("annotations")
                    .put(Footprint.ANNOTATION, footprint.text(current.meta().uid()));
            if (found && object().table() == Table.VHOSTS) {
                annotations.put(Protections.ANNOTATION, Protections.forFound(current));
            }
        }
        OwnerReferences.corrected(resource, declaration.owner())
                .ifPresent(owners -> metadata.putArray("ownerReferences").addAll(owners));
        if (metadata.isEmpty()) {
            return Single.just(resource);
        }
        Completable warning = resource.hasLostTrackOfOtherThan(object(), work.site())
                ? work.reporter().tell(current, LOST_TRACK)
                : Completable.complete();
        return warning.andThen(work.reporter().patchMetadata(current, metadata))
                .map(patched -> Resource.of(resource.kind(), patched));
    }

    private Events.Notice notice(Resource before, Verdict.Write write, Memo memo) {
        List<String> differences = write.correction().differences();
        String what = write.exists() ? String.join("; ", differences) : "it was missing";
        boolean sameInputs = memo.agreedInputs.equals(Optional.of(declaration.inputs()));
        if (write.correction().onlySetsHiddenPassword()) {
            return Events.Notice.normal("PasswordUpdated", "updated %s: %s".formatted(object(), what));
        }
        if (differences.contains(Correction.PASSWORD_DIFFERS) && !sameInputs && !found) {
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

    private static Optional<Footprint.Run> run(Resource resource, boolean confirmed) {
        return resource.runsOnce()
                ? Optional.of(new Footprint.Run(resource.generation(), confirmed))
                : Optional.empty();
    }

    private Identity object() {
        return declaration.identity();
    }
}
