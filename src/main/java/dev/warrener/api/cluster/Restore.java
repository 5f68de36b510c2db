package dev.warrener.api.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxLength;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.backup.Repository;
import org.jspecify.annotations.Nullable;

/** {@code spec.restore}. */
public record Restore(
        @Doc("The repository that holds the backup. It is only read.") @Required
        Repository repository,

        @Doc("`latest`, or the `status.id` of a RabbitmqBackup.") @Defaulted @MaxLength(100)
        String backup,

        @Doc("When absent, all that the backup holds is restored. `Definitions` leaves its messages out, which lets it"
                + " go into any cluster. With `Everything`, `latest` is the latest backup that has messages.")
        @Nullable
        BackupContents contents) {

    public static final String LATEST = "latest";

    public Restore {
        repository = requireNonNullElse(repository, Repository.NONE);
        backup = backup == null || backup.isBlank() ? LATEST : backup.strip();
    }
}
