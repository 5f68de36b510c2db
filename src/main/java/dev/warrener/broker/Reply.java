package dev.warrener.broker;

import dev.warrener.limit.Excerpt;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A response of the management API, successful or not. */
public record Reply(int status, JsonNode body) {
    /** How much of a reason is passed on. */
    public static final int LONGEST_REASON = 500;

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    /** Only the broker's own 404 says that something does not exist. One from a proxy says nothing. */
    public boolean isNotFound() {
        return status == 404
                && !isAccessRefused()
                && Set.of("Object Not Found", "not_found")
                        .contains(body.path("error").asString(""));
    }

    /** From 4.2.9 and 4.3.3, a user who may not enter a vhost gets a 404, in other words than for what is absent. */
    public boolean isAccessRefused() {
        boolean vhostIsHidden =
                status == 404 && body.path("error").asString("").equals("not_found") && reason().equals("Not Found");
        return status == 401 || vhostIsHidden;
    }

    /** Whether the broker objects to what was sent, so that sending it again will not help. */
    public boolean isRejection() {
        return Set.of(400, 405, 406, 409, 412, 413, 414, 422).contains(status);
    }

    /** The body, or a {@link BrokerException} if the call was not successful. */
    public JsonNode required(String action) {
        if (!isSuccess()) {
            throw new BrokerException("cannot %s: the broker answered %d %s"
                    .formatted(action, status, Excerpt.of(reason(), LONGEST_REASON))
                    .strip());
        }
        return body;
    }

    /** The broker's reason for a refusal, or "". Where that is an Erlang term, its first atom. */
    public String reason() {
        JsonNode reason = body.path("reason");
        return (reason.isArray() ? reason.path(0) : reason).asString("");
    }

    @Override
    public String toString() {
        return "Reply " + status;
    }
}
