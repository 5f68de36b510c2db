package dev.warrener.cli;

import dev.warrener.api.Condition;
import dev.warrener.cli.edit.Editor;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** How a resource stands, for a command that follows it. */
record Progress(Outcome outcome, String text) {
    private static final Set<String> HELD = Set.of(StatusReasons.ROLLOUT_PAUSED, StatusReasons.RESTART_HELD);

    enum Outcome {
        UNDER_WAY,
        DONE,
        /** Waiting would not end it. */
        STUCK
    }

    /** For any of our kinds, by the conditions that they have in common. */
    static Progress of(KubeObject resource) {
        JsonNode status = resource.status();
        if (status.path("observedGeneration").asLong(-1) < resource.meta().generation()) {
            return new Progress(Outcome.UNDER_WAY, resource + " waits for an operator to take up its spec");
        }
        Optional<Condition> ready = Conditions.in(status, "Ready");
        String reason = ready.map(Condition::reason).orElse("NotReady");
        String text = resource + ": " + reason
                + ready.map(Condition::message)
                        .map(message -> ": " + Redaction.message(message))
                        .orElse("");
        if (Conditions.has(status, "Stalled", Condition.Status.True) || reason.equals(StatusReasons.PAUSED)) {
            return new Progress(Outcome.STUCK, text);
        }
        Optional<Condition> held = Conditions.in(status, "RestartPending")
                .filter(pending -> HELD.contains(String.valueOf(pending.reason())));
        if (held.isPresent() || (status.has("volumeMove") && Editor.holdsRestarts(resource))) {
            return new Progress(
                    Outcome.STUCK,
                    resource + ": " + held.map(Condition::message).orElse("spec.rollout.paused holds its volume move"));
        }
        boolean isDone = Conditions.has(status, "Ready", Condition.Status.True)
                && !resource.meta().deleting()
                && status.path("operations").valueStream().allMatch(operation -> operation.has("endedAt"));
        return new Progress(isDone ? Outcome.DONE : Outcome.UNDER_WAY, text);
    }
}
