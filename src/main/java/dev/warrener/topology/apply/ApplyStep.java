package dev.warrener.topology.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.warrener.kube.Ref;
import dev.warrener.limit.Allowance;
import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.delete.DeleteStep;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.login.LoginStep;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.TopologyKind.Trait;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerSnapshot;
import dev.warrener.topology.reconcile.ReconcileContext;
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
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates and updates objects, for one stage of kinds after another. A stage resolves each resource into a declaration,
 * reads the objects, makes a {@link Decision} for each resource, carries it out, and reports the result.
 */
public final class ApplyStep {
    private static final int STAGES_PER_BUDGET = 12;
    /** This sentence is a stored format: nothing else in the status says that a shovel has completed. */
    private static final String COMPLETED =
            "the shovel has done its work and deleted itself; edit the spec to run it again";

    private final ReconcileContext context;
    private final BrokerSnapshot snapshot;

    private final DeleteStep deleteStep;
    private final LinkReporter links;
    private final TenantGuard tenantGuard;
    private final LoginStep logins;
    private final Batch batch;
    private final Map<Ref, Declaration> declarations = new HashMap<>();

    /** The resources whose old objects are deleted after the last stage, and the declaration of each. */
    private final List<Task> replacing = new ArrayList<>();

    private final Map<Ref, Declaration> replacements = new HashMap<>();

    public ApplyStep(ReconcileContext context, BrokerSnapshot snapshot) {
        this.context = context;
        this.snapshot = snapshot;

        deleteStep = new DeleteStep(context, snapshot.api);
        links = new LinkReporter(context, snapshot.api);
        tenantGuard = new TenantGuard(context, snapshot);
        logins = new LoginStep(context, snapshot);
        batch = new Batch(ReconcileContext.MOST_NEW_RESOURCES, context.budget().limit() / STAGES_PER_BUDGET);
    }

    public Completable run() {
        Function<Resource, Completable> deleteReplaced = resource -> {
            Declaration current = requireNonNull(replacements.get(resource.ref()));
            return LoginStep.requireCurrentSecret(context, current)
                    .andThen(Completable.defer(() -> deleteStep.deleteReplaced(resource, current.objects())));
        };
        return Flowable.fromIterable(TopologyKinds.STAGES)
                .concatMapCompletable(this::runStage)
                .andThen(Completable.defer(() -> context.forEach(replacing, deleteReplaced)));
    }

    /** A stage takes its resources only when it starts, so that it includes those which earlier stages have enqueued. */
    private Completable runStage(List<TopologyKind<?>> kinds) {
        List<Task> tasks =
                context.queue.take(it -> kinds.contains(it.kind()) && context.admission.isToApply(it), batch);
        if (tasks.isEmpty()) {
            return Completable.complete();
        }
        Single<Boolean> stage =
                Allowance.during(context.budget(), context.queue.ref().namespace(), memory -> {
                    memory.resize(tasks.stream().mapToLong(Batch::weightOf).sum());
                    return context.forEach(tasks, resource -> resolve(resource, memory))
                            .andThen(Completable.defer(() -> applyResolved(tasks)))
                            .toSingleDefault(true);
                });
        return stage.ignoreElement().doOnComplete(declarations::clear);
    }

    /** Turns the resource's spec and Secrets into its declaration. */
    private Completable resolve(Resource resource, Allowance memory) {
        if (resource.flaw().isPresent()) {
            ReadyState flaw = resource.flaw().get();
            return resource.redirected() ? redirect(resource, flaw) : context.reportBlocked(resource, flaw);
        }
        return context.timed(context.declare(resource, snapshot.api.login())
                .doOnSuccess(declaration -> {
                    context.queue.setDependencies(resource.ref(), declaration.objectsToRead());
                    declarations.put(resource.ref(), declaration);
                    memory.add(declaration.secretsWeight());
                })
                .ignoreElement());
    }

