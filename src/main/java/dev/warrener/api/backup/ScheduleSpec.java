package dev.warrener.api.backup;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxLength;
import dev.warrener.api.Schema.Minimum;
import dev.warrener.api.Schema.Required;

@Doc("Backups of a cluster at set times. Deleting the resource deletes nothing in the repository.")
public record ScheduleSpec(
        @Doc("When to back up, as the five fields of cron, such as `0 3 * * *`, or as `@hourly`, `@daily`, `@weekly`"
                + " or `@monthly`.")
        @Required
        @MaxLength(200)
        String schedule,

        @Doc("The time zone of the schedule, such as `Europe/Berlin`.") @Defaulted @MaxLength(100)
        String timeZone,

        @Doc("Start no backups. Runs that fall into this time are not made up for.") @Absent.AsZero
        boolean suspend,

        @Doc("How many proved backups stay in the repository. Older ones are removed after a new one is proved.")
        @Defaulted
        @Minimum(1)
        Integer keep,

        @Doc(BackupSpec.CLUSTER) @Required @MaxLength(253) String cluster,
        @Doc(BackupSpec.CONTENTS) @Defaulted BackupContents contents,
        @Doc(BackupSpec.REPOSITORY) @Required Repository repository,
        @Doc(BackupSpec.TIMEOUT) @Defaulted @Minimum(1) Integer timeoutSeconds,
        @Doc(BackupSpec.STOP_TIMEOUT) @Defaulted @Minimum(1) Integer stopTimeoutSeconds) {

    public ScheduleSpec {
        schedule = requireNonNullElse(schedule, "");
        timeZone = requireNonNullElse(Absent.ifEmpty(timeZone), "UTC");
        keep = requireNonNullElse(keep, 7);
        cluster = requireNonNullElse(cluster, "");
        contents = requireNonNullElse(contents, BackupContents.Definitions);
        repository = requireNonNullElse(repository, Repository.NONE);
        timeoutSeconds = requireNonNullElse(timeoutSeconds, BackupSpec.SIX_HOURS);
        stopTimeoutSeconds = requireNonNullElse(stopTimeoutSeconds, BackupSpec.FIVE_MINUTES);
    }

    /** The spec of each of its backups. */
    public BackupSpec backup() {
        return new BackupSpec(cluster, contents, repository, timeoutSeconds, stopTimeoutSeconds);
    }
}
