package dev.warrener.topology.kinds;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.topology.LocalName;
import dev.warrener.api.topology.SchemaReplicationSpec;
import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.CommaList;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

final class SchemaReplications extends TopologyKind<SchemaReplicationSpec> {
    private static final ObjectKey PARAMETER = ObjectType.GLOBAL_PARAMETERS.of("schema_definition_sync_upstream");

    SchemaReplications() {
        super("SchemaReplication", "schemareplications", SchemaReplicationSpec.class, ObjectType.GLOBAL_PARAMETERS);
    }

    @Override
    protected Optional<ObjectKey> key(SchemaReplicationSpec spec) {
        return Optional.of(PARAMETER);
    }

    @Override
    protected Single<Declaration> declare(SchemaReplicationSpec spec, Inputs inputs) {
        SchemaReplicationSpec.VaultSecret vault = spec.secretBackend().vault();
        if (vault != null) {
            return inputs.vault(vault.secretPath())
                    .map(user -> declaration(user, requireNonNullElse(spec.endpoints(), ""), Map.of()));
        }
        LocalName upstream = spec.upstreamSecret();
        if (upstream == null) {
            throw Problem.invalidSpec("give spec.upstreamSecret or spec.secretBackend.vault");
        }
        return inputs.secret(upstream.name()).map(secret -> {
            Credentials user = Credentials.fromSecret(secret.values())
                    .orElseThrow(() -> Problem.invalidSecret(upstream.name(), "needs a username and a password"));
            String inSecret = secret.get("endpoints").orElse("");
            return declaration(user, requireNonNullElse(spec.endpoints(), inSecret), secret.values());
        });
    }

    private static Declaration declaration(Credentials user, String typedEndpoints, Map<String, String> typed) {
        if (typedEndpoints.length() > Parameters.LONGEST_LIST) {
            throw Problem.invalidSpec("the list of endpoints " + Parameters.TOO_LONG);
        }
        List<String> endpoints = CommaList.of(typedEndpoints);
        if (endpoints.isEmpty()) {
            throw Problem.invalidSpec("neither spec.endpoints nor the Secret gives any endpoints");
        }
        ObjectNode value = Json.object()
                .put("username", user.username())
                .put("password", user.password())
                .set("endpoints", Json.trees(endpoints));
        ObjectNode tolerated = Json.tree(typed)
                .retain("username", "password")
                .set("endpoints", Parameters.untrimmed(Optional.of(typedEndpoints)));
        return Parameters.declaration(PARAMETER, value, List.of(user.password(), typedEndpoints), tolerated);
    }
}
