package dev.warrener.topology.kinds;

import dev.warrener.api.topology.TopicPermissionSpec;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Correction;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Standing;
import dev.warrener.topology.model.Table;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

final class TopicPermissions extends TopologyKind<TopicPermissionSpec> {
    TopicPermissions() {
        super("TopicPermission", "topicpermissions", TopicPermissionSpec.class, Table.TOPIC_PERMISSIONS);
    }

    @Override
    protected Optional<Identity> identity(TopicPermissionSpec spec) {
        return grantee(spec).named().map(user -> identity(spec, user));
    }

    private Identity identity(TopicPermissionSpec spec, String user) {
        return table().of(spec.vhost(), user, spec.permissions().exchange());
    }

    @Override
    protected Maybe<Identity> inherited(TopicPermissionSpec spec, Inputs inputs) {
        return grantee(spec).inherited(inputs).map(user -> identity(spec, user));
    }

    @Override
    public boolean moves() {
        return true;
    }

    @Override
    protected Single<Declaration> declare(TopicPermissionSpec spec, Inputs inputs) {
        return grantee(spec).declare(inputs, user -> {
            if (user.equals(inputs.login())) {
                throw new Problem(Standing.refused(
                        "OperatorUser", "the operator logs in as this user, so no resource may restrict it"));
            }
            Identity permission = identity(spec, user);
            ObjectNode body = Json.tree(spec.permissions());
            Call put = Call.put(permission.read().path(), body);
            return Declaration.of(
                    permission,
                    observed -> Correction.of(observed.row(permission), row -> Values.differences(body, row), put));
        });
    }

    private static Grantee grantee(TopicPermissionSpec spec) {
        return new Grantee(spec.user(), spec.userReference());
    }
}
