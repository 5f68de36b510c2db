package dev.warrener.api.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.api.Condition;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Doc("What the schedule has done, and will do next.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ScheduleStatus(
        @Doc("`Ready` is false if the schedule cannot be read or its last backup has failed. `Stalled` is then true.")
        List<Condition> conditions,

        @Doc("The `metadata.generation` that this status describes.") @Nullable
        Long observedGeneration,

        @Doc("When the next backup is due. A time in the past means that an earlier backup has not ended.")
        @Format("date-time")
        @Nullable
        String nextRunAt,

        @Doc("The schedule and the time zone that `nextRunAt` was worked out from.") @Nullable
        String observedSchedule,

        @Doc("The name of the latest RabbitmqBackup.") @Nullable
        String lastBackup,

        @Doc("When a backup was last proved.") @Format("date-time") @Nullable
        String lastSuccessAt,

        @Doc("The time of the earliest run after which no backup has been proved.") @Format("date-time") @Nullable
        String unprovedSince) {

    public static final ScheduleStatus EMPTY = new ScheduleStatus(List.of(), null, null, null, null, null, null);

    public ScheduleStatus {
        conditions = Absent.asEmpty(conditions);
    }
}
