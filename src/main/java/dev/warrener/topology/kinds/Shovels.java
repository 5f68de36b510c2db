package dev.warrener.topology.kinds;

import dev.warrener.api.topology.ShovelSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

final class Shovels extends TopologyKind<ShovelSpec> {
    private static final List<String> DELETE_AFTER = List.of("delete-after", "src-delete-after");

    Shovels() {
        super("Shovel", "shovels", ShovelSpec.class, ObjectType.SHOVELS, Trait.HAS_LINKS);
    }

    @Override
    protected boolean runsOnce(ShovelSpec spec) {
        ObjectNode settings = Parameters.settings(spec);
        return !settings.path("src-delete-after")
                .asString(settings.path("delete-after").asString("never"))
                .equals("never");
    }

    @Override
    protected Single<Declaration> declare(ShovelSpec spec, Inputs inputs) {
        String name = spec.uriSecret().name();
        return inputs.secret(name).map(secret -> {
            List<String> sources = Parameters.uris(name, secret, "srcUri");
            List<String> destinations = Parameters.uris(name, secret, "destUri");
            ObjectNode value = Parameters.settings(spec)
                    .set("src-uri", Json.trees(sources))
                    .set("dest-uri", Json.trees(destinations));
            for (String key : DELETE_AFTER) {
                String text = value.path(key).asString("").strip();
                if (text.matches("\\d{1,18}")) {
                    value.put(key, Long.parseLong(text));
                }
            }
            List<String> uris =
                    Stream.concat(sources.stream(), destinations.stream()).toList();
            ObjectNode tolerated = Parameters.earlierZeros(spec, inputs.resource())
                    .set("src-uri", Parameters.untrimmed(secret.get("srcUri")))
                    .set("dest-uri", Parameters.untrimmed(secret.get("destUri")));
            return Parameters.declaration(inputs.key(), value, uris, tolerated);
        });
    }
}
