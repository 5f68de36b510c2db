package dev.warrener.api.backup;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Schema.Defaulted;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxLength;
import dev.warrener.api.Schema.Minimum;
import dev.warrener.api.Schema.Required;
import dev.warrener.api.Schema.Rule;

@Doc("One backup of a cluster. Deleting the resource deletes nothing in the repository.")
@Rule(rule = "self == oldSelf", message = "a backup cannot be changed, so create another")
public record BackupSpec(
        @Doc(BackupSpec.CLUSTER) @Required @MaxLength(253) String cluster,
        @Doc(BackupSpec.CONTENTS) @Defaulted BackupContents contents,
        @Doc(BackupSpec.REPOSITORY) @Required Repository repository,
        @Doc(BackupSpec.TIMEOUT) @Defaulted @Minimum(1) Integer timeoutSeconds,
        @Doc(BackupSpec.STOP_TIMEOUT) @Defaulted @Minimum(1) Integer stopTimeoutSeconds) {

    static final String CLUSTER = "The RabbitmqCluster to back up, in the same namespace.";
    static final String CONTENTS = "`Definitions` disturbs nothing. `Everything` adds the messages, the cookie and the"
            + " default user, and stops all brokers for a moment.";
    static final String REPOSITORY = "Where the backup goes. An empty repository is initialised.";
    static final String TIMEOUT = "How long after its creation an unfinished backup fails.";
    static final String STOP_TIMEOUT =
            "How long the brokers may be stopped. They then start by themselves, and the backup fails.";

    static final int SIX_HOURS = 21_600;
    static final int FIVE_MINUTES = 300;

    public BackupSpec {
        cluster = requireNonNullElse(cluster, "");
        contents = requireNonNullElse(contents, BackupContents.Definitions);
        repository = requireNonNullElse(repository, Repository.NONE);
        timeoutSeconds = requireNonNullElse(timeoutSeconds, SIX_HOURS);
        stopTimeoutSeconds = requireNonNullElse(stopTimeoutSeconds, FIVE_MINUTES);
    }
}
