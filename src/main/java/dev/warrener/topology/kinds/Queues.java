package dev.warrener.topology.kinds;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.topology.QueueSpec;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class Queues extends TopologyKind<QueueSpec> {
    private static final String TYPE = "x-queue-type";
    private static final Set<String> STRICT = Set.of(
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-expires",
            "x-max-age",
            "x-max-length",
            "x-max-length-bytes",
            "x-message-ttl",
            "x-overflow",
            "x-single-active-consumer");

    Queues() {
        super("Queue", "queues", QueueSpec.class, ObjectType.QUEUES);
    }

    @Override
    protected Single<Declaration> declare(QueueSpec spec, Inputs inputs) {
        ObjectKey queue = inputs.key();
        return Single.just(Declaration.of(queue, observed -> drift(spec, queue, observed.row(queue))));
    }

    private static Drift drift(QueueSpec spec, ObjectKey queue, Optional<JsonNode> row) {
        JsonNode live = row.orElse(Json.object());
        ObjectNode arguments = Values.withoutNulls(spec.arguments());
        // The argument is compared with the queue's type, since older classic queues have no such argument.
        String type = requireNonNullElse(
                spec.type(), arguments.path(TYPE).asString(live.path("type").asString("")));
        arguments.remove(TYPE);
        boolean durable =
                requireNonNullElse(spec.durable(), live.path("durable").asBoolean(true));
        ObjectNode fields = Json.object().put("durable", durable).put("auto_delete", spec.autoDelete());
        ObjectNode body = fields.deepCopy().set("arguments", arguments.deepCopy());
        if (!type.isEmpty()) {
            fields.put("type", type);
            body.withObjectProperty("arguments").put(TYPE, type);
        }
        Call put = Call.put(queue.path(), body);
        return Drift.of(row, found -> Values.differences(fields, arguments, STRICT, found), put);
    }
}
