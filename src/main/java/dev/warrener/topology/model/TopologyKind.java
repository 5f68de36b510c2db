package dev.warrener.topology.model;

import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A kind of resource that stands for one object in a broker. */
public abstract class TopologyKind<S> {
    public static final String API_VERSION = "rabbitmq.com/v1beta1";

    private final Kind kind;
    private final Class<S> specType;
    private final ObjectType table;

    protected TopologyKind(String name, String plural, Class<S> specType, ObjectType table) {
        this.kind = new Kind(API_VERSION, name, plural);
        this.specType = specType;
        this.table = table;
    }

    /** The object that the spec names, if that takes nothing but the spec. */
    protected abstract Optional<ObjectKey> key(S spec);

    protected abstract Single<Declaration> declare(S spec, Inputs inputs);

    /** The object that an earlier operator made for the resource. */
    protected Maybe<ObjectKey> inherited(S spec, Inputs inputs) {
        return Maybe.fromOptional(key(spec));
    }

    /** Whether the object deletes itself when its work is done. */
    protected boolean runsOnce(S spec) {
        return false;
    }

    /** Whether a resource may come to name another object, which then replaces the old one. */
    public boolean moves() {
        return false;
    }

    public final Kind kind() {
        return kind;
    }

    public final ObjectType table() {
        return table;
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
        return Single.defer(() -> declare(bind(inputs.resource().spec(), specType), inputs));
    }

    public final Maybe<ObjectKey> inheritedBy(Inputs inputs) {
        return inherited(bind(inputs.resource().spec(), specType), inputs);
    }
}
