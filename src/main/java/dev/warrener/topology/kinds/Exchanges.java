package dev.warrener.topology.kinds;

import dev.warrener.api.topology.ExchangeSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

final class Exchanges extends TopologyKind<ExchangeSpec> {
    Exchanges() {
        super("Exchange", "exchanges", ExchangeSpec.class, ObjectType.EXCHANGES);
    }

    @Override
    protected Optional<ObjectKey> key(ExchangeSpec spec) {
        return Optional.of(table().of(spec.vhost(), spec.name()));
    }

    @Override
    protected Single<Declaration> declare(ExchangeSpec spec, Inputs inputs) {
        ObjectNode fields = Json.object()
                .put("type", spec.type())
                .put("durable", spec.durable())
                .put("auto_delete", spec.autoDelete());
        ObjectNode arguments = Values.withoutNulls(spec.arguments());
        return Single.just(Declaration.put(
                key(spec).orElseThrow(),
                fields.deepCopy().set("arguments", arguments),
                row -> Arguments.differences(fields, arguments, Set.of("alternate-exchange"), row)));
    }
}
