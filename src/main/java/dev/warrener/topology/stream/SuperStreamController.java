package dev.warrener.topology.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Diff;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Selection;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Pacing;
import dev.warrener.pipeline.Pipeline;
import dev.warrener.pipeline.PipelineMetrics;
import dev.warrener.pipeline.Trigger;
import dev.warrener.pipeline.Urgency;
import dev.warrener.runtime.Controller;
import dev.warrener.runtime.ControllerContext;
import dev.warrener.runtime.Events;
import dev.warrener.topology.access.BrokerResolver;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps each SuperStream's parts in place, and reports it ready when they all are. */
public final class SuperStreamController implements Controller {
    private static final List<String> EDITABLE = List.of("routingKey", "arguments");
    private static final String POLICY = "deletionPolicy";
    private static final int AT_ONCE = 4;

    private final ControllerContext context;
    private final BrokerResolver resolver;
    private final ResourceWriter writer;
    private final Cache streams;
    private final Map<Kind, Cache> parts = new HashMap<>();
    private final List<Function<Ref, List<KubeObject>>> partsByStream = new ArrayList<>();
    private final Pipeline<Ref> pipeline;
    private Set<String> leftAlone = Set.of();
    private boolean started;

    public SuperStreamController(ControllerContext context, Events events, BrokerResolver resolver) {
        this.context = context;
        this.resolver = resolver;
        writer = new ResourceWriter(context.writer(), events, context.clock());
        pipeline = new Pipeline<>(
                Pacing.standard(Duration.ofMinutes(2), AT_ONCE),
                context.loop(),
                new Random(),
                new PipelineMetrics(context.metrics(), "superstream"),
                Ref::namespace,
                (ref, triggers) -> run(ref));
        streams = context.informers().cache(Selection.all(TopologyKinds.SUPER_STREAM));
        streams.onChange(change -> {
            Function<KubeObject, List<?>> relevantFields =
                    stream -> List.of(stream.meta().uid(), stream.meta().generation(), stream.setAside());
            if (!change.before().map(relevantFields).equals(change.after().map(relevantFields))) {
                submit(change.latest().ref(), change.latest().ref(), Urgency.EDIT);
            }
        });
        for (TopologyKind<?> kind : List.of(TopologyKinds.EXCHANGE, TopologyKinds.QUEUE, TopologyKinds.BINDING)) {
            Cache cache = context.informers().cache(Selection.all(kind.kind()));
            cache.onChange(change -> partChanged(change.latest().ref()));
            parts.put(kind.kind(), cache);
            partsByStream.add(cache.index(part -> Layout.streamOf(part.ref())));
        }
        if (!context.informers().shard().isEverything()) {
            Function<Ref, List<KubeObject>> streamsOf = streams.index(SuperStreamController::brokerOf);
            resolver.onChange((broker, cause) ->
                    streamsOf.apply(broker).forEach(stream -> submit(stream.ref(), cause, Urgency.CHANGE)));
        }
    }

    /** Why the spec cannot be applied, as far as that takes nothing but the resource. */
    public static Optional<ReadyState> flawOf(KubeObject stream) {
        try {
            // Only its parts could tell which partitions of a stream that is not Ready have reached the broker.
            JsonNode status = stream.status();
            Layout.of(
                    stream,
                    Statuses.wasReady(status) ? Layout.partitionsIn(status) : List.of(),
                    part -> Optional.empty());
            return Optional.empty();
        } catch (Problem problem) {
            return Optional.of(Problem.stateOf(problem));
        }
    }

    @Override
    public void start() {
        started = true;
        streams.all().forEach(stream -> submit(stream.ref(), stream.ref(), Urgency.SWEEP));
    }

    @Override
    public void leaveAlone(Map<String, String> whyByNamespace) {
        Set<String> before = leftAlone;
        leftAlone = whyByNamespace.keySet();
        streams.all().stream()
                .map(KubeObject::ref)
                .filter(stream -> before.contains(stream.namespace()) && !leftAlone.contains(stream.namespace()))
                .forEach(stream -> submit(stream, stream, Urgency.SWEEP));
    }

    @Override
    public Completable stop() {
        return pipeline.stop();
    }

    /** By name and not by owner, so that a stream also hears when something else vacates a name that it needs. */
    private void partChanged(Ref part) {
        Layout.streamOf(part).flatMap(streams::get).ifPresent(stream -> submit(stream.ref(), part, Urgency.CHANGE));
    }

    private void submit(Ref stream, Ref cause, Urgency urgency) {
        if (started) {
            pipeline.submit(stream, new Trigger(cause.kind().name(), cause.name(), "changed"), urgency);
        }
    }

    private Single<Outcome> run(Ref ref) {
        return resolver.isInOurShard(streams.get(ref)
                        .flatMap(SuperStreamController::brokerOf)
                        .orElse(ref))
                .mapOptional(ours -> streams.get(ref).filter(unused -> ours && !leftAlone.contains(ref.namespace())))
                .flatMapSingle(
                        stream -> Completable.defer(() -> stream.meta().deleting() ? release(stream) : maintain(stream))
                                .toSingleDefault(Outcome.DONE)
                                .onErrorResumeNext(error -> explain(stream, error)))
                .defaultIfEmpty(Outcome.DONE);
    }

