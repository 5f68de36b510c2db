package dev.warrener.topology.kinds;

import dev.warrener.api.topology.FederationSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Table;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

final class Federations extends TopologyKind<FederationSpec> {
    Federations() {
        super("Federation", "federations", FederationSpec.class, Table.UPSTREAMS);
    }

    @Override
    protected Optional<Identity> identity(FederationSpec spec) {
        return Optional.of(table().of(spec.vhost(), spec.name()));
    }

    @Override
    protected Single<Declaration> declare(FederationSpec spec, Inputs inputs) {
        String name = spec.uriSecret().name();
        // Upstream's operator sends this zero unasked. Dropping it would restart the links, so it waits for an edit.
        ObjectNode tolerated = inputs.resource().ready() ? Json.object().put("reconnect-delay", 0) : Json.object();
        return inputs.secret(name).map(secret -> {
            List<String> uris = Parameters.uris(name, secret, "uri");
            ObjectNode value = Parameters.settings(spec).set("uri", Json.trees(uris));
            return Parameters.declaration(identity(spec).orElseThrow(), value, uris, tolerated);
        });
    }
}
