package dev.warrener.kube.apply;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.ManagedFields;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Fence;
import dev.warrener.kube.client.Received;
import dev.warrener.kube.client.Request;
import io.micrometer.core.instrument.MeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Every write to Kubernetes but the Lease's. Each is fenced, counted and aimed at one UID, so that it cannot hit or
 * resurrect another object of the same name; and its response is in the caches before the caller goes on.
 */
public record Writer(Informers informers, Fence fence, MeterRegistry metrics, boolean isDryRun) {
    /** An apply creates what is absent whatever version it names, and no live object has this one. */
    private static final String ONLY_IF_ABSENT = "1";

    public Writer(Informers informers, Fence fence, MeterRegistry metrics) {
        this(informers, fence, metrics, false);
    }

    /** A writer whose requests are validated and admitted, but not stored. */
    public Writer dryRun() {
        return new Writer(informers, fence, metrics, true);
    }

    /** Counts a write that the diff made needless. */
    public void suppressed(Kind kind) {
        metrics.counter("warrener.writes.suppressed", "kind", kind.name()).increment();
    }

    public Single<KubeObject> create(Kind kind, ObjectNode object) {
        return send(kind, Request.write("POST", kind.path(Json.text(object, "/metadata/namespace")), object));
    }

    /** Server-side apply. With no live object it only creates, and conflicts if there is one after all. */
    public Single<KubeObject> apply(Desired desired, Optional<KubeObject> live) {
        if (live.isEmpty()) {
            ObjectNode body = desired.body();
            body.withObjectProperty("metadata").put("resourceVersion", ONLY_IF_ABSENT);
            return sendApply(desired.ref(), body);
        }
        return applyOver(desired, live.get()).onErrorResumeNext(error -> {
            if (!(error instanceof ApiException failure && failure.blamesOnlyTheSpec())) {
                return Single.error(error);
            }
            Single<KubeObject> overwritten = overwriteSpec(desired, live.get());
            return isDryRun ? overwritten : overwritten.flatMap(updated -> applyOver(desired, updated));
        });
    }

    /** A JSON merge patch of that very object, whatever has happened to it since it was read. */
    public Single<KubeObject> patch(KubeObject target, ObjectNode patch) {
        return patch(target, "merge-patch+json", patch);
    }

    /** A strategic merge patch, which adds to lists such as the owners. Only built-in kinds take one. */
    public Single<KubeObject> merge(KubeObject target, ObjectNode patch) {
        return patch(target, "strategic-merge-patch+json", patch);
    }

    private Single<KubeObject> patch(KubeObject target, String type, ObjectNode patch) {
        ObjectNode aimed = patch.deepCopy();
        aimed.withObjectProperty("metadata").put("uid", target.meta().uid());
        return send(target.ref().kind(), Request.patch(target.ref().path(), type, aimed))
                .onErrorResumeNext(error -> Single.error(ApiException.staleIfReplaced(error)));
    }

    /** A JSON merge patch that conflicts if the object has changed at all since it was read. */
    public Single<KubeObject> patchUnchanged(KubeObject target, ObjectNode patch) {
        ObjectNode guarded = patch.deepCopy();
        guarded.withObjectProperty("metadata").put("resourceVersion", versionOf(target));
        return patch(target, guarded);
    }

    /** Replaces the whole status. */
    public Single<KubeObject> writeStatus(KubeObject target, JsonNode status) {
        ArrayNode operations = Json.array();
        String uid = target.meta().uid();
        operations.addObject().put("op", "test").put("path", "/metadata/uid").put("value", uid);
        operations.addObject().put("op", "add").put("path", "/status").set("value", status);
        return send(target.ref().kind(), Request.patch(target.ref().path() + "/status", "json-patch+json", operations))
                // A failed test is called invalid with no cause given, so only a read tells it from a rejection.
                .onErrorResumeNext(error -> ApiException.hasCode(error, 422)
                        ? reread(target).flatMap(same -> Single.<KubeObject>error(error))
                        : Single.error(error))
                .onErrorResumeNext(error -> Single.error(ApiException.staleIfReplaced(error)));
    }

    /** Deletes the object only if it is still as it was read. That it is gone already is success. */
    public Completable delete(KubeObject target) {
        return delete(target, "Background");
    }

    /** Like {@link #delete}, but what the object owns lives on. */
    public Completable deleteLeavingDependents(KubeObject target) {
        return delete(target, "Orphan");
    }

