package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Condition;
import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.ConditionType;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.RefusalReasons;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes the messages for an image that is held, and reads back from the stored status whether it is held already. The
 * status is the only record of when an edit was first seen, and it outlasts the operator's process.
 *
 * <p>The two sentences below are a stored format and must never change, because upstream's CRD keeps nothing else.
 */
record HeldImage(String image, Snapshot snapshot) {
    /** A change from or to waiting or being stalled shows in one of these. */
    private static final List<ConditionType> CONDITIONS =
            List.of(ConditionType.Ready, ConditionType.Reconciling, ConditionType.Stalled);

    Refusal blocked(String why) {
        return new Refusal("spec", RefusalReasons.UPGRADE, why + howToForce());
    }

    Refusal checking() {
        return new Refusal("spec", RefusalReasons.CHECKING_UPGRADE, waiting());
    }

    /** Since when the status has called the image held, as near as its conditions tell; now, if it does not yet. */
    Instant since() {
        if (!says(waiting()) && !isBlocked()) {
            return snapshot.now();
        }
        Stream<String> times = conditions().map(Condition::lastTransitionTime).filter(Objects::nonNull);
        return times.map(Instant::parse).max(Instant::compareTo).orElse(snapshot.now());
    }

    boolean isBlocked() {
        return says(howToForce());
    }

    /** The refusal as it is stored. It is always empty under upstream's CRD, which keeps no refusals. */
    Optional<Refusal> storedRefusal() {
        return snapshot.status().refusals().stream()
                .filter(refusal -> refusal.reason().equals(RefusalReasons.UPGRADE)
                        && refusal.message().endsWith(howToForce()))
                .map(refusal -> new Refusal("spec", RefusalReasons.UPGRADE, refusal.message()))
                .findFirst();
    }

    private String howToForce() {
        return ". To go ahead regardless, set the annotation " + Annotations.FORCE_IMAGE + " to " + image;
    }

    private String waiting() {
        return "The upgrade to " + image + " waits until the brokers have said which features they use";
    }

    private boolean says(String text) {
        return conditions()
                .anyMatch(
                        condition -> requireNonNullElse(condition.message(), "").contains(text));
    }

    private Stream<Condition> conditions() {
        return snapshot.status().conditions().stream()
                .filter(condition -> CONDITIONS.stream().anyMatch(type -> type.is(condition)));
    }
}
