package dev.warrener.topology.kinds;

import dev.warrener.api.topology.PermissionSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Values;
import java.util.Optional;
import java.util.stream.Stream;

final class Permissions extends Grants<PermissionSpec> {

    Permissions() {
        super("Permission", "permissions", PermissionSpec.class, ObjectType.PERMISSIONS);
    }

    @Override
    Grantee grantee(PermissionSpec spec) {
        return new Grantee(spec.user(), spec.userReference());
    }

    @Override
    ObjectKey permissionOf(PermissionSpec spec, String user) {
        return type().of(spec.vhost(), user);
    }

    @Override
    Declaration grant(PermissionSpec spec, ObjectKey permission, boolean forOperator) {
        // Granting everything is how the operator gets into a vhost that someone else made.
        PermissionSpec.Patterns patterns = spec.permissions();
        if (forOperator
                && !Stream.of(patterns.configure(), patterns.write(), patterns.read())
                        .allMatch(Values::matchesEveryName)) {
            throw UserSettings.operatorUser("its permissions cannot be less than .*");
        }
        return Declaration.put(permission, Json.tree(spec.permissions()));
    }

    @Override
    public Optional<String> whyUndeletable(ObjectKey object, String login) {
        return object.name().equals(login) ? Optional.of("the operator logs in as that user") : Optional.empty();
    }
}
