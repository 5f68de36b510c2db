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
public sealed interface Decision {
    String COMPLETED = "the shovel has done its work and deleted itself; edit the spec to run it again";

    /** The broker is as the resource wants it. */
    record Agrees(String message) implements Decision {}

    /**
     * Nothing can be sent.
     *
     * @param shares whether the resource counts as one of the object's holders all the same
     */
    record Blocked(ReadyState state, boolean shares) implements Decision {}

    record Write(Drift drift, boolean exists) implements Decision {}

    /**
     * Decides from its arguments alone.
     *
     * @param primaryOwner the resource with an older claim on the same object; only the oldest writes
     */
    static Decision of(Resource resource, Declaration declaration, Observed observed, Optional<Resource> primaryOwner) {
        ObjectKey object = declaration.key();
        boolean exists = observed.row(object).isPresent();
        Optional<ManagedObjects.Run> run = resource.currentRun();
        if (!exists && run.isPresent()) {
            return run.get().confirmed()
                    ? new Agrees(COMPLETED)
                    : new Blocked(
                            ReadyState.refused(
                                    "OutcomeUnknown",
                                    "the shovel was sent with no answer and is not there now, so it may have run; edit the spec to run it again"),
                            false);
        }
        for (ObjectKey needed : declaration.needs()) {
            if (observed.row(needed).isEmpty()) {
                return new Blocked(ReadyState.waiting("DependencyMissing", "waiting for " + needed), false);
            }
        }
        Drift drift = declaration.drift().apply(observed);
        if (drift.calls().isEmpty()) {
            return new Agrees("");
        }
        if (primaryOwner.isEmpty()) {
            return new Write(drift, exists);
        }
        if (!exists) {
            return new Blocked(
                    ReadyState.waiting(
                            "DependencyMissing",
                            "waiting for %s, which is older, to declare %s".formatted(primaryOwner.get(), object)),
                    false);
        }
        String message = "%s is older and declares %s otherwise: %s"
                .formatted(primaryOwner.get(), object, String.join("; ", drift.differences()));
        // Sharing would let this resource, if it is the last, delete what the elder meant to keep.
        return new Blocked(
                ReadyState.refused("Conflict", message), !primaryOwner.get().protects());
    }
}
