package dev.warrener.cluster.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.api.Refusal;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Owners;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.Effect;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.SpecChecks;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.apply.Desired;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the Secrets of the cookie and of the default user. Values that exist are kept, whoever wrote them. New ones are
 * made only by a create, and only when live reads show no pod or StatefulSet that could have used the old ones.
 */
public record SecretsStep(Snapshot snapshot, ClusterModel model) {
    private record User(Credentials credentials, JsonNode keptData) {}

    private static final BiFunction<ClusterModel, String, Desired> COOKIE =
            RenderCache.cachedByInput(BrokerSecrets::cookie);
    private static final BiFunction<ClusterModel, User, Desired> DEFAULT_USER = RenderCache.cachedByInput(
            (model, user) -> BrokerSecrets.defaultUser(model, user.credentials(), user.keptData()));

    /**
     * The value is whether the Secrets are in place.
     *
     * @param credentialsSettled false while a refused field might yet say what the default user is
     */
    public StepResult.With<Boolean> plan(boolean credentialsSettled) {
        Names names = model.names();
        boolean needsUser = model.generatesUser() && credentialsSettled;
        StepResult result = sync(names.cookie(), this::cookie)
                .and(needsUser ? sync(names.defaultUser(), this::defaultUser) : StepResult.NONE)
                .inOneBatch();
        return result.with(result.isInPlace(names.cookie()) && (!needsUser || result.isInPlace(names.defaultUser())));
    }

    private StepResult sync(Ref ref, Function<Optional<KubeObject>, StepResult> step) {
        StepResult result = ChildSync.whyUnavailable(snapshot, ref).orElseGet(() -> step.apply(snapshot.child(ref)));
        if (result.each(Effect.Compared.class).findAny().isEmpty()) {
            // Whoever puts the Secret right will not think of our label, so this lookup has it watched by name.
            Optional<SecretData> unused = snapshot.lookups().usersSecret(ref);
        }
        return result.isInPlace(ref) && model.claimsOutliveCluster() ? result.and(disown(ref)) : result;
    }

    /** An apply does not remove a reference that the upstream operator has set. */
    private StepResult disown(Ref ref) {
        KubeObject secret = snapshot.child(ref).orElseThrow();
        ObjectNode patch = Owners.of(secret).without(snapshot.cluster()).asPatch();
        Action write = new Action.PatchMetadata(secret, patch, "it must last as long as the retained claims");
        return StepResult.write(write).onlyIf(secret.meta().isControlledBy(snapshot.cluster()));
    }

    private StepResult cookie(Optional<KubeObject> live) {
        Ref ref = model.names().cookie();
        if (live.isEmpty()) {
            String encoded = Base64.getEncoder()
                    .encodeToString(snapshot.generated().cookie().getBytes(UTF_8));
            return whyNotGenerate(ref).orElseGet(() -> ChildSync.of(snapshot, COOKIE.apply(model, encoded)));
        }
        String kept =
                live.get().tree().path("data").path(BrokerSecrets.COOKIE_KEY).asString("");
        String message = " has no " + BrokerSecrets.COOKIE_KEY + ". Add that key, with the value that the nodes use";
        return kept.isEmpty() ? refuse(ref.label() + message) : ChildSync.of(snapshot, COOKIE.apply(model, kept));
    }

    private StepResult defaultUser(Optional<KubeObject> live) {
        Ref ref = model.names().defaultUser();
        if (live.isEmpty()) {
            String name = model.userConfig()
                    .value("default_user")
                    .orElse(snapshot.generated().username());
            String password = model.userConfig()
                    .value("default_pass")
                    .orElse(snapshot.generated().password());
            Optional<StepResult> objection = refuseCutValue().or(() -> whyNotGenerate(ref));
            return objection.orElseGet(() -> withUser(new Credentials(name, password), Json.object()));
        }
        String message = " has neither a username and a password nor a readable " + Credentials.CONF_KEY + ". Add them";
        return Credentials.fromSecret(SecretData.of(live.get()).values())
                .map(user -> withUser(user, live.get().tree().path("data")))
                .orElseGet(() -> refuse(ref.label() + message));
    }

    /** The configuration is read for these values only once, so a later correction would not reach the Secret. */
    private Optional<StepResult> refuseCutValue() {
        String message = "the value of %s would end at its #, which starts a comment. " + SpecChecks.QUOTE_IT;
        return Stream.of("default_user", "default_pass")
                .filter(model.additionalConfig().cutAtHash()::contains)
                .findFirst()
                .map(key -> StepResult.refuse(SpecChecks.inConfig("additionalConfig", message.formatted(key))));
    }

    private StepResult withUser(Credentials user, JsonNode kept) {
        if (user.asConf().isEmpty() && !kept.has(Credentials.CONF_KEY)) {
            return refuse("RabbitMQ's configuration format cannot hold the default user's name or password. Choose one"
                    + " in ASCII, without `$(` or line breaks, without both # and ', and not of the form word:text");
        }
        return ChildSync.of(snapshot, DEFAULT_USER.apply(model, new User(user, kept)));
    }

    private Optional<StepResult> whyNotGenerate(Ref secret) {
        List<KubeObject> pods = snapshot.lookups().labelled(Kind.POD).stream()
                .filter(pod -> model.names().ordinalOf(pod.name()).isPresent())
                .toList();
        boolean hasStatefulSet = snapshot.child(model.names().statefulSet()).isPresent();
        if (pods.isEmpty()) {
            String message =
                    " is gone, and the stopped nodes' data was made with it. Restore it, or create it with new values";
            return Optional.of(refuse(secret.label() + message)).filter(unused -> hasStatefulSet || hasStoppedNodes());
        }
        Predicate<Meta> isLeftOver = pod -> pod.controller().isPresent() || pod.deleting();
        if (!hasStatefulSet && pods.stream().map(KubeObject::meta).allMatch(isLeftOver)) {
            return Optional.of(
                    StepResult.waitFor("AwaitingDeletion", "The pods of an earlier StatefulSet are still stopping"));
        }
        return Optional.of(refuse(secret.label()
                + " is missing, and new values would not match the running nodes. Create it; the pods still have"
                + " the values, in /var/lib/rabbitmq/.erlang.cookie and " + PodLifecycle.USER_FILE));
    }

    /** The annotation alone proves nothing, since it is copied along with a manifest. */
    private boolean hasStoppedNodes() {
        boolean wasStopped = snapshot.annotation(Annotations.BEFORE_ZERO).isPresent();
        return snapshot.liveClaims().anyMatch(claim -> wasStopped || snapshot.owns(claim));
    }

    private static StepResult refuse(String message) {
        return StepResult.refuse(new Refusal("spec.secretBackend", RefusalReasons.CREDENTIALS, message));
    }
}
