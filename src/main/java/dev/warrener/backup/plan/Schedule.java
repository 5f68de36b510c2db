package dev.warrener.backup.plan;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.warrener.api.Condition;
import dev.warrener.api.backup.ScheduleSpec;
import dev.warrener.api.backup.ScheduleStatus;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.runtime.Conditions;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A RabbitmqBackupSchedule, read. */
public record Schedule(KubeObject object, ScheduleSpec spec, ScheduleStatus status) {
    private static final CronParser CRON = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly",
            "0 * * * *",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@weekly",
            "0 0 * * 0",
            "@monthly",
            "0 0 1 * *",
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *");

    /** The schedule or its time zone cannot be read. The message says what to write instead. */
    static final class InvalidException extends Exception {
        private static final long serialVersionUID = 1L;

        InvalidException(String message) {
            super(message);
        }
    }

    /** Empty if the resource is being deleted, or cannot be read. */
    public static Optional<Schedule> of(KubeObject object) {
        return Resources.read(
                object, ScheduleSpec.class, ScheduleStatus.class, (spec, status) -> new Schedule(object, spec, status));
    }

    public Ref cluster() {
        return Kind.RABBITMQ_CLUSTER.ref(object.ref().namespace(), spec.cluster());
    }

    /** For how long the schedule has owed a proved backup. One that cannot be read owes one from that moment on. */
    public Duration overdue(Instant now) {
        Optional<String> invalidSince = Conditions.find(status.conditions(), "Stalled")
                .filter(stalled -> SchedulePlanner.INVALID.equals(stalled.reason()))
                .map(Condition::lastTransitionTime);
        return Stream.of(status.unprovedSince(), status.nextRunAt(), invalidSince.orElse(null))
                .flatMap(time -> Resources.time(time).stream())
                .filter(time -> time.isBefore(now) && !spec.suspend())
                .min(Instant::compareTo)
                .map(time -> Duration.between(time, now))
                .orElse(Duration.ZERO);
    }

    Instant firstRunAfter(Instant time) throws InvalidException {
        ZonedDateTime start = time.truncatedTo(ChronoUnit.SECONDS).atZone(zone());
        String text = String.join(" ", spec.schedule().strip().split("\\s+"));
        String fields = NICKNAMES.getOrDefault(text.toLowerCase(Locale.ROOT), text.replace('?', '*'));
        if (fields.contains("TZ=")) {
            throw new InvalidException("spec.schedule names a time zone. Put that into spec.timeZone");
        }
        try {
            ExecutionTime times = ExecutionTime.forCron(CRON.parse(fields));
            // A run at a time of day happens once, even on a day whose clocks skip or repeat that time.
            boolean isHourly = fields.matches("\\S+ \\*.*");
            Optional<ZonedDateTime> next = isHourly
                    ? times.nextExecution(start)
                    : times.nextExecution(start.withZoneSameLocal(ZoneOffset.UTC))
                            .map(run ->
                                    ZonedDateTime.ofLocal(run.toLocalDateTime(), start.getZone(), start.getOffset()));
            return next.map(ZonedDateTime::toInstant)
                    .orElseThrow(() -> new InvalidException("spec.schedule names a day that never comes. Correct it"));
        } catch (IllegalArgumentException | DateTimeException | IndexOutOfBoundsException e) {
            throw new InvalidException(
                    "spec.schedule is not the five fields of cron (minute, hour, day, month, weekday), such as \"0 3 * * *\"");
        }
    }

    /** What {@code status.nextRunAt} depends on. */
    String timing() {
        return spec.schedule().strip() + " " + spec.timeZone().strip();
    }

    private ZoneId zone() throws InvalidException {
        String name = spec.timeZone().strip();
        // Offsets are refused, since UTC+1 means one thing to Java and the opposite to POSIX.
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new InvalidException(
                        "spec.timeZone is not the name of a time zone, such as Europe/Berlin or UTC"));
    }
}