    private Completable delete(KubeObject target, String propagation) {
        ObjectNode options = Json.object().put("propagationPolicy", propagation);
        options.putObject("preconditions").put("uid", target.meta().uid()).put("resourceVersion", versionOf(target));
        if (isDryRun) {
            // With options in the body, the server ignores those in the query.
            options.putArray("dryRun").add("All");
        }
        Kind kind = target.ref().kind();
        return fenced(kind, Request.write("DELETE", target.ref().path(), options))
                .ignoreElement()
                .onErrorComplete(error -> ApiException.hasCode(error, 404))
                .doOnComplete(() -> cachesToUpdate(kind).forEach(cache -> cache.deleted(target)));
    }

    private Single<KubeObject> applyOver(Desired desired, KubeObject live) {
        Single<KubeObject> prunable = live.meta().needsFolding() && !isDryRun ? foldOwnership(live) : Single.just(live);
        return prunable.flatMap(current -> {
            ObjectNode body = desired.body();
            ObjectNode metadata = body.withObjectProperty("metadata")
                    .put("uid", current.meta().uid());
            // A Secret's values are sent back as they were read, which must not undo an edit made meanwhile.
            if (desired.ref().kind().equals(Kind.SECRET)) {
                metadata.put("resourceVersion", versionOf(current));
            }
            return sendApply(desired.ref(), body)
                    .onErrorResumeNext(error -> Single.error(ApiException.staleIfReplaced(error)));
        });
    }

    private Single<KubeObject> foldOwnership(KubeObject live) {
        return reread(live).flatMap(whole -> {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .set("managedFields", ManagedFields.foldedIntoApply(whole.at("/metadata/managedFields")));
            return patchUnchanged(live, patch);
        });
    }

    /**
     * An apply merges, and the merge with somebody's edit can be invalid for good: two ports of one name, a probe with
     * two handlers, a strategy with another's settings. An update puts each part of the spec that differs back whole.
     */
    private Single<KubeObject> overwriteSpec(Desired desired, KubeObject live) {
        return reread(live).flatMap(whole -> {
            ObjectNode wanted = desired.body().withObjectProperty("spec");
            wanted.retain(Diff.differingMembers(wanted, whole.withObjectProperty("spec")));
            // Other writers' marks on a pod template stay, since removing one would restart the pods.
            if (wanted.has("template") && whole.at("/spec/template/metadata") instanceof ObjectNode marks) {
                ObjectNode template = wanted.withObjectProperty("template");
                template.set("metadata", StrategicMerge.merge(marks, template.path("metadata")));
            }
            whole.withObjectProperty("spec").setAll(wanted);
            // Annotations may tell about the spec, so they go with it; but the stamp must wait for the apply.
            whole.withObject("/metadata/annotations")
                    .setAll(desired.body().withObject("/metadata/annotations"))
                    .remove(Desired.HASH);
            return send(live.ref().kind(), Request.write("PUT", live.ref().path(), whole));
        });
    }

    private Single<ObjectNode> reread(KubeObject live) {
        Single<Optional<ObjectNode>> read = informers.api().readWhole(live.ref());
        return read.map(found -> found.filter(whole ->
                        Json.text(whole, "/metadata/uid").equals(live.meta().uid()))
                .orElseThrow(() -> ApiException.stale(live.ref() + " has been replaced")));
    }

    private Single<KubeObject> sendApply(Ref ref, ObjectNode body) {
        return send(
                ref.kind(), Request.patch(ref.path(), "apply-patch+yaml", body).with("force", "true"));
    }

    private Single<KubeObject> send(Kind kind, Request request) {
        // By default the server parses each body a second time, for warnings that nobody here reads.
        Request unwarned = request.with("fieldManager", ManagedFields.MANAGER).with("fieldValidation", "Ignore");
        return fenced(kind, unwarned).map(response -> {
            cachesToUpdate(kind).forEach(cache -> cache.wrote(response));
            return response.as(kind);
        });
    }

    private Single<Received> fenced(Kind kind, Request request) {
        return Single.defer(() -> {
            Request timed = request.with("dryRun", isDryRun ? "All" : "").within(fence.require());
            metrics.counter("warrener.writes.sent", "kind", kind.name()).increment();
            return informers.api().send(timed, kind);
        });
    }

    private Stream<Cache> cachesToUpdate(Kind kind) {
        return isDryRun ? Stream.empty() : informers.cachesOf(kind);
    }

    private static String versionOf(KubeObject object) {
        return Long.toString(object.meta().resourceVersion());
    }
}
