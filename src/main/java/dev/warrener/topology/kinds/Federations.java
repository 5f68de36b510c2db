package dev.warrener.topology.kinds;

import dev.warrener.api.topology.FederationSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

final class Federations extends TopologyKind<FederationSpec> {
    private static final String DELAY = "reconnect-delay";

    /** At 0 these settings break the link or drop its messages, which is worse than a restart. */
    private static final List<String> HARMFUL_AT_ZERO = List.of("expires", "message-ttl");

    Federations() {
        super("Federation", "federations", FederationSpec.class, ObjectType.UPSTREAMS, Trait.HAS_LINKS);
    }

    @Override
    protected Single<Declaration> declare(FederationSpec spec, Inputs inputs) {
        String name = spec.uriSecret().name();
        Resource resource = inputs.resource();
        return inputs.secret(name).map(secret -> {
            List<String> uris = Parameters.uris(name, secret, "uri");
            ObjectNode value = Parameters.settings(spec).set("uri", Json.trees(uris));
            // This is the only setting that upstream's operator sends when it is zero.
            if (spec.reconnectDelay() != null) {
                value.put(DELAY, spec.reconnectDelay());
            }
            ObjectNode tolerated = Parameters.earlierZeros(spec, resource)
                    .remove(HARMFUL_AT_ZERO)
                    .set("uri", Parameters.untrimmed(secret.get("uri")));
            // Upstream's operator sends a zero delay even if the spec has none. The next edit drops it.
            if (!value.has(DELAY) && (resource.isUneditedSinceTakeover() || resource.declared())) {
                tolerated.put(DELAY, 0);
            }
            return Parameters.declaration(inputs.key(), value, uris, tolerated);
        });
    }
}
