package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;
import org.jspecify.annotations.Nullable;

/** An entry of {@code status.operations}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record OperationStatus(
        @Doc("What it is, such as `RollingRestart` or `ScaleDown`.") @Required
        String type,

        @Doc("What the status said of it when it began.") @Required
        String message,

        @Doc("When it began.") @Required String startedAt,

        @Doc("When the cluster had nothing left to wait for. Absent while it is under way.") @Nullable
        String endedAt) {

    public OperationStatus {
        type = requireNonNullElse(type, "");
        message = requireNonNullElse(message, "");
        startedAt = requireNonNullElse(startedAt, "");
    }
}
