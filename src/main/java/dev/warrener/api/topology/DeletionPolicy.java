package dev.warrener.api.topology;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What becomes of a broker object when its resource is deleted. */
public enum DeletionPolicy {
    @JsonProperty("delete")
    DELETE,
    @JsonProperty("retain")
    RETAIN
}
