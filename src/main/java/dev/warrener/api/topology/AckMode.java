package dev.warrener.api.topology;

import com.fasterxml.jackson.annotation.JsonProperty;

/** When a link acknowledges a message at its source. */
public enum AckMode {
    @JsonProperty("on-confirm")
    ON_CONFIRM,
    @JsonProperty("on-publish")
    ON_PUBLISH,
    @JsonProperty("no-ack")
    NO_ACK
}
