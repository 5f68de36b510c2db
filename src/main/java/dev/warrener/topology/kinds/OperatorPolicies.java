package dev.warrener.topology.kinds;

import dev.warrener.api.topology.OperatorPolicySpec;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Single;
import tools.jackson.databind.node.ObjectNode;

final class OperatorPolicies extends TopologyKind<OperatorPolicySpec> {
    OperatorPolicies() {
        super("OperatorPolicy", "operatorpolicies", OperatorPolicySpec.class, ObjectType.OPERATOR_POLICIES);
    }

    @Override
    protected Single<Declaration> declare(OperatorPolicySpec spec, Inputs inputs) {
        ObjectNode body = Policies.body(spec.pattern(), spec.applyTo(), spec.priority(), spec.definition());
        return Single.just(Declaration.put(inputs.key(), body));
    }
}
