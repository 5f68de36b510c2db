package dev.warrener.topology.kinds;

import dev.warrener.api.topology.UserSpec;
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
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class Users extends TopologyKind<UserSpec> {
    Users() {
        super("User", "users", UserSpec.class, Table.USERS);
    }

    @Override
    protected Optional<Identity> identity(UserSpec spec) {
        return Optional.empty();
    }

    @Override
    protected Maybe<Identity> inherited(UserSpec spec, Inputs inputs) {
        return Account.inheritedName(inputs.resource().status(), inputs).map(table()::of);
    }

    @Override
    public boolean moves() {
        return true;
    }

    @Override
    protected Single<Declaration> declare(UserSpec spec, Inputs inputs) {
        return Account.of(spec, inputs).map(account -> {
            if (account.username().equals(inputs.login())) {
                throw new Problem(Standing.refused(
                        "OperatorUser", "the operator logs in as this user, so no resource may manage it"));
            }
            Identity user = table().of(account.username());
            ObjectNode status = Json.object().put("username", account.username());
            status.putObject("credentials").put("name", account.secretName());
            return Declaration.of(user, observed -> correction(spec, account.password(), user, observed.row(user)))
                    .hiding(List.of(account.password().secret()))
                    .reporting(status);
        });
    }

    private static Optional<String> passwordDifference(Password password, JsonNode row) {
        if (!row.has("password_hash")) {
            return Optional.of(Correction.PASSWORD_HIDDEN);
        }
        return password.matches(row) ? Optional.empty() : Optional.of(Correction.PASSWORD_DIFFERS);
    }

    private static Correction correction(UserSpec spec, Password password, Identity user, Optional<JsonNode> row) {
        Tags tags = Tags.of(spec.tags());
        // A PUT without a hash erases the password, so one that is right is sent back as it is.
        ObjectNode body = row.filter(live -> passwordDifference(password, live).isEmpty())
                .map(live -> new Password.Hashed(
                                Json.text(live, "/password_hash"), Json.text(live, "/hashing_algorithm"))
                        .fields())
                .orElseGet(password::fields)
                .put("tags", tags.text());
        Function<JsonNode, List<String>> compare =
                live -> Stream.concat(tags.difference(live).stream(), passwordDifference(password, live).stream())
                        .toList();
        ObjectNode limits = Json.object()
                .put("max-connections", spec.limits().connections())
                .put("max-channels", spec.limits().channels());
        return Correction.of(row, compare, Call.put(user.path(), body))
                .and(Limits.correction(
                        List.of("user-limits", user.name()),
                        limits,
                        row.orElse(Json.object()).path("limits")));
    }
}
