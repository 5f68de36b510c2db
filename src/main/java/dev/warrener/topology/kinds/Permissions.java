package dev.warrener.topology.kinds;

import dev.warrener.api.topology.PermissionSpec;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Identity;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Standing;
import dev.warrener.topology.model.Table;
import dev.warrener.topology.model.TopologyKind;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;

final class Permissions extends TopologyKind<PermissionSpec> {
    private static final PermissionSpec.Patterns EVERYTHING = new PermissionSpec.Patterns(".*", ".*", ".*");

    Permissions() {
        super("Permission", "permissions", PermissionSpec.class, Table.PERMISSIONS);
    }

    @Override
    protected Optional<Identity> identity(PermissionSpec spec) {
        return grantee(spec).named().map(user -> table().of(spec.vhost(), user));
    }

    @Override
    protected Maybe<Identity> inherited(PermissionSpec spec, Inputs inputs) {
        return grantee(spec).inherited(inputs).map(user -> table().of(spec.vhost(), user));
    }

    @Override
    public boolean moves() {
        return true;
    }

    @Override
    protected Single<Declaration> declare(PermissionSpec spec, Inputs inputs) {
        return grantee(spec).declare(inputs, user -> {
            // Granting everything is how the operator gets into a vhost that someone else made.
            if (user.equals(inputs.login()) && !spec.permissions().equals(EVERYTHING)) {
                throw new Problem(Standing.refused(
                        "OperatorUser",
                        "the operator logs in as this user, so its permissions cannot be less than .*"));
            }
            return Declaration.put(table().of(spec.vhost(), user), Json.tree(spec.permissions()));
        });
    }

    private static Grantee grantee(PermissionSpec spec) {
        return new Grantee(spec.user(), spec.userReference());
    }
}
