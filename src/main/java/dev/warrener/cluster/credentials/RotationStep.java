package dev.warrener.cluster.credentials;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.kube.SecretData;
import java.util.List;
import java.util.Optional;

/** Passes a change of the default user's Secret on to the brokers, however long ago the Secret was edited. */
public final class RotationStep {
    public static final String OPERATION = "CredentialRotation";

    /** Stands in for the hash while the brokers may have either, so that going back to the old ones is a change too. */
    public static final String CHANGING = "changing";

    /** The value is whether the brokers have yet to get the credentials that are in the Secret. */
    public static StepResult.With<Boolean> plan(RunningCluster cluster, Optional<Credentials> credentials) {
        Snapshot snapshot = cluster.snapshot();
        Optional<String> hash = credentials.flatMap(user -> fingerprint(snapshot, user));
        if (credentials.isEmpty() || hash.isEmpty()) {
            return StepResult.NONE.with(false);
        }
        Optional<String> stored = snapshot.annotation(Annotations.CREDENTIALS);
        // The annotation was lost, and the Secret may have changed with it, so the brokers are asked which they have.
        if (stored.isEmpty() && snapshot.stored().hasLoggedIn()) {
            Optional<NodeStatuses> answers =
                    cluster.statuses().filter(found -> !found.reports().isEmpty());
            Optional<String> known = answers.map(found -> found.lockedOut() ? CHANGING : hash.get());
            StepResult restored =
                    StepResult.from(known, text -> store(text, "the hash of the brokers' credentials was lost"));
            return restored.onlyIf(cluster.pods().allReady()).with(false);
        }
        if (stored.isEmpty() || stored.equals(hash)) {
            return store(hash.get(), "the brokers start with these credentials").with(false);
        }
        return rotate(cluster, credentials.get(), hash.get())
                .onlyIf(cluster.pods().wanted() > 0)
                .with(true);
    }

    /** With the cookie in it, the hash is no help in guessing the password to someone who may read only the cluster. */
    public static Optional<String> fingerprint(Snapshot snapshot, Credentials user) {
        return snapshot.child(snapshot.names().cookie())
                .flatMap(secret -> SecretData.of(secret).get(BrokerSecrets.COOKIE_KEY))
                .map(cookie -> Json.digest(Json.trees(List.of(cookie, user.username(), user.password()))));
    }

    private static StepResult rotate(RunningCluster cluster, Credentials user, String hash) {
        Optional<SetUser> task =
                cluster.pods().ownedAndReady().stream().findFirst().map(via -> new SetUser(via, user, hash));
        String failure = task.map(set -> set.failureSuffix(cluster.snapshot())).orElse("");
        StepResult waiting = StepResult.waitFor(
                StatusReasons.ROTATING_CREDENTIALS,
                "Passing the default user's new credentials to the brokers" + failure);
        if (task.isEmpty()) {
            return waiting;
        }
        boolean isDone = task.get().isDone(cluster.snapshot());
        // The task may be quicker than the status, which must have the operation before all signs of it go.
        StepResult stored = isDone && cluster.snapshot().isUnderWay(OPERATION)
                ? store(hash, "the brokers have the new credentials")
                : store(CHANGING, "the brokers are about to get new credentials");
        return StepResult.run(task.get())
                .and(stored, waiting, StepResult.recheckSoon(cluster.snapshot()).onlyIf(isDone));
    }

    private static StepResult store(String hash, String reason) {
        return StepResult.annotate(Annotations.CREDENTIALS, hash, reason);
    }
}
