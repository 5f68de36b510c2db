package dev.warrener.topology.apply;

import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import java.util.Optional;

/** What to do about one declaration, given what the broker has. */
sealed interface Decision {
    /** The object is as the resource declares it. */
    record InSync() implements Decision {}

    /** A self-deleting shovel has run and is gone. */
    record Completed() implements Decision {}

    /**
     * Nothing can be sent.
     *
     * @param shares whether the resource counts as one of the object's holders all the same
     */
    record Blocked(ReadyState state, boolean shares) implements Decision {}

    record Write(Drift drift, boolean exists) implements Decision {}

    /** The primary owner is another resource with an older claim on the object. Only the oldest claim may write. */
    static Decision of(Resource resource, Declaration declaration, Observed observed, Optional<Resource> primaryOwner) {
        ObjectKey object = declaration.key();
        boolean exists = observed.row(object).isPresent();
        Optional<ManagedObjects.Run> run = resource.currentRun();
        if (!exists && run.isPresent()) {
            String message =
                    "the shovel was sent with no answer and is not there now, so it may have run; edit the spec to run it again";
            return run.get().confirmed()
                    ? new Completed()
                    : new Blocked(ReadyState.refused("OutcomeUnknown", message), false);
        }
        for (ObjectKey needed : declaration.key().needs()) {
            if (observed.row(needed).isEmpty()) {
                return waitingFor(needed.toString());
            }
        }
        Drift drift = declaration.drift().apply(observed);
        if (drift.calls().isEmpty()) {
            return new InSync();
        }
        if (primaryOwner.isEmpty()) {
            return new Write(drift, exists);
        }
        Resource owner = primaryOwner.get();
        if (!exists) {
            return waitingFor("%s, which is older, to declare %s".formatted(owner, object));
        }
        String message = "%s is older and declares %s otherwise: %s".formatted(owner, object, drift.summary());
        // Sharing would let this resource, if it is the last, delete an object that the primary owner protects.
        return new Blocked(ReadyState.refused("Conflict", message), !owner.protects());
    }

    private static Decision waitingFor(String what) {
        return new Blocked(ReadyState.waiting("DependencyMissing", "waiting for " + what), false);
    }
}
