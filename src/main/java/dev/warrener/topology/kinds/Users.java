package dev.warrener.topology.kinds;

import dev.warrener.api.topology.UserSpec;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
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
        super("User", "users", UserSpec.class, ObjectType.USERS);
    }

    @Override
    protected Optional<ObjectKey> key(UserSpec spec) {
        return Optional.empty();
    }

    @Override
    protected Maybe<ObjectKey> inherited(UserSpec spec, Inputs inputs) {
        return Account.inheritedName(inputs.resource().status(), inputs).map(table()::of);
    }

    @Override
    public boolean moves() {
        return true;
    }

    @Override
    protected Single<Declaration> declare(UserSpec spec, Inputs inputs) {
        return Account.of(spec, inputs).map(account -> {
            ObjectKey user = table().of(account.username());
            ObjectNode status = Json.object().put("username", account.username());
            status.putObject("credentials").put("name", account.secretName());
            Function<Observed, Drift> drift = account.username().equals(inputs.login())
                    ? observed -> ofOperator(spec, account.password(), user, observed.row(user), inputs)
                    : observed -> drift(spec, account.password(), user, observed.row(user), observed.knowsPassword());
            return Declaration.of(user, drift)
                    .hiding(List.of(account.password().secret()))
                    .withPasswordFrom(account.secretVersion())
                    .reporting(status);
        });
    }

    /** A resource may stand for the operator's own user, but may change nothing that could lock the operator out. */
    private static Drift ofOperator(
            UserSpec spec, Password password, ObjectKey user, Optional<JsonNode> row, Inputs inputs) {
        JsonNode live = row.orElseThrow(() -> operatorUser("no resource may create it"));
        boolean isLogin = password instanceof Password.Plain && inputs.isLoginPassword(password.secret());
        if (passwordDifference(password, live, isLogin).isPresent()) {
            throw operatorUser("its password cannot be changed here. Import the Secret that the operator logs in with");
        }
        Tags tags = Tags.of(spec.tags());
        if (tags.difference(live).isPresent() && !tags.names().contains("administrator")) {
            throw operatorUser("spec.tags must include administrator");
        }
        return drift(spec, password, user, row, isLogin);
    }

    private static Problem operatorUser(String consequence) {
        return new Problem(ReadyState.refused("OperatorUser", "the operator logs in as this user, so " + consequence));
    }

    /** @param known whether the user is known to have the password, should the row not show its hash */
    private static Optional<String> passwordDifference(Password password, JsonNode row, boolean known) {
        if (!Values.showsPassword(row)) {
            return known ? Optional.empty() : Optional.of(Drift.PASSWORD_HIDDEN);
        }
        return password.matches(row) ? Optional.empty() : Optional.of(Drift.PASSWORD_DIFFERS);
    }

    private static Drift drift(
            UserSpec spec, Password password, ObjectKey user, Optional<JsonNode> row, boolean known) {
        Tags tags = Tags.of(spec.tags());
        // A PUT without a hash erases the password, so one that is right is sent back as it is.
        ObjectNode body = row.filter(live -> Values.showsPassword(live) && password.matches(live))
                .map(live -> new Password.Hashed(
                                Json.text(live, "/password_hash"), Json.text(live, "/hashing_algorithm"))
                        .fields())
                .orElseGet(password::fields)
                .put("tags", tags.text());
        Function<JsonNode, List<String>> compare = live -> Stream.concat(
                        tags.difference(live).stream(), passwordDifference(password, live, known).stream())
                .toList();
        ObjectNode limits = Json.object()
                .put("max-connections", spec.limits().connections())
                .put("max-channels", spec.limits().channels());
        return Drift.of(row, compare, Call.put(user.path(), body))
                .and(Limits.drift(
                        List.of("user-limits", user.name()),
                        limits,
                        row.orElse(Json.object()).path("limits")));
    }
}
