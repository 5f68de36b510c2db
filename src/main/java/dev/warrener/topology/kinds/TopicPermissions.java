package dev.warrener.topology.kinds;

import dev.warrener.api.topology.TopicPermissionSpec;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Values;
import tools.jackson.databind.node.ObjectNode;

final class TopicPermissions extends Grants<TopicPermissionSpec> {
    TopicPermissions() {
        super("TopicPermission", "topicpermissions", TopicPermissionSpec.class, ObjectType.TOPIC_PERMISSIONS);
    }

    @Override
    Grantee grantee(TopicPermissionSpec spec) {
        return new Grantee(spec.user(), spec.userReference());
    }

    @Override
    ObjectKey permissionOf(TopicPermissionSpec spec, String user) {
        return type().of(spec.vhost(), user, spec.permissions().exchange());
    }

    @Override
    Declaration grant(TopicPermissionSpec spec, ObjectKey permission, boolean forOperator) {
        // The operator binds, which takes the right to read. It never publishes.
        if (forOperator && !Values.matchesEveryName(spec.permissions().read())) {
            throw UserSettings.operatorUser("spec.permissions.read cannot be less than .*");
        }
        ObjectNode body = Json.tree(spec.permissions());
        Call put = Call.put(permission.read().path(), body);
        // From RabbitMQ 4.3.2 the broker refuses the permission until the exchange exists, whose creation then enqueues
        // it.
        ObjectKey exchange =
                ObjectType.EXCHANGES.of(spec.vhost(), spec.permissions().exchange());
        return Declaration.of(permission, put, row -> Values.differences(body, row))
                .reading(exchange);
    }
}
