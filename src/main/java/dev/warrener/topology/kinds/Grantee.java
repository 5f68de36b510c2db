package dev.warrener.topology.kinds;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.topology.LocalName;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Standing;
import dev.warrener.topology.model.Table;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Whom a permission is for: a user named outright, or whoever a User resource stands for at present. */
record Grantee(@Nullable String user, @Nullable LocalName reference) {
    Grantee {
        if ((user == null) == (reference == null)) {
            throw Problem.invalidSpec("give exactly one of spec.user and spec.userReference");
        }
    }

    Optional<String> named() {
        return Optional.ofNullable(user);
    }

    Maybe<String> inherited(Inputs inputs) {
        return owner(inputs)
                .map(owner -> Account.inheritedName(owner.tree().path("status"), inputs))
                .orElse(Maybe.fromOptional(named()));
    }

    private Optional<String> find(Inputs inputs) {
        return named().or(() -> owner(inputs)
                .map(owner -> Json.text(owner.tree(), "/status/username"))
                .filter(name -> !name.isEmpty()));
    }

    /** @param forUser the declaration for a user's name */
    Single<Declaration> declare(Inputs inputs, Function<String, Declaration> forUser) {
        String name = find(inputs)
                .orElseThrow(() -> new Problem(Standing.waiting(
                        "DependencyMissing",
                        "waiting for User %s, which %s"
                                .formatted(
                                        requireNonNull(reference).name(),
                                        owner(inputs).isEmpty() ? "does not exist" : "is not ready"))));
        return Single.just(forUser.apply(name).needing(Table.USERS.of(name)).ownedBy(owner(inputs)));
    }

    private Optional<KubeObject> owner(Inputs inputs) {
        return Optional.ofNullable(reference).flatMap(local -> inputs.user(local.name()));
    }
}
