package dev.warrener.cli.forecast;

import dev.warrener.api.Refusal;
import dev.warrener.cli.forecast.Forecast.Effect;
import dev.warrener.cli.input.ExceededLimit;
import dev.warrener.cli.input.Input;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.stream.SuperStreams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the forecast for a resource: first what the API server would store, then what the operator would do about it.
 * With no server, every resource is taken to be new.
 */
public record Forecaster(
        Optional<Inspector> server, Function<Ref, OperatorState> operators, Optional<TopologyForecast> topology) {

    /** One that compares no topology resource with its broker. */
    public Forecaster(Optional<Inspector> server, Function<Ref, OperatorState> operators) {
        this(server, operators, Optional.empty());
    }

    /** What happens to the resource itself. */
    private record Edit(Effect effect, List<FieldChange> fields) {
        static final Edit NONE = new Edit(Effect.NONE, List.of());
        static final Edit CREATION = new Edit(Effect.CREATE, List.of());
        static final Edit UNLISTED = new Edit(Effect.UPDATE, List.of());

        static Edit between(Kind kind, ObjectNode before, ObjectNode after) {
            List<FieldChange> fields = FieldChange.between(kind, before, after);
            return fields.isEmpty() ? NONE : new Edit(Effect.UPDATE, fields);
        }
    }

    /** The resource as the API server has it now: whole, set aside, or neither if it is new. */
    private record Stored(Optional<ObjectNode> whole, Optional<KubeObject> setAside) {
        static Stored in(Overlay overlay, Ref ref) {
            try {
                return new Stored(overlay.stored(ref), Optional.empty());
            } catch (Overlay.SetAsideException setAside) {
                return new Stored(Optional.empty(), Optional.of(setAside.object));
            }
        }

        Edit unlistedEdit() {
            return whole.isEmpty() && setAside.isEmpty() ? Edit.CREATION : Edit.UNLISTED;
        }
    }

    public Forecast ofStored(ObjectNode cluster) {
        Ref ref = KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster).ref();
        return react(ref, cluster, Edit.NONE, new Overlay(server, Map.of()), List.of());
    }

    public Forecast ofManifest(Input.Resource resource, Input input, KubectlApply apply) {
        Ref ref = resource.ref();
        if (server.isEmpty()) {
            return asNew(resource, input, List.of());
        }
        Overlay overlay = new Overlay(server, input.relatedObjects());
        Stored stored = Stored.in(overlay, ref);
        ObjectNode manifest = resource.document().object();
        ObjectNode applied;
        try {
            applied = stored.setAside()
                    .map(old -> apply.tryOutOver(server.get(), old, manifest))
                    .orElseGet(() -> apply.tryOut(server.get(), ref, manifest, stored.whole()));
        } catch (ApiException e) {
            if (e.code() == 404 && input.namespaces().contains(ref.namespace())) {
                return asNew(
                        resource,
                        input,
                        List.of("The namespace does not exist yet, so the API server has checked nothing"));
            }
            return withoutResult(ref, stored, e);
        }
        Optional<String> pruned = firstPruned("spec", manifest.path("spec"), applied.path("spec"));
        if (pruned.isPresent()) {
            String message = "the CRD that is installed does not have this field. Install the CRDs of this release";
            return rejected(ref, pruned.get(), message);
        }
        // What is stored already, and kubectl's copy of the manifest, count towards the limits too.
        Optional<ExceededLimit> excess = ExceededLimit.of(ref.kind(), applied);
        if (excess.isPresent()) {
            return tooLarge(ref, stored, excess.get());
        }
        Edit edit = stored.whole()
                .map(before -> Edit.between(ref.kind(), before, applied))
                .orElse(stored.unlistedEdit());
        return react(ref, applied, edit, overlay, notesOn(stored, resource, applied, apply));
    }

    private static Forecast withoutResult(Ref ref, Stored stored, ApiException answer) {
        if (answer.isUnreadable()) {
            return tooLarge(ref, stored, new ExceededLimit("", answer.getMessage()));
        }
        if (!answer.isRejection() && answer.code() != 404 && !ApiException.isConflict(answer)) {
            throw answer;
        }
        String message = "the API server would not store this: " + Redaction.message(answer.getMessage());
        return rejected(ref, answer.firstInvalidField().orElse("metadata.name"), message);
    }

    private static Forecast tooLarge(Ref ref, Stored stored, ExceededLimit excess) {
        Refusal refusal = new Refusal(
                excess.field().isEmpty() ? "spec" : excess.field(),
                ExceededLimit.REASON,
                "as it would be stored, " + excess.message());
        return Forecast.withoutChildren(ref, stored.unlistedEdit().effect(), List.of(), List.of(refusal), List.of());
    }

    private static List<String> notesOn(
            Stored stored, Input.Resource resource, ObjectNode applied, KubectlApply apply) {
        if (stored.setAside().isPresent()) {
            String note =
                    "The stored resource is past a limit and set aside, so the fields that change are not listed.";
            String replaces = " This plan takes the file's spec to replace all of the stored one";
            return List.of(apply.serverSide() ? note : note + replaces);
        }
        boolean keepsMore = stored.whole().filter(apply::removesNothingFrom).isPresent()
                && !applied.path("spec").equals(resource.completed().path("spec"));
        return keepsMore
                ? List.of("It has fields that the file lacks. They stay, since kubectl apply did not set them."
                        + " If a server-side apply did, plan with --server-side and its --field-manager")
                : List.of();
    }

    private Forecast asNew(Input.Resource resource, Input input, List<String> notes) {
        ObjectNode created = resource.completed().deepCopy();
        created.withObjectProperty("metadata")
                .retain("name", "namespace", "labels", "annotations", "finalizers")
                .put("uid", UUID.randomUUID().toString())
                .put("generation", 1);
        return react(
                resource.ref(), created, Edit.CREATION, new Overlay(Optional.empty(), input.relatedObjects()), notes);
    }

    private Forecast react(Ref ref, ObjectNode resource, Edit edit, Overlay overlay, List<String> notes) {
        Effect effect = edit.effect();
        List<FieldChange> fields = edit.fields();
        KubeObject object = KubeObject.of(ref.kind(), resource);
        if (object.meta().deleting()) {
            return Forecast.withoutChildren(
                    ref, effect, fields, List.of(), List.of("It is being deleted, so no change has any effect"));
        }
        if (!ref.kind().equals(Kind.RABBITMQ_CLUSTER)) {
            Forecast forecast = Forecast.withoutChildren(ref, effect, fields, flawsOf(object), notes);
            return topology.filter(unused -> forecast.refusals().isEmpty())
                    .map(broker -> forecast.with(broker.ofApplying(object)))
                    .orElse(forecast);
        }
        try {
            return new ClusterForecast(ref, resource, overlay, operators.apply(ref)).forecast(effect, fields, notes);
        } catch (Overlay.SetAsideException setAside) {
            return Forecast.withoutChildren(ref, effect, fields, List.of(setAside.refusal), notes);
        }
    }

    /** What the operator refuses of a topology resource before it has asked a broker. */
    static List<Refusal> flawsOf(KubeObject object) {
        Stream<ReadyState> flaws = object.ref().kind().equals(TopologyKinds.SUPER_STREAM)
                ? SuperStreams.flawOf(object).stream()
                : TopologyKinds.of(object.ref().kind())
                        .flatMap(kind -> Resource.of(kind, object).flaw())
                        .stream();
        return flaws.map(flaw -> new Refusal("spec", flaw.cause(), Redaction.message(flaw.message())))
                .toList();
    }

    /** kubectl has the server reject such a field, but that answer quotes the whole object and is cut short. */
    private static Optional<String> firstPruned(String path, JsonNode sent, JsonNode kept) {
        if (sent.isArray()) {
            return IntStream.range(0, sent.size())
                    .filter(index -> sent.size() == kept.size())
                    .mapToObj(index -> firstPruned(path + "[" + index + "]", sent.path(index), kept.path(index)))
                    .flatMap(Optional::stream)
                    .findFirst();
        }
        // The upstream operator's webhook drops empty values, which is no loss.
        return sent.propertyStream()
                .flatMap(field -> kept.has(field.getKey()) || isEmpty(field.getValue())
                        ? firstPruned(path + "." + field.getKey(), field.getValue(), kept.path(field.getKey())).stream()
                        : Stream.of(path + "." + field.getKey()))
                .findFirst();
    }

    private static boolean isEmpty(JsonNode value) {
        return value.isContainer()
                ? value.isEmpty()
                : Set.of("", "null", "0", "false").contains(value.asString(""));
    }

    private static Forecast rejected(Ref ref, String field, String message) {
        Refusal refusal = new Refusal(field, RefusalReasons.REJECTED, message);
        return Forecast.withoutChildren(ref, Effect.REJECT, List.of(), List.of(refusal), List.of());
    }

    /**
     * What a cluster's plan depends on besides Kubernetes objects.
     *
     * @param brokers by pod name; empty if no operator could say
     */
    public record OperatorState(ClusterSettings settings, Map<String, Diagnostics.Broker> brokers) {}
}
