package dev.warrener.topology.kinds;

import dev.warrener.api.topology.BindingSpec;
import dev.warrener.api.topology.BindingSpec.DestinationType;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Every field of a binding is part of its key, so an edit creates another binding and deletes the old one. */
final class Bindings extends TopologyKind<BindingSpec> {
    Bindings() {
        super("Binding", "bindings", BindingSpec.class, ObjectType.BINDINGS, Trait.MOVES);
    }

    @Override
    protected Optional<ObjectKey> key(BindingSpec spec) {
        if (spec.source().isEmpty() || spec.destination().isEmpty()) {
            throw Problem.invalidSpec(
                    "spec.source and spec.destination are both needed; the default exchange takes no bindings");
        }
        return Optional.of(type().keyOf(body(spec)
                .put("vhost", spec.vhost())
                .put("source", spec.source())
                .put("destination_type", spec.destinationType() == DestinationType.QUEUE ? "queue" : "exchange")
                .put("destination", spec.destination())));
    }

    @Override
    protected Single<Declaration> declare(BindingSpec spec, Inputs inputs) {
        ObjectKey binding = key(spec).orElseThrow();
        return Single.just(Declaration.of(binding, Call.post(binding.path(), body(spec)), row -> List.of()));
    }

    private static ObjectNode body(BindingSpec spec) {
        return Json.object()
                .put("routing_key", spec.routingKey())
                .set("arguments", Values.withoutNulls(spec.arguments()));
    }
}
