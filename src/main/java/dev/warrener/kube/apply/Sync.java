package dev.warrener.kube.apply;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.Optional;

/** Whether an object needs a write. Decided from the cache and from memory alone. */
public sealed interface Sync {
    /** It is as we want it. */
    record Same() implements Sync {}

    /** The server changes this field whenever we write it, as a mutating webhook does; another write would not help. */
    record Altered(String field) implements Sync {}

    /** It needs a write. That is a repair if we want what we wanted before, and somebody else has changed it. */
    record Write(String reason, boolean repair) implements Sync {}

    /** It needs a repair, but has needed too many. */
    record Postponed(Instant until) implements Sync {}

    static Sync of(Desired desired, Optional<KubeObject> live, Optional<Applied> applied, Instant now) {
        Optional<Applied> sentBefore = applied.filter(last -> last.wanted().equals(desired.digest()));
        if (live.isEmpty()) {
            return applied.isEmpty() ? new Write("it does not exist", false) : repair("it was deleted", applied, now);
        }
        KubeObject object = live.get();
        Optional<String> departure = desired.departure(object);
        boolean stamped = desired.wasAppliedTo(object);
        if (stamped && departure.isEmpty()) {
            return new Same();
        }
        if (sentBefore.filter(last -> last.got().equals(object.digest())).isPresent()) {
            return departure.<Sync>map(Altered::new).orElse(new Same());
        }
        if (sentBefore.isEmpty() && !Desired.isStamped(object)) {
            return new Write("it is adopted", false);
        }
        // The stamp of a Secret does not cover its values, so only memory can tell whose change this is.
        boolean wantedBefore =
                sentBefore.isPresent() || (stamped && !object.ref().kind().equals(Kind.SECRET));
        if (!wantedBefore) {
            return new Write(
                    departure.map(field -> field + " has a new value").orElse("a field is no longer wanted"), false);
        }
        String writer =
                object.meta().lastWriter().map(manager -> " by " + manager).orElse("");
        return repair(departure.orElse(Desired.BOOKKEEPING) + " was changed" + writer, applied, now);
    }

    private static Sync repair(String reason, Optional<Applied> applied, Instant now) {
        Instant allowedAt = applied.map(Applied::nextRepairAt).orElse(now);
        return allowedAt.isAfter(now) ? new Postponed(allowedAt) : new Write(reason, true);
    }
}
