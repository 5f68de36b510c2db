package dev.warrener.topology.model;

import static dev.warrener.topology.model.RecordedClaims.FIELD;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.runtime.Events.Notice;
import dev.warrener.runtime.Finalizers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the status and metadata of the topology resource that is being reconciled, and records its events. A write is
 * sent only if it changes something.
 */
public final class ResourceWriter {
    public static final String LEFT_IN_BROKER = "LeftInBroker";

    private final ControllerContext context;
    private final Events events;
    private int writes;

    public ResourceWriter(ControllerContext context, Events events) {
        this.context = context;
        this.events = events;
    }

    /** The number of writes so far, without events. */
    public int writes() {
        return writes;
    }

    /** Writes the status. If its message is new, an event gets {@code warning} as its reason, unless that is "". */
    public Completable report(KubeObject resource, ReadyState state, ObjectNode fields, String warning) {
        return report(resource, state, List.of(), fields, warning);
    }

    /** Writes the status of a resource whose object is in sync and has a link. */
    public Completable reportLink(KubeObject resource, Link link, ObjectNode claims) {
        ObjectNode fields = Json.object().set(FIELD, claims);
        String warning = link.state() == Link.State.DOWN ? link.state().reason : "";
        return report(resource, link.readyState(), List.of(link.condition()), fields, warning);
    }

    /** Writes the claims alone, for a resource whose conditions are not known yet. */
    public Completable reportClaims(KubeObject resource, ObjectNode claims) {
        JsonNode status = resource.status();
        boolean differs = status.has(FIELD) && !Values.same(status.path(FIELD), claims);
        return differs ? writeStatus(resource, ((ObjectNode) status).set(FIELD, claims)) : Completable.complete();
    }

    /** Writes a status that has further conditions. */
    public Completable report(
            KubeObject resource, ReadyState state, List<Condition> more, ObjectNode fields, String warning) {
        return Completable.defer(() -> {
            JsonNode before = resource.status();
            ObjectNode status =
                    Statuses.next(resource, state, more, fields, context.clock().instant());
            // A CRD other than ours drops the claims, so their absence alone must not cause a write.
            if (Values.same(before.has(FIELD) ? status : status.deepCopy().without(FIELD), before)) {
                context.writer().suppressed(resource.ref().kind());
                return Completable.complete();
            }
            Completable written = writeStatus(resource, status);
            boolean warns = !warning.isEmpty() && !Statuses.message(status).equals(Statuses.message(before));
            Notice notice = Notice.warning(warning, state.message());
            return warns ? written.andThen(events.logAndRecord(resource, notice)) : written;
        });
    }

    public Completable inform(Resource resource, String reason, String message) {
        return events.logAndRecord(resource.object(), Notice.normal(reason, message));
    }

    public Completable warn(Resource resource, String reason, String message) {
        return events.logAndRecord(resource.object(), Notice.warning(reason, message));
    }

    public Completable warnLeftInBroker(Resource resource, ObjectKey object, String why) {
        return warn(resource, LEFT_IN_BROKER, "%s is left in the broker: %s".formatted(object, why));
    }

    /** Fails with a conflict if the resource has changed since it was read, because a patch replaces lists whole. */
    public Single<KubeObject> patch(KubeObject resource, ObjectNode metadata) {
        ObjectNode patch = Json.object().set("metadata", metadata);
        return Single.defer(() -> context.writer().patchUnchanged(resource, patch))
                .doOnSubscribe(unused -> writes++);
    }

    public Single<Resource> patch(Resource resource, ObjectNode metadata) {
        return patch(resource.object(), metadata).map(patched -> Resource.of(resource.kind(), patched));
    }

    public Single<Resource> annotate(Resource resource, String key, @Nullable String value) {
        return patch(resource, Json.object().set("annotations", Json.object().put(key, value)));
    }

    public Single<Resource> record(Resource resource, ManagedObjects managed) {
        return resource.managed().equals(Optional.of(managed))
                ? Single.just(resource)
                : annotate(resource, ManagedObjects.ANNOTATION, managed.text(resource.uid()));
    }

    /** Records that the resource holds nothing, so that its spec may name any object and any broker. */
    public Completable release(Resource resource) {
        ManagedObjects nothing = resource.managed().orElseThrow().emptiedFor(resource.broker());
        return record(resource, nothing).ignoreElement();
    }

    public Completable removeFinalizer(KubeObject resource) {
        String finalizer = TopologyKind.finalizerOf(resource.ref().kind());
        return patch(resource, Finalizers.removing(resource, finalizer)).ignoreElement();
    }

    private Completable writeStatus(KubeObject resource, ObjectNode status) {
        Single<KubeObject> written = Single.defer(() -> context.writer().writeStatus(resource, status));
        return written.doOnSubscribe(unused -> writes++).ignoreElement();
    }
}
