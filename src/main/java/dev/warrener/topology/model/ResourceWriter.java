package dev.warrener.topology.model;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Writer;
import dev.warrener.runtime.Events;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Every write to a topology resource. None is sent unless it changes something. */
public final class ResourceWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ResourceWriter.class);

    private final Writer writer;
    private final Events events;
    private final Clock clock;
    private int writes;

    public ResourceWriter(Writer writer, Events events, Clock clock) {
        this.writer = writer;
        this.events = events;
        this.clock = clock;
    }

    /** How many it has sent, events aside. */
    public int writes() {
        return writes;
    }

    /**
     * Writes the status.
     *
     * @param warning the reason of an event to record if this is news, or ""
     */
    public Completable report(KubeObject resource, ReadyState state, ObjectNode fields, String warning) {
        return report(resource, state, Optional.empty(), fields, warning);
    }

    /** Writes the status of a resource whose object is as declared, and has a link. */
    public Completable report(KubeObject resource, Link link, ObjectNode fields) {
        String warning = link.state() == Link.State.DOWN ? link.state().reason() : "";
        return report(resource, link.readyState(), Optional.of(link), fields, warning);
    }

    /** Writes the claims alone, for a resource whose conditions are not known yet. */
    public Completable reportClaims(KubeObject resource, ObjectNode claims) {
        return Completable.defer(() -> {
            if (!(resource.status() instanceof ObjectNode status)
                    || !status.has(RecordedClaims.FIELD)
                    || Values.same(status.path(RecordedClaims.FIELD), claims)) {
                return Completable.complete();
            }
            writes++;
            return writer.writeStatus(resource, status.set(RecordedClaims.FIELD, claims))
                    .ignoreElement();
        });
    }

    private Completable report(
            KubeObject resource, ReadyState state, Optional<Link> link, ObjectNode fields, String warning) {
        return Completable.defer(() -> {
            JsonNode before = resource.status();
            ObjectNode status = Statuses.next(resource, state, link, fields, clock.instant());
            // A CRD other than ours drops the claims, so their absence alone must not cause a write.
            JsonNode compared = before.has(RecordedClaims.FIELD)
                    ? status
                    : status.deepCopy().without(RecordedClaims.FIELD);
            if (Values.same(compared, before)) {
                writer.suppressed(resource.ref().kind());
                return Completable.complete();
            }
            writes++;
            boolean isNews = !warning.isEmpty() && !Statuses.message(status).equals(Statuses.message(before));
            return writer.writeStatus(resource, status)
                    .ignoreElement()
                    .andThen(
                            isNews
                                    ? tell(resource, Events.Notice.warning(warning, state.message()))
                                    : Completable.complete());
        });
    }

    /** Logs it too, since a namespace that is being deleted takes no events. */
    public Completable tell(KubeObject resource, Events.Notice notice) {
        return Completable.defer(() -> {
            (notice.warning() ? LOG.atWarn() : LOG.atInfo()).log("{}: {}", resource, notice.message());
            return notice.warning() ? events.record(resource, notice) : events.recordUnlessFlooding(resource, notice);
        });
    }

    /** Conflicts if the resource has changed since it was read, as lists are replaced whole. */
    public Single<KubeObject> patchMetadata(KubeObject resource, ObjectNode metadata) {
        return Single.defer(() -> {
            writes++;
            return writer.patchUnchanged(resource, Json.object().set("metadata", metadata));
        });
    }

    public Single<KubeObject> annotate(KubeObject resource, String key, @Nullable String value) {
        ObjectNode metadata = Json.object();
        metadata.putObject("annotations").put(key, value);
        return patchMetadata(resource, metadata);
    }

    public Completable removeFinalizer(KubeObject resource) {
        List<String> others = new ArrayList<>(resource.meta().finalizers());
        others.remove(TopologyKind.finalizerOf(resource.ref().kind()));
        return patchMetadata(resource, Json.object().set("finalizers", Json.trees(others)))
                .ignoreElement();
    }

    /** The metadata to patch in so that the resource has our finalizer; empty if it has. */
    public static ObjectNode finalizerPatch(KubeObject resource) {
        String finalizer = TopologyKind.finalizerOf(resource.ref().kind());
        List<String> present = resource.meta().finalizers();
        return present.contains(finalizer)
                ? Json.object()
                : Json.object().set("finalizers", Json.trees(present).add(finalizer));
    }

    public static ObjectNode controlledBy(KubeObject owner) {
        return Json.object()
                .put("apiVersion", owner.ref().kind().apiVersion())
                .put("kind", owner.ref().kind().name())
                .put("name", owner.name())
                .put("uid", owner.meta().uid())
                .put("controller", true);
    }
}
