package dev.warrener.topology.apply;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Ref;
import dev.warrener.limit.Allowance;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.delete.DeleteStep;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.reconcile.ResourceInputs;
import dev.warrener.topology.schedule.Batch;
import dev.warrener.topology.schedule.ResourceHistory;
import dev.warrener.topology.schedule.Task;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes the broker agree with the resources of one stage after another. */
public final class ApplyStep {
    private static final int STAGES_THAT_FIT_THE_BUDGET = 12;

    private final ReconcileContext work;
    private final BrokerApi api;
    private final BrokerSnapshot view;
    private final DeleteStep remover;
    private final LinkReporter links;
    private final Map<Ref, Declaration> declarations = new HashMap<>();
    private final List<Task> renamedUsers = new ArrayList<>();
    private final Map<Ref, ObjectKey> newUserNames = new HashMap<>();

    public ApplyStep(ReconcileContext work, BrokerApi api, BrokerSnapshot view, DeleteStep remover) {
        this.work = work;
        this.api = api;
        this.view = view;
        this.remover = remover;
        links = new LinkReporter(work, api);
    }

    /** A stage takes its resources only when it starts, so that it has those which the stages before it have woken. */
    public Completable run() {
        Batch batch = new Batch(
                ReconcileContext.NEW_RESOURCES_PER_PASS, work.tools().budget().limit() / STAGES_THAT_FIT_THE_BUDGET);
        return Flowable.fromIterable(TopologyKinds.STAGES)
                .concatMapCompletable(kinds -> stage(work.broker()
                        .take(
                                resource -> !resource.deleting()
                                        && kinds.contains(resource.kind())
                                        && work.admits(resource),
                                batch)))
                .andThen(Completable.defer(() -> work.each(
                        renamedUsers, user -> removeReplaced(user, requireNonNull(newUserNames.get(user.ref()))))));
    }

    private Completable stage(List<Task> tasks) {
        if (tasks.isEmpty()) {
            return Completable.complete();
        }
        return Allowance.during(work.tools().budget(), work.broker().ref().namespace(), memory -> {
                    memory.resize(tasks.stream().mapToLong(Batch::weightOf).sum());
                    return Completable.defer(() -> declare(tasks, memory)).toSingleDefault(true);
                })
                .ignoreElement()
                .doOnComplete(declarations::clear);
    }

    private Completable declare(List<Task> tasks, Allowance memory) {
        return work.each(tasks, resource -> resolve(resource, memory)).andThen(Completable.defer(() -> {
            List<Task> resolved = tasks.stream()
                    .filter(task -> declarations.containsKey(task.resource().ref()))
                    .toList();
            ObjectOwners claims = work.claims();
            resolved.forEach(task ->
                    claims.add(task.resource(), declaration(task.resource()).key()));
            Map<Boolean, List<Task>> byRank = resolved.stream()
                    .collect(Collectors.partitioningBy(
                            task -> primaryOwner(task.resource(), claims).isEmpty()));
            // The younger claimants are judged by what the oldest have made.
            return Flowable.just(true, false)
                    .concatMapCompletable(oldest -> converge(requireNonNull(byRank.get(oldest)), claims));
        }));
    }

    private Completable resolve(Resource resource, Allowance memory) {
        if (resource.redirected()) {
            return redirect(resource);
        }
        if (resource.flaw().isPresent()) {
            return work.hold(resource, resource.flaw().get());
        }
        ResourceInputs inputs = new ResourceInputs(work.tools(), resource, api.credentials());
        return work.timed(resource.kind()
                .declarationOf(inputs)
                .doOnEvent((declaration, error) ->
                        inputs.done(work.broker().get(resource.ref()).isPresent()))
                .doOnSuccess(declaration -> {
                    declaration.touches().stream()
                            .flatMap(object -> object.flaw().stream())
                            .findFirst()
                            .ifPresent(flaw -> {
                                throw Problem.invalidSpec(flaw);
                            });
                    work.broker().needs(resource.ref(), declaration.touches());
                    declarations.put(resource.ref(), declaration);
                    memory.add(declaration.secretsWeight());
                })
                .ignoreElement());
    }

    /**
     * An object is recorded before it is sent, so only the broker knows whether it was made. If it is not there, or is
     * an older claimant's, the resource lets go of it, and is taken up again with its new spec.
     */
    private Completable redirect(Resource resource) {
        ObjectOwners claims = work.claims();
        return work.timed(Flowable.fromIterable(resource.held())
                .filter(object -> claims.primaryOwner(resource, object).isEmpty())
                .concatMapSingle(api::read)
                .all(Optional::isEmpty)
                .flatMapCompletable(absent -> absent
                        ? work.release(resource)
                        : work.hold(resource, resource.flaw().orElseThrow())));
    }

    private Completable converge(List<Task> tasks, ObjectOwners claims) {
        int writesBefore = api.writes();
        return view.load(tasks.stream()
                        .filter(task -> !work.hasDoneItsShare(task.urgency()))
                        .flatMap(task -> declaration(task.resource()).touches().stream()))
                .andThen(work.each(
                        tasks,
                        resource -> work.timed(view.confirmAbsences(doubtful(resource)))
                                .andThen(Completable.defer(() -> judge(resource, claims)))))
                .doOnComplete(() -> {
                    if (api.writes() != writesBefore) {
                        view.clear();
                    }
                });
    }

