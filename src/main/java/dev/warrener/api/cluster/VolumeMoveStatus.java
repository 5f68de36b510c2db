package dev.warrener.api.cluster;

import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import java.util.List;

/** {@code status.volumeMove}. */
public record VolumeMoveStatus(
        @Doc("The pods whose volumes have yet to be moved, or whose move has not ended.")
        List<String> remaining) {

    public VolumeMoveStatus {
        remaining = Absent.asEmpty(remaining);
    }
}
