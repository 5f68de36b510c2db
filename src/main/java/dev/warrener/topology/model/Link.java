package dev.warrener.topology.model;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The state of a shovel, or of the links to a federation upstream, as the condition {@code LinkRunning} gives it. */
public record Link(State state, String message) {
    public static final String CONDITION = "LinkRunning";

    public enum State {
        RUNNING("Running", Condition.Status.True),
        STARTING("LinkStarting", Condition.Status.False),
        DOWN("LinkDown", Condition.Status.False),
        /** No policy uses the upstream, which is no fault. */
        NO_LINK("NoLink", Condition.Status.False),
        PLUGIN_OFF("ManagementPluginOff", Condition.Status.Unknown),
        NOT_REPORTED("NotReported", Condition.Status.Unknown);

        private final String reason;
        private final Condition.Status status;

        State(String reason, Condition.Status status) {
            this.reason = reason;
            this.status = status;
        }

        public String reason() {
            return reason;
        }

        Condition.Status status() {
            return status;
        }

        boolean keepsFromReady() {
            return this == STARTING || this == DOWN;
        }
    }

    /** The link as the status has it. */
    public static Optional<Link> in(JsonNode status) {
        JsonNode condition = Statuses.condition(status, CONDITION);
        return Stream.of(State.values())
                .filter(state -> state.reason.equals(Json.text(condition, "/reason")))
                .findFirst()
                .map(state -> new Link(state, Json.text(condition, "/message")));
    }

    /** The broker keeps trying by itself, and does not say whether that can work, so a link is never {@code Stalled}. */
    public ReadyState readyState() {
        return state.keepsFromReady() ? ReadyState.waiting(state.reason, message) : ReadyState.ready("");
    }
}
