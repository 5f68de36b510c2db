package dev.warrener.topology.kinds;

import dev.warrener.api.topology.UserSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Login;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Rotation;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.model.TopologyKind.Trait;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

final class Users extends TopologyKind<UserSpec> {
    Users() {
        super("User", "users", UserSpec.class, ObjectType.USERS, Trait.MOVES, Trait.DELETES_REPLACED_LAST);
    }

    @Override
    protected Optional<ObjectKey> key(UserSpec spec) {
        String name = spec.existingUsername();
        if (name != null
                && (spec.importCredentialsSecret() != null || spec.clientSecret() != null || spec.rotation() != null)) {
            throw Problem.invalidSpec("with spec.existingUsername the password is not known, so there can be no"
                    + " importCredentialsSecret, clientSecret or rotation");
        }
        return Optional.ofNullable(name).map(type()::of);
    }

    @Override
    protected Maybe<ObjectKey> inherited(UserSpec spec, Inputs inputs) {
        return Account.inheritedName(inputs.resource().status(), inputs).map(type()::of);
    }

    @Override
    protected Single<Declaration> declare(UserSpec spec, Inputs inputs) {
        Optional<Tenant> tenant = inputs.tenants().named(inputs.resource().namespace());
        Tags tags = Tags.of(Stream.concat(spec.tags().stream(), tenant.map(Tenant::tag).stream())
                .toList());
        UserSettings settings = new UserSettings(tags, spec.limits(), inputs.login());
        ObjectNode status = Json.object()
                .put("confined", tenant.map(unused -> true).orElse(null))
                .putNull("credentials");
        status.putNull("binding").putNull("rotation");

        Optional<ObjectKey> existing = key(spec);
        if (existing.isPresent()) {
            status.put("username", existing.get().name());
            return Single.just(settings.ofExisting(existing.get()).forUser(Optional.empty(), status));
        }
        return Account.of(spec, inputs)
                .flatMap(account -> client(spec, account, inputs).map(client -> {
                    status.put("username", account.username())
                            .putObject("credentials")
                            .put("name", account.secret().name());
                    Optional<Login.PlainPassword> plain = account.password() instanceof Password.Plain password
                            ? Optional.of(password)
                            : Optional.empty();
                    Login login = new Login(account.secret(), plain, client, rotation(spec, account, inputs));
                    return declaration(settings, account, login, inputs).forUser(Optional.of(login), status);
                }));
    }

    private Declaration declaration(UserSettings settings, Account account, Login login, Inputs inputs) {
        Declaration declaration = settings.of(type().of(account.username()), account.password())
                .hiding(List.of(account.password().secret()));
        if (login.client().isPresent()) {
            declaration = declaration.reading(
                    ObjectType.PERMISSIONS.of(login.client().get().vhost(), account.username()));
        }
        ObjectKey twin = Rotation.twinOf(type().of(account.username()));
        return switch (login.rotation().map(Rotation::stage).orElse(Rotation.Stage.IDLE)) {
            case IDLE -> declaration;
            // The rotation records the twin on the resource once it has found the name free.
            case PREPARING ->
                inputs.resource().held().contains(twin)
                        ? declaration.withTwin(settings.ofTwin(twin, true))
                        : declaration;
            case RETIRING -> declaration.withTwin(settings.ofTwin(twin, false));
        };
    }

    private static Single<Optional<Login.Client>> client(UserSpec spec, Account account, Inputs inputs) {
        UserSpec.ClientSecret asked = spec.clientSecret();
        if (asked == null) {
            return Single.just(Optional.empty());
        }
        if (!(account.password() instanceof Password.Plain)) {
            throw Problem.invalidSpec("spec.clientSecret needs a password, and Secret %s has only its hash"
                    .formatted(account.secret().name()));
        }
        return inputs.followSecret(asked.name()).map(found -> {
            Predicate<KubeObject> isOurs =
                    secret -> secret.meta().isControlledBy(inputs.resource().object())
                            && Json.text(secret.tree(), "/type").equals(Login.Client.TYPE);
            if (found.filter(isOurs.negate()).isPresent() || asked.name().equals(Account.generatedSecret(inputs))) {
                throw Problem.invalidSecret(
                        asked.name(),
                        "is there for something else, and is left alone. Give spec.clientSecret another name");
            }
            return Optional.of(new Login.Client(asked.name(), asked.vhost(), found));
        });
    }

    private static Optional<Rotation> rotation(UserSpec spec, Account account, Inputs inputs) {
        KubeObject secret = account.secret();
        boolean isGenerated = secret.name().equals(Account.generatedSecret(inputs))
                && secret.meta().isControlledBy(inputs.resource().object())
                && account.password() instanceof Password.Plain;
        if (spec.rotation() != null && !isGenerated) {
            throw Problem.invalidSpec(
                    "spec.rotation needs a generated password, but the password is from Secret %s. Import only the username"
                            .formatted(secret.name()));
        }
        if (spec.rotation() != null && account.username().equals(inputs.login().username())) {
            throw UserSettings.operatorUser("it cannot be rotated here");
        }
        return isGenerated
                ? Rotation.of(spec.rotation(), inputs.resource(), account.username(), secret, inputs.now())
                : Optional.empty();
    }

    @Override
    public Optional<String> whyUndeletable(ObjectKey object, String login) {
        return object.name().equals(login) ? Optional.of("the operator logs in as that user") : Optional.empty();
    }
}
