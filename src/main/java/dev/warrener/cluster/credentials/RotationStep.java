package dev.warrener.cluster.credentials;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Json;
import dev.warrener.kube.SecretData;

import java.util.List;
import java.util.Optional;

/**
 * Passes a change of the default user's Secret on to the brokers. It goes through exec and needs no old password, so it
 * works however long ago the Secret was edited.
 */
public final class RotationStep {
    /** Stands in for the hash while the brokers may have either, so that going back to the old ones is a change too. */
    private static final String CHANGING = "changing";

    private RotationStep() {}

    /** Returns whether the brokers have yet to get the credentials that are in the Secret. */
    public static boolean plan(Draft draft, Pods pods, BrokerView census, Optional<Credentials> credentials) {
        Optional<String> hash = credentials.flatMap(user -> fingerprint(draft, user));
        if (credentials.isEmpty() || hash.isEmpty()) {
            return false;
        }
        Credentials user = credentials.get();
        String fingerprint = hash.get();
        Optional<String> known = draft.snapshot().cluster().meta().annotation(Annotations.CREDENTIALS);
        // The note was lost, and the Secret may have changed with it, so the brokers are asked which they have.
        if (known.isEmpty() && StatusBuilder.hasBeenLetIn(draft.snapshot())) {
            census.current()
                    .filter(statuses -> pods.allReady() && !statuses.reports().isEmpty())
                    .ifPresent(statuses -> draft.note(
                            Annotations.CREDENTIALS,
                            statuses.lockedOut() ? CHANGING : fingerprint,
                            "the note of the brokers' credentials was lost"));
            return false;
        }
        if (known.isEmpty() || known.get().equals(fingerprint)) {
            draft.note(Annotations.CREDENTIALS, fingerprint, "the brokers start with these credentials");
            return false;
        }
        if (pods.wanted() == 0) {
            return true;
        }
        Optional<BrokerTask> task = pods.owned().stream()
                .filter(BrokerPod::ready)
                .findFirst()
                .map(via -> new BrokerTask.SetUser(via, user, fingerprint));
        task.ifPresent(draft.tasks::add);
        ClusterMemory memory = draft.snapshot().memory();
        if (task.filter(memory.brokers()::isDone).isPresent()) {
            draft.note(Annotations.CREDENTIALS, fingerprint, "the brokers have the new credentials");
        } else if (task.isPresent()) {
            draft.note(Annotations.CREDENTIALS, CHANGING, "the brokers are about to get new credentials");
        }
        String failure = task.flatMap(memory.brokers()::failure)
                .map(why -> ": " + why.cause())
                .orElse("");
        draft.waits.add(new StatusReason(
                "RotatingCredentials", "Passing the default user's new credentials to the brokers" + failure));
        return true;
    }

    /** With the cookie in it, the hash is no help in guessing the password to someone who may read only the cluster. */
    public static Optional<String> fingerprint(Draft draft, Credentials user) {
        return draft.inquiry()
                .child(draft.snapshot().names().cookie())
                .flatMap(secret -> SecretData.of(secret).get(BrokerSecrets.COOKIE_KEY))
                .map(cookie -> Json.digest(Json.trees(List.of(cookie, user.username(), user.password()))));
    }
}
