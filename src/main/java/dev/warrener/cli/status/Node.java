package dev.warrener.cli.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node, as its pod and the management API show it. A figure that the brokers did not give is null.
 *
 * @param members of quorum queues and streams
 * @param leaders how many of those members lead
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Node(
        String pod,
        String state,
        @Nullable String version,
        @Nullable List<String> alarms,
        @Nullable Long diskFreeBytes,
        @Nullable Integer members,
        @Nullable Integer leaders,
        @Nullable Integer classicQueues) {}
