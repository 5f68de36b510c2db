package dev.warrener.topology.kinds;

import dev.warrener.api.topology.PolicySpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Single;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

final class Policies extends TopologyKind<PolicySpec> {
    Policies() {
        super("Policy", "policies", PolicySpec.class, ObjectType.POLICIES);
    }

    @Override
    protected Single<Declaration> declare(PolicySpec spec, Inputs inputs) {
        ObjectNode body = body(spec.pattern(), spec.applyTo(), spec.priority(), spec.definition());
        return Single.just(Declaration.put(inputs.key(), body));
    }

    static ObjectNode body(String pattern, Enum<?> applyTo, long priority, ObjectNode definition) {
        return Json.object()
                .put("pattern", pattern)
                .put("apply-to", applyTo.name().toLowerCase(Locale.ROOT))
                .put("priority", priority)
                .set("definition", Values.withoutNulls(definition));
    }
}