    /**
     * Handles a spec that names another object than the resource holds. An object is recorded before it is sent, so only
     * the broker knows whether it was created. If it was not, or has an older owner, the resource releases it, and is
     * reconciled again with its new spec.
     */
    private Completable redirect(Resource resource, ReadyState refusal) {
        ObjectOwners owners = context.ownerLookup.owners();
        return context.timed(Flowable.fromIterable(resource.held())
                .filter(object -> context.admission.tenants().mayHold(resource.namespace(), object))
                .filter(object -> owners.primaryOwner(resource, object).isEmpty())
                .concatMapSingle(snapshot.api::read)
                .all(Optional::isEmpty)
                .flatMapCompletable(absent ->
                        absent ? context.writer.release(resource) : context.reportBlocked(resource, refusal)));
    }

    /** The primary owners go first, so that the other owners are compared with what those have written. */
    private Completable applyResolved(List<Task> tasks) {
        ObjectOwners owners = context.ownerLookup.owners();
        List<Task> resolved = tasks.stream()
                .filter(task -> declarations.containsKey(task.ref()))
                .toList();
        resolved.forEach(
                task -> owners.add(task.resource(), declaration(task.resource()).key()));
        Map<Boolean, List<Task>> byRank = resolved.stream()
                .collect(partitioningBy(
                        task -> primaryOwner(task.resource(), owners).isEmpty()));
        return Flowable.just(true, false)
                .concatMapCompletable(isPrimary -> readAndApply(requireNonNull(byRank.get(isPrimary)), owners));
    }

    private Completable readAndApply(List<Task> tasks, ObjectOwners owners) {
        int writesBefore = snapshot.api.writes();
        Stream<ObjectKey> objects = tasks.stream()
                .filter(task -> !context.isOverLimit(task.urgency()))
                .flatMap(task -> declaration(task.resource()).objectsToRead().stream());
        Function<Resource, Completable> step = resource -> context.timed(snapshot.confirmAbsences(toConfirm(resource)))
                .andThen(Completable.defer(() -> apply(resource, owners)));
        return snapshot.load(objects).andThen(context.forEach(tasks, step)).doOnComplete(() -> {
            if (snapshot.api.writes() != writesBefore) {
                snapshot.clear();
            }
        });
    }

    /** The objects to read by name if a listing lacks them, because their absence would be reported or would do harm. */
    private List<ObjectKey> toConfirm(Resource resource) {
        boolean confirms = resource.currentRun().isPresent()
                ? !Statuses.message(resource.status()).equals(COMPLETED)
                : resource.declared()
                        || resource.kind().has(Trait.RESETS_UNSTATED_SETTINGS)
                        || (resource.kind().type().isAboutUsers()
                                && context.admission.tenantOf(resource).isPresent());
        return confirms ? declaration(resource).objectsToRead() : List.of();
    }

    private Completable apply(Resource resource, ObjectOwners owners) {
        Declaration declaration = declaration(resource);
        ResourceHistory history = context.queue.history(resource);
        Optional<ReadyState> readFailure = snapshot.failureAmong(declaration.objectsToRead());
        if (readFailure.isPresent()) {
            return reportAfterGrace(resource, history, readFailure.get());
        }
        history.unreadableSince = Optional.empty();
        return tenantGuard
                .check(resource, declaration, owners)
                .andThen(Completable.defer(() -> decide(resource, owners, history)));
    }

