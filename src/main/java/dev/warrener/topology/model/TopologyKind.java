package dev.warrener.topology.model;

import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A kind of resource that stands for one object in a broker. */
public abstract class TopologyKind<S> {
    public static final String API_VERSION = "rabbitmq.com/v1beta1";

    /** How the reconcile of a kind differs from the usual one. */
    public enum Trait {
        /** A resource may come to name another object, which then replaces the old one. */
        MOVES,
        /** The old object is deleted only after the last stage, when the objects that depend on it have moved. */
        DELETES_REPLACED_LAST,
        /** The spec may have a {@code userReference}. The resource follows that User, and is deleted with it. */
        REFERS_TO_USER,
        /** A write resets the settings that it leaves out, so an object that a listing lacks is first read by name. */
        RESETS_UNSTATED_SETTINGS,
        /** The object runs links, whose state the status reports. */
        HAS_LINKS
    }

    private final Kind kind;
    private final Class<S> specType;
    private final ObjectType type;
    private final Set<Trait> traits;

    protected TopologyKind(String name, String plural, Class<S> specType, ObjectType type, Trait... traits) {
        this.traits = Set.of(traits);
        this.kind = new Kind(API_VERSION, name, plural);
        this.specType = specType;
        this.type = type;
    }

    /** The object that the spec names, if the spec alone is enough. By default it has the type's key fields. */
    protected Optional<ObjectKey> key(S spec) {
        return Optional.of(type.namedIn(Json.tree(spec)));
    }

    protected abstract Single<Declaration> declare(S spec, Inputs inputs);

    /** The object that an earlier operator created for the resource. */
    protected Maybe<ObjectKey> inherited(S spec, Inputs inputs) {
        return Maybe.fromOptional(key(spec));
    }

    /** Whether the object deletes itself when its work is done. */
    protected boolean runsOnce(S spec) {
        return false;
    }

    /** Why the object is left in the broker when its resource is deleted, given the user that the operator logs in as. */
    public Optional<String> whyUndeletable(ObjectKey object, String login) {
        return Optional.empty();
    }

    public final boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public final Kind kind() {
        return kind;
    }

    public final ObjectType type() {
        return type;
    }

    public final String finalizer() {
        return finalizerOf(kind);
    }

    public static String finalizerOf(Kind kind) {
        return "deletion.finalizers." + kind.plural() + ".rabbitmq.com";
    }

    /** Throws a {@link Problem} if the spec does not fit the type, as under a laxer CRD. */
    public static <T> T bind(JsonNode spec, Class<T> type) {
        try {
            return Json.bind(spec.isObject() ? spec : Json.object(), type);
        } catch (JacksonException e) {
            String path = e.getPath().stream()
                    .map(JacksonException.Reference::getPropertyName)
                    .filter(Objects::nonNull)
                    .collect(joining("."));
            throw Problem.invalidSpec("spec." + path + " has a value that this field cannot take");
        }
    }

    final Optional<ObjectKey> keyOf(JsonNode spec) {
        return key(bind(spec, specType));
    }

    final boolean isOneShot(JsonNode spec) {
        return runsOnce(bind(spec, specType));
    }

    public final Single<Declaration> declarationOf(Inputs inputs) {
        return Single.defer(() -> declare(specOf(inputs), inputs));
    }

    public final Maybe<ObjectKey> inheritedBy(Inputs inputs) {
        return inherited(specOf(inputs), inputs);
    }

    private S specOf(Inputs inputs) {
        return bind(inputs.resource().object().tree().path("spec"), specType);
    }
}
