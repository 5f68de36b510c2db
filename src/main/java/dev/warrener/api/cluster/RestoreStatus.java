package dev.warrener.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.backup.BackupContents;
import org.jspecify.annotations.Nullable;

/** {@code status.restore}. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RestoreStatus(
        @Doc("`Fetching` comes before any broker starts. During `Importing` the brokers run with no client Service.")
        @Required
        Phase phase,

        @Doc("The ID of the backup, once it is chosen.") @Nullable
        String backup,

        @Doc("What is restored of that backup.") @Nullable BackupContents contents) {

    /** Spelled as the status has them. */
    public enum Phase {
        Fetching,
        Importing,
        Done
    }
}
