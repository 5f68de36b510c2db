package dev.warrener.cluster.step;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Ownership;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Applied;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.Sync;
import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Compares one child with what is wanted, and gives the write that it needs. */
public final class ChildSync {
    private static final int MOST_SETTINGS_NAMED = 10;
    private static final Duration RECHECK_FOREIGN_OBJECT = Duration.ofMinutes(1);

    public static StepResult of(Snapshot snapshot, Desired desired) {
        return whyUnavailable(snapshot, desired.ref()).orElseGet(() -> compare(snapshot, desired));
    }

    /** Deletes a child that is no longer wanted, if the cluster controls it. */
    public static StepResult remove(Snapshot snapshot, Ref ref, String reason) {
        Optional<KubeObject> ours = snapshot.cached(ref)
                .filter(child -> child.meta().isControlledBy(snapshot.cluster())
                        && !child.meta().deleting());
        return StepResult.from(ours, child -> StepResult.delete(child, reason));
    }

    /** Empty if the name is free, or if the object under it may be written. */
    public static Optional<StepResult> whyUnavailable(Snapshot snapshot, Ref ref) {
        return snapshot.find(ref)
                .flatMap(found -> objection(found, Ownership.of(found, snapshot.cluster())))
                // The object may lack our label, and then no event says when it goes.
                .map(objection -> objection.and(StepResult.recheckIn(snapshot, RECHECK_FOREIGN_OBJECT)));
    }

    private static Optional<StepResult> objection(KubeObject found, Ownership ownership) {
        String label = found.ref().label();
        if (ownership == Ownership.FOREIGN) {
            Optional<String> owner = found.meta().controller().map(other -> other.kind() + " " + other.name());
            String message = label + " belongs to " + owner.orElse("someone else")
                    + ", and is left alone. Delete it, or give this cluster another name";
            return Optional.of(StepResult.refuse(new Refusal("metadata.name", RefusalReasons.NAME_TAKEN, message)));
        }
        StepResult wait = StepResult.waitFor("AwaitingDeletion", "The previous " + label + " is still being deleted");
        return ownership == Ownership.LEFT_OVER || found.meta().deleting() ? Optional.of(wait) : Optional.empty();
    }

    private static StepResult compare(Snapshot snapshot, Desired desired) {
        Optional<Applied> lastWrite = snapshot.memory().previous().lastWrite(desired.ref());
        Optional<Applied> fight = lastWrite.filter(last -> last.isContested(snapshot.now()));
        Sync sync = snapshot.compare(desired);
        boolean isInPlace = sync instanceof Sync.Same || sync instanceof Sync.Altered;
        return StepResult.of(new Effect.Compared(desired, isInPlace, fight.isPresent()))
                .and(StepResult.from(fight, last -> warnOfFight(desired.ref(), last)), act(snapshot, desired, sync));
    }

    private static StepResult act(Snapshot snapshot, Desired desired, Sync sync) {
        Ref ref = desired.ref();
        if (sync instanceof Sync.Write write) {
            Optional<KubeObject> live = snapshot.child(ref);
            Proposal proposal = live.isEmpty() && ref.kind().equals(Kind.SECRET)
                    ? new Proposal.Create(ref, desired.body())
                    : new Proposal.Apply(desired, live);
            return StepResult.propose(
                    snapshot, new Action.Propose(proposal, reasonOf(snapshot, desired, write), write.repair()));
        }
        if (sync instanceof Sync.Altered altered) {
            String message = "%s: %s is changed on its way in, probably by a mutating webhook, and is left that way";
            return StepResult.warn("FieldAltered", message.formatted(ref.label(), altered.field()));
        }
        return sync instanceof Sync.Postponed postponed ? StepResult.recheckAt(postponed.until()) : StepResult.NONE;
    }

    /** Of a change to the configuration, a person wants to know the settings, and not the file. */
    private static String reasonOf(Snapshot snapshot, Desired desired, Sync.Write write) {
        List<String> settings = snapshot.child(desired.ref())
                .filter(live ->
                        live.ref().equals(snapshot.names().serverConf()) && !write.repair() && Desired.isStamped(live))
                .map(live -> ConfigMaps.changesBetween(
                        Json.strings(live.tree().path("data")),
                        Json.strings(desired.body().path("data"))))
                .orElse(List.of());
        return settings.isEmpty() ? write.reason() : Excerpt.ofNames(settings, MOST_SETTINGS_NAMED) + " changed";
    }

    private static StepResult warnOfFight(Ref ref, Applied last) {
        String message =
                "%s: %s again and again, so repairs are slowed down. Stop that writer, or put its value in the spec"
                        .formatted(ref.label(), last.contested());
        return StepResult.warn("FieldContested", message).and(StepResult.recheckAt(last.repairsExpireAt()));
    }
}
