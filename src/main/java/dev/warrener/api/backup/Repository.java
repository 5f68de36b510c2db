package dev.warrener.api.backup;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxLength;
import dev.warrener.api.Schema.Rule;
import org.jspecify.annotations.Nullable;

/** A restic repository. */
@Rule(
        rule = "(has(self.secretName) && self.secretName != '') || (has(self.claimName) && self.claimName != '')",
        message = "give secretName, claimName or both")
public record Repository(
        @Doc("A Secret with restic's own variables: `RESTIC_REPOSITORY`, `RESTIC_PASSWORD` and the store's keys. Its"
                + " keys are also files in `/secret`, for a variable that takes a path.")
        @MaxLength(253)
        @Nullable
        String secretName,

        @Doc("A PersistentVolumeClaim that holds the repository, in place of `RESTIC_REPOSITORY`. With no"
                + " `secretName`, the repository has no password.")
        @MaxLength(253)
        @Nullable
        String claimName) {

    public static final Repository NONE = new Repository(null, null);

    public Repository {
        secretName = Absent.ifEmpty(secretName);
        claimName = Absent.ifEmpty(claimName);
    }
}
