package dev.warrener.broker;

import tools.jackson.databind.JsonNode;

/** What the management API answered, whether it was yes or no. */
public record Reply(int status, JsonNode body) {
    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** The body, or a {@link BrokerException} if the answer is no. */
    public JsonNode required(String action) {
        if (!isSuccess()) {
            throw new BrokerException("cannot %s: the broker answered %d %s"
                    .formatted(action, status, reason())
                    .strip());
        }
        return body;
    }

    /** The broker's own word on a refusal, or "". */
    public String reason() {
        return body.path("reason").asString("");
    }

    @Override
    public String toString() {
        return "Reply " + status;
    }
}
