package dev.warrener.cluster.credentials;

import dev.warrener.api.Refusal;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Desired;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Decides the values in the cookie and default-user Secrets. Those that exist are kept, whoever wrote them. New ones are
 * made only by a create, and when live reads show no pod or StatefulSet that could have used the old ones.
 */
public final class GeneratedSecrets {
    private final Draft draft;
    private final ClusterModel model;

    public GeneratedSecrets(Draft draft, ClusterModel model) {
        this.draft = draft;
        this.model = model;
    }

    public Optional<Desired> cookie(Optional<KubeObject> live) {
        Ref ref = model.names().cookie();
        if (live.isEmpty()) {
            String encoded = Base64.getEncoder()
                    .encodeToString(draft.snapshot().generated().cookie().getBytes(UTF_8));
            return mayGenerate(ref) ? Optional.of(withCookie(encoded)) : Optional.empty();
        }
        String kept =
                live.get().tree().path("data").path(BrokerSecrets.COOKIE_KEY).asString("");
        if (kept.isEmpty()) {
            return refuse(ref.label() + " has no " + BrokerSecrets.COOKIE_KEY
                    + ". Add that key, with the value that the nodes use");
        }
        return Optional.of(withCookie(kept));
    }

    public Optional<Desired> defaultUser(Optional<KubeObject> live) {
        Ref ref = model.names().defaultUser();
        if (live.isEmpty()) {
            if (!isSeededWhole()) {
                return Optional.empty();
            }
            GeneratedCredentials generated = draft.snapshot().generated();
            Credentials user = new Credentials(
                    model.userConfig().value("default_user").orElse(generated.username()),
                    model.userConfig().value("default_pass").orElse(generated.password()));
            return mayGenerate(ref) ? withUser(user, Json.object()) : Optional.empty();
        }
        Optional<Credentials> user =
                Credentials.fromSecret(SecretData.of(live.get()).values());
        if (user.isEmpty()) {
            return refuse(ref.label() + " has neither a username and a password nor a readable " + Credentials.CONF_KEY
                    + ". Add them");
        }
        return withUser(user.get(), live.get().tree().path("data"));
    }

    /** The configuration is read for them only once, so a later correction would not reach the Secret. */
    private boolean isSeededWhole() {
        Optional<String> cut = Stream.of("default_user", "default_pass")
                .filter(model.additionalConfig().cutAtHash()::contains)
                .findFirst();
        cut.ifPresent(key -> draft.refusals.add(new Refusal(
                "spec.rabbitmq.additionalConfig",
                RefusalReasons.INVALID_CONFIGURATION,
                "the value of " + key + " would end at its #, which starts a comment. Put the value in single quotes,"
                        + " or a space before the comment")));
        return cut.isEmpty();
    }

    private Desired withCookie(String encoded) {
        return model.once(List.of(encoded), same -> BrokerSecrets.cookie(same, encoded));
    }

    private Optional<Desired> withUser(Credentials user, JsonNode kept) {
        if (user.asConf().isEmpty() && !kept.has(Credentials.CONF_KEY)) {
            return refuse("RabbitMQ's configuration format cannot hold the default user's name or password. Choose one"
                    + " in ASCII, without `$(` or line breaks, without both # and ', and not of the form word:text");
        }
        return Optional.of(
                model.once(List.of(user, kept.toString()), same -> BrokerSecrets.defaultUser(same, user, kept)));
    }

    private boolean mayGenerate(Ref secret) {
        List<KubeObject> pods = draft.inquiry().listLabelled(Kind.POD).stream()
                .filter(pod -> model.names().ordinalOf(pod.name()).isPresent())
                .toList();
        boolean hasStatefulSet =
                draft.inquiry().child(model.names().statefulSet()).isPresent();
        if (pods.isEmpty() && (hasStatefulSet || hasStoppedNodes())) {
            refuse(
                    secret.label()
                            + " is gone, and the stopped nodes' data was made with it. Restore it, or create it with new values");
            return false;
        }
        if (pods.isEmpty()) {
            return true;
        }
        boolean leftOver = !hasStatefulSet
                && pods.stream()
                        .allMatch(pod -> pod.meta().controller().isPresent()
                                || pod.meta().deleting());
        if (leftOver) {
            draft.waits.add(new StatusReason("AwaitingDeletion", "The pods of an earlier StatefulSet are still stopping"));
        } else {
            refuse(secret.label()
                    + " is missing, and new values would not match the running nodes. Create it; the pods still have"
                    + " the values, in /var/lib/rabbitmq/.erlang.cookie and " + PodLifecycle.USER_FILE);
        }
        return false;
    }

    /** The annotation alone proves nothing, since it is copied along with a manifest. */
    private boolean hasStoppedNodes() {
        boolean wasStopped = model.meta().annotation(Annotations.BEFORE_ZERO).isPresent();
        return draft.snapshot().claims().stream()
                .filter(claim -> !claim.meta().deleting())
                .anyMatch(claim -> wasStopped || draft.snapshot().owns(claim));
    }

    private Optional<Desired> refuse(String message) {
        draft.refusals.add(new Refusal("spec.secretBackend", RefusalReasons.CREDENTIALS, message));
        return Optional.empty();
    }
}
