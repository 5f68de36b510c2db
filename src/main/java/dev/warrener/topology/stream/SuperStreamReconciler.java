package dev.warrener.topology.stream;

import static dev.warrener.topology.kinds.TopologyKinds.SUPER_STREAM;
import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Diff;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.client.ApiException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.runtime.Conditions;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Finalizers;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import dev.warrener.topology.model.Statuses;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Brings one SuperStream's parts into line with its spec, and reports on them.
 *
 * @param caches the controller's own map, which it fills before the first reconcile, as it does the indexes
 */
record SuperStreamReconciler(
        ControllerContext context,
        ResourceWriter writer,
        Map<Kind, Cache> caches,
        List<Function<Ref, List<KubeObject>>> partsByStream) {
    private static final Logger LOG = LoggerFactory.getLogger(SuperStreamReconciler.class);
    private static final List<String> EDITABLE = List.of("routingKey", "arguments");
    private static final String POLICY = "deletionPolicy";
    private static final String FINALIZER = TopologyKind.finalizerOf(SUPER_STREAM);
    static final Set<Kind> PARTS =
            Set.of(TopologyKinds.EXCHANGE.kind(), TopologyKinds.QUEUE.kind(), TopologyKinds.BINDING.kind());

    Single<Outcome> reconcile(KubeObject stream) {
        return Completable.defer(() -> stream.meta().deleting() ? finishDeletion(stream) : apply(stream))
                .toSingleDefault(Outcome.DONE)
                .onErrorResumeNext(error -> reportError(stream, error));
    }

    private Single<Outcome> reportError(KubeObject stream, Throwable error) {
        Outcome retry =
                new Outcome.Failed(error instanceof ApiException failure ? failure.retryAfter() : Duration.ZERO);
        if (ApiException.isConflict(error)) {
            // A conflict only means that an object has changed, and the retry sees the new version.
            return Single.just(retry);
        }
        if (!(error instanceof Problem || error instanceof ApiException)) {
            return Single.error(error);
        }
        ReadyState state = Problem.stateOf(error);
        String warning = state.cause().equals(Layout.SHRUNK) ? Layout.SHRUNK : "FailedDeclare";
        return writer.report(stream, state, Json.object(), warning)
                .toSingleDefault(state.isFailing() ? retry : Outcome.DONE)
                .doOnError(failure -> LOG.debug("{}: status not written: {}", stream, Failures.cause(failure)))
                .onErrorReturnItem(retry);
    }

    /** The garbage collector deletes the parts. The finalizer only ensures that they have the latest policy. */
    private Completable finishDeletion(KubeObject stream) {
        if (!stream.meta().finalizers().contains(FINALIZER)) {
            return Completable.complete();
        }
        if (Resource.retains(stream.tree())) {
            requireEveryPart(stream);
        }
        return handDownPolicy(stream).andThen(writer.removeFinalizer(stream));
    }

    /**
     * A part may have been set to retain on its own, which is the only way upstream. So {@code delete} is handed down only
     * if {@code retain} was handed down before. The Exchange shows that: it gets retain first and delete last.
     */
    private Completable handDownPolicy(KubeObject stream) {
        boolean retains = Resource.retains(stream.tree());
        List<KubeObject> differing = partsOf(stream).stream()
                .filter(part -> Resource.retains(part.tree()) != retains)
                .sorted(Comparator.comparing(part -> isExchange(part) != retains))
                .toList();
        if (!retains && differing.stream().noneMatch(SuperStreamReconciler::isExchange)) {
            return Completable.complete();
        }
        ObjectNode patch = Json.object().set("spec", Json.object().put(POLICY, retains ? "retain" : "delete"));
        return Flowable.fromIterable(differing)
                .concatMapCompletable(
                        part -> context.writer().patch(part, patch).ignoreElement());
    }

    private Completable apply(KubeObject stream) {
        Problem.requireWhole(stream);
        requireEveryPart(stream);
        partsOf(stream).forEach(Problem::requireWhole);
        List<String> created = Layout.partitionsIn(stream.status());
        Layout layout = Layout.of(stream, created, part -> find(part).filter(found -> isPartOf(stream, found)));
        List<Layout.Part> wanted = layout.parts();
        ObjectNode fields = Json.object().set("partitions", Json.trees(layout.partitions()));
        List<KubeObject> outdated = outdated(stream, wanted);
        if (!outdated.isEmpty()) {
            // The status goes first, since a partition that it lists and that has no part counts as made.
            ReadyState replacing =
                    ReadyState.waiting("DependencyMissing", "replacing the parts that never reached the broker");
            return writer.report(stream, replacing, fields, "")
                    .andThen(Flowable.fromIterable(outdated))
                    .concatMapCompletable(context.writer()::delete);
        }
        // Upstream's CRD has no policy to hand down, and its operator would never remove the finalizer.
        ObjectNode finalizer = specOf(stream).has(POLICY) ? Finalizers.adding(stream, FINALIZER) : Json.object();
        Completable prepared = finalizer.isEmpty()
                ? Completable.complete()
                : writer.patch(stream, finalizer).ignoreElement();
        return prepared.andThen(Completable.defer(() -> handDownPolicy(stream)))
                .andThen(Flowable.fromIterable(wanted))
                .concatMapSingle(part -> place(stream, part))
                .toList()
                .flatMapCompletable(placed -> writer.report(stream, stateOf(placed), fields, ""));
    }

    /**
     * The parts that an edit has left over, or has changed in what a part cannot change. Throws a {@link Problem} if one
     * of them may have reached the broker. A part records its object before it is sent, so a late delete conflicts.
     */
    private List<KubeObject> outdated(KubeObject stream, List<Layout.Part> wanted) {
        Map<Ref, Layout.Part> byRef = wanted.stream().collect(toMap(Layout.Part::ref, part -> part));
        List<KubeObject> outdated = new ArrayList<>();
        for (KubeObject live : partsOf(stream)) {
            Layout.Part part = byRef.get(live.ref());
            Optional<String> change = Optional.ofNullable(part)
                    .flatMap(known -> Diff.first(specOf(known).without(EDITABLE), specOf(live)));
            boolean isLeftOver = part == null && live.meta().isControlledBy(stream);
            if (live.meta().deleting() || !(isLeftOver || change.isPresent())) {
                continue;
            }
            if (!Layout.neverReachedBroker(live)) {
                throw change.map(field -> changed(live, field))
                        .orElseGet(() -> Layout.shrunk(live.ref().label()));
            }
            outdated.add(live);
        }
        return outdated;
    }

    private static Problem changed(KubeObject part, String field) {
        String message = "%s is in the broker with another %s, which cannot be changed: set the spec back, ";
        return Problem.invalidSpec(message.formatted(part.ref().label(), field) + Layout.REMEDY);
    }

    /** The parts are sorted by name, so that a message names the same part in every process. */
    private List<KubeObject> partsOf(KubeObject stream) {
        return partsByStream.stream()
                .flatMap(index -> index.apply(stream.ref()).stream())
                .filter(part -> isPartOf(stream, part))
                .sorted(Comparator.comparing(KubeObject::name))
                .toList();
    }

    private void requireEveryPart(KubeObject stream) {
        String namespace = stream.ref().namespace();
        if (PARTS.stream().map(caches::get).anyMatch(cache -> cache.isIncomplete(namespace))) {
            throw Problem.incomplete(namespace);
        }
    }

    private Single<KubeObject> place(KubeObject stream, Layout.Part part) {
        Optional<KubeObject> found = find(part.ref());
        if (found.isEmpty()) {
            return context.writer().create(part.ref().kind(), part.manifest());
        }
        KubeObject live = found.get();
        if (!isPartOf(stream, live)) {
            throw Problem.refused("Conflict", part.ref().label() + " exists and is not part of this super stream");
        }
        if (live.meta().deleting()) {
            return Single.just(live);
        }
        ObjectNode wanted = specOf(part);
        ObjectNode patch = Json.object();
        if (Diff.first(wanted, specOf(live)).isPresent()) {
            patch.set("spec", wanted.deepCopy().retain(EDITABLE));
        }
        if (live.meta().controller().isEmpty()) {
            patch.putObject("metadata").set("ownerReferences", part.manifest().at("/metadata/ownerReferences"));
        }
        ObjectNode annotations = Layout.lackingAnnotations(stream, live);
        if (!annotations.isEmpty()) {
            patch.withObjectProperty("metadata").set("annotations", annotations);
        }
        return patch.isEmpty() ? Single.just(live) : context.writer().patchUnchanged(live, patch);
    }

    private static ReadyState stateOf(List<KubeObject> placed) {
        for (KubeObject part : placed) {
            JsonNode status = part.tree().path("status");
            if (part.meta().deleting() || !Statuses.isReady(status, part.meta().generation())) {
                String message = Statuses.message(status);
                String text = "waiting for " + part.ref().label() + (message.isEmpty() ? "" : ": " + message);
                return Conditions.in(status, "Stalled").isEmpty()
                        ? ReadyState.waiting("DependencyMissing", text)
                        : ReadyState.refused("PartRefused", text);
            }
        }
        return ReadyState.ready("");
    }

    /** A part that was orphaned, or restored from a backup, has only the label. */
    private static boolean isPartOf(KubeObject stream, KubeObject part) {
        return part.meta().isControlledBy(stream)
                || (part.meta().controller().isEmpty()
                        && part.meta().label(Layout.LABEL).equals(Optional.of(stream.name())));
    }

    private static boolean isExchange(KubeObject part) {
        return part.ref().kind().equals(TopologyKinds.EXCHANGE.kind());
    }

    private static ObjectNode specOf(Layout.Part part) {
        return part.manifest().withObjectProperty("spec").deepCopy().without(POLICY);
    }

    static ObjectNode specOf(KubeObject resource) {
        return resource.tree().withObjectProperty("spec");
    }

    Optional<KubeObject> find(Ref ref) {
        return Optional.ofNullable(caches.get(ref.kind())).flatMap(cache -> cache.get(ref));
    }
}