    private Completable decide(Resource resource, ObjectOwners owners, ResourceHistory history) {
        Declaration declaration = declaration(resource);
        ObjectKey object = declaration.key();
        Optional<Resource> primaryOwner = primaryOwner(resource, owners);
        Optional<PasswordFingerprint> password = PasswordFingerprint.of(declaration, context.brokerId, primaryOwner);
        boolean knowsPassword = password.isPresent()
                && (password.get().matches(resource, history, object) || hasSynced(primaryOwner, declaration));
        Observed observed = knowsPassword ? new Observed.WithKnownPassword(snapshot) : snapshot;
        Decision decision = Decision.of(resource, declaration, observed, primaryOwner);
        if (decision instanceof Decision.Write write) {
            if (context.ownerLookup.awaitsSecretFor(object)) {
                // This short wait gets no status. Otherwise each start of the operator would write two.
                context.retryIn(resource, Duration.ofSeconds(1));
                return Completable.complete();
            }
            if (write.exists() && object.type().isEditable()) {
                context.ownerLookup.requireAllKnown(object);
            }
        }
        Optional<JsonNode> row = snapshot.row(object);
        boolean adopts = row.isPresent() && !resource.held().contains(object);
        boolean shared = owners.others(resource, object).findAny().isPresent();
        boolean storesPassword = PasswordFingerprint.isWorthStoring(resource, decision, row);
        Optional<String> toStore = storesPassword ? password.map(PasswordFingerprint::stored) : Optional.empty();
        ObjectWriter writer = new ObjectWriter(context, snapshot.api, declaration, adopts, shared, toStore);
        return writer.execute(resource, decision).flatMapCompletable(synced -> {
            history.password = password.map(PasswordFingerprint::remembered);
            return finish(synced, decision, history);
        });
    }

    /** Whether the owner's object was last in sync with the same inputs, and so with the same password. */
    private boolean hasSynced(Optional<Resource> owner, Declaration declaration) {
        Optional<ResourceHistory> history = owner.flatMap(context.dependencies.scheduler()::historyOf);
        return history.isPresent() && history.get().syncedInputs.equals(Optional.of(declaration.inputs()));
    }

    /** A Ready resource stays Ready for a while if its object cannot be read. */
    private Completable reportAfterGrace(Resource resource, ResourceHistory history, ReadyState failure) {
        Instant since = history.unreadableSince.orElse(context.now());
        history.unreadableSince = Optional.of(since);
        if (resource.declared() && context.now().isBefore(since.plus(context.dependencies.grace()))) {
            context.retryLater(resource);
            return Completable.complete();
        }
        return context.reportBlocked(resource, failure);
    }

    /** Deletes the objects that the resource's object replaces, and reports that it is in sync. */
    private Completable finish(Resource resource, Decision decision, ResourceHistory history) {
        Declaration declaration = declaration(resource);
        boolean replaces = !declaration.objects().containsAll(resource.held());
        boolean later = resource.kind().has(Trait.DELETES_REPLACED_LAST);
        Completable deleted = replaces && !later
                ? deleteStep.deleteReplaced(resource, declaration.objects())
                : Completable.complete();
        return deleted.andThen(Single.defer(() -> report(resource, decision))).flatMapCompletable(reported -> {
            history.synced(declaration);

            if (replaces && later) {
                replacing.add(new Task(resource, Urgency.SWEEP));
                replacements.put(resource.ref(), declaration);
            }
            if (reported && !resource.declared()) {
                context.objectChanged(declaration.key(), resource);
            }
            return Completable.complete();
        });
    }

    /** Returns false if the conditions are left as they are for now, because a link is only just starting. */
    private Single<Boolean> report(Resource resource, Decision decision) {
        Declaration declaration = declaration(resource);
        ObjectNode claims = context.claimUpdate(resource).only(declaration.key());
        boolean completed = decision instanceof Decision.Completed;
        if (resource.kind().has(Trait.HAS_LINKS) && !completed) {
            return links.report(resource, declaration, decision instanceof Decision.Write, claims);
        }
        ObjectNode fields = declaration.status().deepCopy().set(RecordedClaims.FIELD, claims);
        if (declaration.login().isPresent()) {
            return logins.run(resource, declaration, fields).toSingleDefault(true);
        }
        ReadyState ready = ReadyState.ready(completed ? COMPLETED : "");
        return context.writer.report(resource.object(), ready, fields, "").toSingleDefault(true);
    }

    private Optional<Resource> primaryOwner(Resource resource, ObjectOwners owners) {
        return owners.primaryOwner(resource, declaration(resource).key());
    }

    private Declaration declaration(Resource resource) {
        return requireNonNull(declarations.get(resource.ref()));
    }
}