    private static Optional<Ref> brokerOf(KubeObject stream) {
        return Resource.brokerIn(
                stream.tree().at("/spec/rabbitmqClusterReference"), stream.ref().namespace());
    }

    private Single<Outcome> explain(KubeObject stream, Throwable error) {
        Outcome retry =
                new Outcome.Failed(error instanceof ApiException failure ? failure.retryAfter() : Duration.ZERO);
        if (ApiException.hasCode(error, 409)) {
            return Single.just(retry);
        }
        if (!(error instanceof Problem || error instanceof ApiException)) {
            return Single.error(error);
        }
        ReadyState state = Problem.stateOf(error);
        String warning = state.cause().equals(Layout.SHRUNK) ? Layout.SHRUNK : "FailedDeclare";
        return writer.report(stream, state, Json.object(), warning)
                .toSingleDefault(state.phase() == ReadyState.Phase.FAILING ? retry : Outcome.DONE)
                .onErrorReturnItem(retry);
    }

    /** The garbage collector deletes the parts. The finalizer only sees to it that they have the last policy. */
    private Completable release(KubeObject stream) {
        if (!ResourceWriter.finalizerPatch(stream).isEmpty()) {
            return Completable.complete();
        }
        if (retains(stream)) {
            requireEveryPart(stream);
        }
        return handDownPolicy(stream).andThen(writer.removeFinalizer(stream));
    }

    /**
     * A part may have been retained on its own, which is the only way upstream. So {@code delete} is handed down only
     * after {@code retain} was, and the Exchange, which is changed first for the one and last for the other, tells that.
     */
    private Completable handDownPolicy(KubeObject stream) {
        boolean retains = retains(stream);
        List<KubeObject> differing = partsOf(stream).stream()
                .filter(part -> retains(part) != retains)
                .sorted(Comparator.comparing(part -> isExchange(part) != retains))
                .toList();
        if (!retains && differing.stream().noneMatch(SuperStreamController::isExchange)) {
            return Completable.complete();
        }
        ObjectNode patch = Json.object().set("spec", Json.object().put(POLICY, retains ? "retain" : "delete"));
        return Flowable.fromIterable(differing)
                .concatMapCompletable(
                        part -> context.writer().patch(part, patch).ignoreElement());
    }

    private Completable maintain(KubeObject stream) {
        Problem.requireWhole(stream);
        requireEveryPart(stream);
        partsOf(stream).forEach(Problem::requireWhole);
        Layout layout = Layout.of(
                stream,
                Layout.partitionsIn(stream.status()),
                part -> find(part).filter(found -> isPartOf(stream, found)));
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
        ObjectNode finalizer = specOf(stream).has(POLICY) ? ResourceWriter.finalizerPatch(stream) : Json.object();
        return (finalizer.isEmpty()
                        ? Completable.complete()
                        : writer.patchMetadata(stream, finalizer).ignoreElement())
                .andThen(Completable.defer(() -> handDownPolicy(stream)))
                .andThen(Flowable.fromIterable(wanted))
                .concatMapSingle(part -> place(stream, part))
                .toList()
                .flatMapCompletable(placed -> writer.report(stream, state(placed), fields, ""));
    }

    /**
     * The parts that an edit has left over, or has changed in what a part cannot change. Throws a {@link Problem} if one
     * of them may have reached the broker. A part records that before it does, which makes its delete conflict.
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
        return Problem.invalidSpec(
                "%s is in the broker with another %s, which cannot be changed: set the spec back, and declare another"
                                .formatted(part.ref().label(), field)
                        + " super stream with a new resource. Do not force a replacement: that deletes the streams");
    }

    /** By name, so that a message names the same part in every process. */
    private List<KubeObject> partsOf(KubeObject stream) {
        return partsByStream.stream()
                .flatMap(index -> index.apply(stream.ref()).stream())
                .filter(part -> isPartOf(stream, part))
                .sorted(Comparator.comparing(KubeObject::name))
                .toList();
    }

    private void requireEveryPart(KubeObject stream) {
        String namespace = stream.ref().namespace();
        if (parts.values().stream().anyMatch(cache -> cache.isIncomplete(namespace))) {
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
            throw new Problem(ReadyState.refused(
                    "Conflict", part.ref().label() + " exists and is not part of this super stream"));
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

    private static ReadyState state(List<KubeObject> placed) {
        for (KubeObject part : placed) {
            JsonNode status = part.tree().path("status");
            if (part.meta().deleting() || !Statuses.isReady(status, part.meta().generation())) {
                String message = Statuses.message(status);
                String text = "waiting for " + part.ref().label() + (message.isEmpty() ? "" : ": " + message);
                return Statuses.condition(status, "Stalled").isMissingNode()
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

    private static boolean retains(KubeObject resource) {
        return specOf(resource).path(POLICY).asString("").equals("retain");
    }

    private static boolean isExchange(KubeObject part) {
        return part.ref().kind().equals(TopologyKinds.EXCHANGE.kind());
    }

    private static ObjectNode specOf(Layout.Part part) {
        return part.manifest().withObjectProperty("spec").deepCopy().without(POLICY);
    }

    private static ObjectNode specOf(KubeObject resource) {
        return resource.tree().withObjectProperty("spec");
    }

    private Optional<KubeObject> find(Ref part) {
        return requireNonNull(parts.get(part.kind())).get(part);
    }
}
