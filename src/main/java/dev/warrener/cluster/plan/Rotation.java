package dev.warrener.cluster.plan;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Memory;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.kube.Json;
import dev.warrener.kube.SecretData;
import java.util.List;
import java.util.Optional;

/**
 * Passes a change of the default user's Secret on to the brokers. It goes through exec and needs no old password, so it
 * works however long ago the Secret was edited.
 */
final class Rotation {
    /** Stands in for the hash while the brokers may have either, so that going back to the old ones is a change too. */
    private static final String CHANGING = "changing";

    private Rotation() {}

    /** Returns whether the brokers have yet to get the credentials that are in the Secret. */
    static boolean plan(Draft draft, Pods pods, Census census, Optional<Credentials> credentials) {
        Optional<String> hash = credentials.flatMap(user -> fingerprint(draft, user));
        if (credentials.isEmpty() || hash.isEmpty()) {
            return false;
        }
        Credentials user = credentials.get();
        String fingerprint = hash.get();
        Optional<String> known = draft.snapshot().cluster().meta().annotation(Marks.CREDENTIALS);
        // The note was lost, and the Secret may have changed with it, so the brokers are asked which they have.
        if (known.isEmpty() && Report.hasBeenLetIn(draft.snapshot())) {
            census.current()
                    .filter(survey -> pods.allReady() && !survey.reports().isEmpty())
                    .ifPresent(survey -> draft.note(
                            Marks.CREDENTIALS,
                            survey.lockedOut() ? CHANGING : fingerprint,
                            "the note of the brokers' credentials was lost"));
            return false;
        }
        if (known.isEmpty() || known.get().equals(fingerprint)) {
            draft.note(Marks.CREDENTIALS, fingerprint, "the brokers start with these credentials");
            return false;
        }
        if (pods.wanted() == 0) {
            return true;
        }
        Optional<Errand> errand = pods.owned().stream()
                .filter(BrokerPod::ready)
                .findFirst()
                .map(via -> new Errand.SetUser(via, user, fingerprint));
        errand.ifPresent(draft.errands::add);
        Memory memory = draft.snapshot().memory();
        if (errand.filter(memory.brokers()::isDone).isPresent()) {
            draft.note(Marks.CREDENTIALS, fingerprint, "the brokers have the new credentials");
        } else if (errand.isPresent()) {
            draft.note(Marks.CREDENTIALS, CHANGING, "the brokers are about to get new credentials");
        }
        String failure = errand.flatMap(memory.brokers()::failure)
                .map(why -> ": " + why.cause())
                .orElse("");
        draft.waits.add(new Finding(
                "RotatingCredentials", "Passing the default user's new credentials to the brokers" + failure));
        return true;
    }

    /** With the cookie in it, the hash is no help in guessing the password to someone who may read only the cluster. */
    static Optional<String> fingerprint(Draft draft, Credentials user) {
        return draft.inquiry()
                .child(draft.snapshot().names().cookie())
                .flatMap(secret -> SecretData.of(secret).get(BrokerSecrets.COOKIE_KEY))
                .map(cookie -> Json.digest(Json.trees(List.of(cookie, user.username(), user.password()))));
    }
}
