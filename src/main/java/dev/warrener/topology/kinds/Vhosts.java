package dev.warrener.topology.kinds;

import dev.warrener.api.topology.VhostSpec;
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
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class Vhosts extends TopologyKind<VhostSpec> {
    private static final String QUEUE_TYPE = "default_queue_type";

    Vhosts() {
        super("Vhost", "vhosts", VhostSpec.class, ObjectType.VHOSTS, Trait.RESETS_UNSTATED_SETTINGS);
    }

    @Override
    protected Single<Declaration> declare(VhostSpec spec, Inputs inputs) {
        ObjectKey vhost = inputs.key();
        ObjectKey limits = ObjectType.VHOST_LIMITS.of(spec.name());
        ObjectNode wantedLimits = Json.object()
                .put("max-connections", spec.limits().connections())
                .put("max-queues", spec.limits().queues());
        Declaration declaration = Declaration.of(vhost, observed -> {
            JsonNode liveLimits = observed.row(limits).orElse(Json.object()).path("value");
            return settings(spec, vhost, observed.row(vhost)).withLimits(limits.path(), wantedLimits, liveLimits);
        });
        return Single.just(declaration.reading(limits));
    }

    private static Drift settings(VhostSpec spec, ObjectKey vhost, Optional<JsonNode> row) {
        ObjectNode wanted = Json.object().put("tracing", spec.tracing());
        if (spec.defaultQueueType() != null) {
            wanted.put(QUEUE_TYPE, spec.defaultQueueType().name().toLowerCase(Locale.ROOT));
        }
        Tags tags = Tags.of(spec.tags());
        // The broker resets what a PUT leaves out, so what the spec does not state is sent as it is.
        ObjectNode body = Json.object().put("tags", tags.text());
        row.ifPresent(live -> {
            body.put("description", Json.text(live, "/description"));
            if (!Set.of("", "undefined").contains(live.path(QUEUE_TYPE).asString(""))) {
                body.set(QUEUE_TYPE, live.path(QUEUE_TYPE));
            }
        });
        body.setAll(wanted);
        return Drift.of(
                row,
                live -> Stream.concat(Values.differences(wanted, live).stream(), tags.difference(live).stream())
                        .toList(),
                Call.put(vhost.path(), body));
    }
}
