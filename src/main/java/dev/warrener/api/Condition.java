package dev.warrener.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Format;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.ShapedLike;
import org.jspecify.annotations.Nullable;

/** One aspect of a resource's state. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Condition(
        @Doc("The aspect that this condition reports on.") @Required
        String type,

        @Doc("`True`, `False` or `Unknown`.") @Required @ShapedLike(String.class)
        Status status,

        @Doc("The cause, as a fixed word for programs to match.") @Nullable
        String reason,

        @Doc("The cause, for people.") @Nullable String message,

        @Doc("When `status` last changed.") @Format("date-time") @Nullable
        String lastTransitionTime,

        @Doc("The `metadata.generation` that this condition describes.") @Nullable
        Long observedGeneration) {

    public Condition {
        reason = Absent.ifEmpty(reason);
        message = Absent.ifEmpty(message);
    }

    /** Spelled as Kubernetes spells them. */
    public enum Status {
        True,
        False,
        Unknown;

        public static Status of(boolean holds) {
            return holds ? True : False;
        }
    }
}