    /** The objects whose absence would be news, or would have us reset settings that we did not see. */
    private List<ObjectKey> doubtful(Resource resource) {
        Declaration declaration = declaration(resource);
        if (resource.currentRun().isPresent()) {
            return Statuses.message(resource.status()).equals(Decision.COMPLETED) ? List.of() : declaration.touches();
        }
        return resource.declared() || resource.kind().table() == ObjectType.VHOSTS ? declaration.touches() : List.of();
    }

    private Completable judge(Resource resource, ObjectOwners claims) {
        Declaration declaration = declaration(resource);
        Optional<ReadyState> unread = view.failureAmong(declaration.touches());
        if (unread.isPresent()) {
            return bearWith(resource, unread.get());
        }
        work.broker().memo(resource).unreadSince = Optional.empty();
        ObjectKey object = declaration.key();
        Optional<Resource> primaryOwner = primaryOwner(resource, claims);
        Optional<PasswordFingerprint> password = PasswordFingerprint.of(declaration, work.brokerId(), primaryOwner);
        boolean passwordIsKnown =
                password.filter(note -> note.holdsFor(resource, work.owners())).isPresent();
        Decision verdict =
                Decision.of(resource, declaration, passwordIsKnown ? view.knowingPassword() : view, primaryOwner);
        if (verdict instanceof Decision.Write write) {
            if (work.owners().awaitsSecretFor(object)) {
                // With no status, or each start of the operator would write two.
                work.retryIn(resource, Duration.ofSeconds(1));
                return Completable.complete();
            }
            if (write.exists() && object.table().isEditable()) {
                work.owners().requireAllKnown(object);
            }
        }
        Optional<JsonNode> row = view.row(object);
        ObjectWriter convergence = new ObjectWriter(
                work,
                api,
                declaration,
                row.isPresent() && !resource.held().contains(object),
                claims.others(resource, object).findAny().isPresent(),
                password.filter(note -> PasswordFingerprint.isWorthStoring(resource, verdict, row))
                        .map(PasswordFingerprint::stored));
        return convergence.carryOut(resource, verdict).flatMapCompletable(agreed -> {
            work.broker().memo(agreed).password = password.map(PasswordFingerprint::remembered);
            return finish(agreed, verdict);
        });
    }

    private Completable bearWith(Resource resource, ReadyState failure) {
        ResourceHistory memo = work.broker().memo(resource);
        Instant now = work.tools().now();
        memo.unreadSince = memo.unreadSince.or(() -> Optional.of(now));
        if (resource.declared()
                && now.isBefore(memo.unreadSince.orElseThrow().plus(work.tools().grace()))) {
            work.retryLater(resource);
            return Completable.complete();
        }
        return work.hold(resource, failure);
    }

    private Completable finish(Resource resource, Decision verdict) {
        Declaration declaration = declaration(resource);
        boolean moved = resource.held().size() > 1;
        // An old user goes only once the permissions, which follow the status, have moved to the new one.
        boolean later = resource.kind().table() == ObjectType.USERS;
        Completable replaced = moved && !later ? removeReplaced(resource, declaration.key()) : Completable.complete();
        return replaced.andThen(Single.defer(() -> report(resource, verdict)))
                .doOnSuccess(reported -> {
                    ResourceHistory memo = work.broker().memo(resource);
                    memo.succeeded();
                    if (moved && later) {
                        renamedUsers.add(new Task(resource, Urgency.SWEEP));
                        newUserNames.put(resource.ref(), declaration.key());
                    }
                    memo.forgetRefusal();
                    memo.agreedInputs = Optional.of(declaration.inputs());
                    if (reported && !resource.declared()) {
                        work.changed(declaration.key(), resource);
                    }
                })
                .ignoreElement();
    }

    /** Gives false if the conditions are left as they are for now, since a link is only just starting. */
    private Single<Boolean> report(Resource resource, Decision verdict) {
        Declaration declaration = declaration(resource);
        ObjectNode claims = work.claimUpdate(resource).only(declaration.key());
        ObjectNode fields = declaration.status().deepCopy().set(RecordedClaims.FIELD, claims);
        String message = verdict instanceof Decision.Agrees agrees ? agrees.message() : "";
        return LinkReporter.hasLinks(resource.kind().table()) && !message.equals(Decision.COMPLETED)
                ? links.report(resource, declaration, verdict instanceof Decision.Write, claims)
                : work.writer()
                        .report(resource.object(), ReadyState.ready(message), fields, "")
                        .toSingleDefault(true);
    }

    private Completable removeReplaced(Resource resource, ObjectKey current) {
        return remover.removeReplaced(resource, current)
                .andThen(Single.defer(() ->
                        work.record(resource, resource.managed().orElseThrow().only(current))))
                .ignoreElement();
    }

    private Optional<Resource> primaryOwner(Resource resource, ObjectOwners claims) {
        return claims.primaryOwner(resource, declaration(resource).key());
    }

    private Declaration declaration(Resource resource) {
        return requireNonNull(declarations.get(resource.ref()));
    }
}
