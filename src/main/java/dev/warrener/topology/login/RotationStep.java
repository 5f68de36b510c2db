package dev.warrener.topology.login;

import dev.warrener.api.Absent;
import dev.warrener.api.topology.RotationStatus;
import dev.warrener.api.topology.RotationStatus.Phase;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.topology.delete.DeleteStep;
import dev.warrener.topology.kinds.NewLogin;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Rotation;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.ResourceHistory;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes one User's rotation a step further. Each step is safe to repeat:
 *
 * <ol>
 *   <li>the second user is recorded, and the declarations of the User and its permissions then make it;
 *   <li>once it has all permissions of the first, it gets a password, and the generated Secret switches to it;
 *   <li>once the client Secret has followed, the overlap begins;
 *   <li>after that, the old user is deleted as soon as it has no connections.
 * </ol>
 */
record RotationStep(
        ReconcileContext context, BrokerSnapshot snapshot, Resource user, Declaration declaration, Rotation rotation) {
    private static final Duration SOON = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final Duration SLOW_POLL = Duration.ofSeconds(30);

    /** Is told whether the client Secret, if there is one, has the present login. */
    Single<RotationStatus> run(boolean clientIsCurrent) {
        return switch (rotation.stage()) {
            case IDLE -> {
                rotation.nextAt().ifPresent(time -> context.queue.enqueueAt(user.ref(), time));
                yield Single.just(status(Phase.Idle, "", List.of()));
            }
            case PREPARING -> declaration.twin().isEmpty() ? begin() : prepare();
            case RETIRING -> retire(clientIsCurrent);
        };
    }

    private Single<RotationStatus> begin() {
        if (context.ownerLookup.owners().others(user, active()).findAny().isPresent()) {
            return Single.just(blocked("another resource stands for " + active() + " too"));
        }
        return snapshot.api
                .read(twin())
                .flatMap(row -> row.isPresent()
                        ? Single.just(blocked("it needs the name of " + twin() + ", which exists"))
                        : permissions()
                                .compare()
                                .flatMap(comparison -> comparison.obstacle().isPresent()
                                        ? Single.just(
                                                blocked(comparison.obstacle().get()))
                                        : recordTwin()));
    }

    private Single<RotationStatus> recordTwin() {
        context.retryIn(user, Duration.ZERO);
        return context.writer
                .record(user, user.managed().orElseThrow().with(twin(), context.now()))
                .flatMapCompletable(recorded ->
                        context.writer.inform(user, "RotationStarted", "making " + twin() + " to replace " + active()))
                .toSingleDefault(status(Phase.Preparing, "the rotation is making " + twin(), List.of()));
    }

    private Single<RotationStatus> prepare() {
        // The permissions follow the status, so it must name the new user before they can be complete.
        return permissions().compare().flatMap(comparison -> {
            if (comparison.obstacle().isPresent()) {
                return Single.just(blocked(comparison.obstacle().get()));
            }
            context.retryIn(user, SOON);
            RotationStatus waiting = status(Phase.Preparing, "the rotation is making " + twin(), List.of());
            boolean isAnnounced =
                    Json.text(user.status(), TopologyKinds.OTHER_USERNAME).equals(twin().name());
            return comparison.awaitsResources() || !isAnnounced
                    ? Single.just(waiting)
                    : send(comparison.copies()).andThen(switchLogin()).toSingleDefault(waiting);
        });
    }

    /** The Secret is read again first: if it has switched already, a new password would lock its readers out. */
    private Completable switchLogin() {
        return LoginStep.requireCurrentSecret(context, declaration)
                .andThen(snapshot.api.read(active()))
                .mapOptional(row -> row)
                .flatMapCompletable(row -> {
                    NewLogin login = NewLogin.generate(twin(), row);
                    return send(List.of(login.call()))
                            .andThen(store(
                                    rotation.switched(active().name(), context.now()),
                                    login.secret().encoded()))
                            .andThen(context.writer.inform(
                                    user, "LoginSwitched", "switched from " + active() + " to " + twin()));
                });
    }

    private Single<RotationStatus> retire(boolean clientIsCurrent) {
        if (snapshot.row(twin()).isEmpty()) {
            return finish("it had been deleted");
        }
        Optional<Instant> end = rotation.endOfOverlap();
        if (end.isEmpty()) {
            Completable begun = clientIsCurrent
                    ? store(rotation.overlapping(context.now()), Json.object())
                    : Completable.complete();
            return begun.toSingleDefault(
                    status(Phase.Overlap, "the overlap begins once the Secrets have the new login", List.of()));
        }
        ResourceHistory history = context.queue.history(user);
        return new Clients(context, snapshot.api, user, history).of(twin()).flatMap(clients -> {
            Instant now = context.now();
            history.unusedSince = clients.isEmpty() ? history.unusedSince.or(() -> Optional.of(now)) : Optional.empty();
            if (now.isBefore(end.get())) {
                context.queue.enqueueAt(user.ref(), Collections.min(List.of(end.get(), now.plus(SLOW_POLL))));
                return Single.just(status(
                        Phase.Overlap, "the old %s works until %s at least".formatted(twin(), end.get()), clients));
            }
            // One look could fall between two connections of a client.
            if (history.unusedSince
                    .filter(since -> !now.isBefore(since.plus(POLL)))
                    .isPresent()) {
                return deleteTwin("it had no connections");
            }
            if (rotation.forcedAt().filter(time -> !now.isBefore(time)).isPresent()) {
                return deleteTwin("spec.rotation.forceAfterSeconds had passed");
            }
            boolean forcedSoon = rotation.forcedAt()
                    .filter(time -> time.isBefore(now.plus(SLOW_POLL)))
                    .isPresent();
            boolean mayEndSoon = clients.isEmpty() || now.isBefore(end.get().plus(SLOW_POLL)) || forcedSoon;
            context.retryIn(user, mayEndSoon ? POLL : SLOW_POLL);
            return Single.just(status(Phase.Draining, draining(clients), clients));
        });
    }

    private String draining(List<String> clients) {
        if (clients.isEmpty()) {
            return "making sure that nobody uses the old " + twin();
        }
        String until = rotation.forcedAt()
                .map(time -> "It is deleted at " + time + " at the latest")
                .orElse("No further rotation starts until it has gone");
        return "the old %s is still used by %s. %s".formatted(twin(), String.join(", ", clients), until);
    }

    private Single<RotationStatus> deleteTwin(String why) {
        return new DeleteStep(context, snapshot.api)
                .deleteHeld(user, twin()::equals)
                .andThen(snapshot.api.read(twin()))
                .flatMap(row -> row.isEmpty()
                        ? finish(why)
                        : Single.just(blocked("the old " + twin() + " stays, since another resource stands for it")));
    }

    /** The change of the Secret has the User reconciled again, and that status says that it is idle. */
    private Single<RotationStatus> finish(String why) {
        context.queue.history(user).unusedSince = Optional.empty();
        return store(rotation.finished(), Json.object())
                .andThen(context.writer.inform(user, "RotationFinished", "the old " + twin() + " has gone: " + why))
                .toSingleDefault(status(Phase.Draining, "the old " + twin() + " has gone", List.of()));
    }

    private Completable store(Rotation.Stored state, ObjectNode data) {
        ObjectNode patch = Json.object().set("data", data);
        patch.withObject("/metadata/annotations").put(Rotation.ANNOTATION, AnnotationCodec.format(state));
        return Single.defer(() -> context.dependencies.context().writer().patchUnchanged(secret(), patch))
                .ignoreElement();
    }

    private Completable send(List<Call> calls) {
        return Flowable.fromIterable(calls)
                .concatMapSingle(snapshot.api::write)
                .concatMapCompletable(reply -> reply.isSuccess()
                        ? Completable.complete()
                        : Completable.error(snapshot.api.failure("prepare " + twin(), reply, declaration.secrets())));
    }

    private RotationStatus blocked(String why) {
        context.retryIn(user, SLOW_POLL);
        return status(Phase.Blocked, "the rotation cannot go on: " + why, List.of());
    }

    private RotationStatus status(Phase phase, String message, List<String> clients) {
        return new RotationStatus(
                phase,
                Absent.ifEmpty(Excerpt.of(message, 1000)),
                declaration.twin().map(ObjectKey::name).orElse(null),
                clients,
                rotation.rotatedAt().map(Instant::toString).orElse(null),
                rotation.nextAt().map(Instant::toString).orElse(null));
    }

    private TwinPermissions permissions() {
        return new TwinPermissions(context, snapshot.api, user, active(), twin());
    }

    private KubeObject secret() {
        return declaration.login().orElseThrow().secret();
    }

    private ObjectKey active() {
        return declaration.key();
    }

    private ObjectKey twin() {
        return Rotation.twinOf(active());
    }
}
