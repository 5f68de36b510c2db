package dev.warrener.topology.kinds;

import dev.warrener.api.topology.UserSpec;
import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.Drift.PasswordState;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.Values;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

final class Users extends TopologyKind<UserSpec> {
    private static final String PASSWORD_HIDDEN =
            "this broker does not show the password's hash, so the password may differ";

    Users() {
        super("User", "users", UserSpec.class, ObjectType.USERS, Trait.MOVES, Trait.DELETES_REPLACED_LAST);
    }

    @Override
    protected Optional<ObjectKey> key(UserSpec spec) {
        return Optional.empty();
    }

    @Override
    protected Maybe<ObjectKey> inherited(UserSpec spec, Inputs inputs) {
        return Account.inheritedName(inputs.resource().status(), inputs).map(type()::of);
    }

    @Override
    protected Single<Declaration> declare(UserSpec spec, Inputs inputs) {
        return Account.of(spec, inputs).map(account -> {
            ObjectKey user = type().of(account.username());
            ObjectNode status = Json.object().put("username", account.username());
            status.putObject("credentials").put("name", account.secretName());
            boolean isOperator = account.username().equals(inputs.login().username());
            Function<Observed, Drift> drift = isOperator
                    ? observed -> ofOperator(spec, account.password(), user, observed.row(user), inputs)
                    : observed -> drift(spec, account.password(), user, observed.row(user), observed.knowsPassword());
            return Declaration.of(user, drift)
                    .hiding(List.of(account.password().secret()))
                    .forUser(account.secretVersion(), status);
        });
    }

    /** A resource may stand for the operator's own user, but may change nothing that could lock the operator out. */
    private static Drift ofOperator(
            UserSpec spec, Password password, ObjectKey user, Optional<JsonNode> row, Inputs inputs) {
        JsonNode live = row.orElseThrow(() -> operatorUser("no resource may create it"));
        boolean isLogin =
                password instanceof Password.Plain && inputs.login().password().equals(password.secret());
        if (compare(password, live, isLogin) != PasswordState.NO_DIFFERENCE) {
            throw operatorUser("its password cannot be changed here. Import the Secret that the operator logs in with");
        }
        Tags tags = Tags.of(spec.tags());
        if (tags.difference(live).isPresent() && !tags.names().contains("administrator")) {
            throw operatorUser("spec.tags must include administrator");
        }
        return drift(spec, password, user, row, isLogin);
    }

    private static Problem operatorUser(String consequence) {
        return Problem.refused("OperatorUser", "the operator logs in as this user, so " + consequence);
    }

    /** @param known whether the user is known to have the password, in case the row does not show its hash */
    private static PasswordState compare(Password password, JsonNode row, boolean known) {
        if (!Values.showsPassword(row)) {
            return known ? PasswordState.NO_DIFFERENCE : PasswordState.HIDDEN;
        }
        return password.matches(row) ? PasswordState.NO_DIFFERENCE : PasswordState.DIFFERS;
    }

    private static Drift drift(
            UserSpec spec, Password password, ObjectKey user, Optional<JsonNode> row, boolean known) {
        Tags tags = Tags.of(spec.tags());
        JsonNode live = row.orElse(Json.object());
        PasswordState state = row.isPresent() ? compare(password, live, known) : PasswordState.NO_DIFFERENCE;
        // A PUT without a hash erases the password, so a hash that is right is sent back as it is.
        Password sent = Values.showsPassword(live) && state == PasswordState.NO_DIFFERENCE
                ? new Password.Hashed(Json.text(live, "/password_hash"), Json.text(live, "/hashing_algorithm"))
                : password;
        List<String> differences = new ArrayList<>();
        tags.difference(live).ifPresent(differences::add);
        if (state != PasswordState.NO_DIFFERENCE) {
            differences.add(state == PasswordState.HIDDEN ? PASSWORD_HIDDEN : "the password differs");
        }
        ObjectNode limits = Json.object()
                .put("max-connections", spec.limits().connections())
                .put("max-channels", spec.limits().channels());
        Call put = Call.put(user.path(), sent.fields().put("tags", tags.text()));
        return Drift.of(row, unused -> differences, put)
                .withPassword(state)
                .withLimits(List.of("user-limits", user.name()), limits, live.path("limits"));
    }

    @Override
    public Optional<String> whyUndeletable(ObjectKey object, String login) {
        return object.name().equals(login) ? Optional.of("the operator logs in as that user") : Optional.empty();
    }
}
