package dev.warrener.backup.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.ScheduleStatus;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import dev.warrener.testing.Manifests;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class SchedulePlannerTest {
    private static final String NIGHTLY = "schedule: '0 3 * * *'";

    private ScheduleStatus status = ScheduleStatus.EMPTY;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 * * *       | UTC           | 2027-03-27T12:00:00Z | 2027-03-28T03:00:00Z
            ' 0  3 * * ? '  | europe/berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z
            @Daily          | Asia/Tokyo    | 2027-03-27T12:00:00Z | 2027-03-27T15:00:00Z
            */20 * * * *    | UTC           | 2027-03-27T12:00:00Z | 2027-03-27T12:20:00Z
            0 0 * * mon-fri | UTC           | 2027-03-27T12:00:00Z | 2027-03-29T00:00:00Z
            0 0 * * 7       | UTC           | 2027-03-27T12:00:00Z | 2027-03-28T00:00:00Z
            0 0 1 * 1       | UTC           | 2027-03-27T12:00:00Z | 2027-03-29T00:00:00Z
            30 2 * * *      | Europe/Berlin | 2027-10-31T00:30:01Z | 2027-11-01T01:30:00Z
            30 2 * * *      | Europe/Berlin | 2027-10-30T12:00:00Z | 2027-10-31T00:30:00Z
            30 * * * *      | Europe/Berlin | 2027-10-31T00:30:01Z | 2027-10-31T01:30:00Z
            30 2 * * *      | Europe/Berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:30:00Z
            """)
    void theNextRunIsAsCronHasIt(String cron, String zone, String now, String next) {
        assertThat(plan("schedule: '%s', timeZone: %s".formatted(cron, zone), now)
                        .status()
                        .nextRunAt())
                .isEqualTo(next);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                        | UTC    | five fields
            0 0 3 * * *               | UTC    | five fields
            61 * * * *                | UTC    | five fields
            */0 * * * *               | UTC    | five fields
            @reboot                   | UTC    | five fields
            0 0 31 2 *                | UTC    | never comes
            CRON_TZ=Asia/Tokyo @daily | UTC    | spec.timeZone
            @daily                    | UTC+1  | spec.timeZone
            @daily                    | Berlin | spec.timeZone
            """)
    void aScheduleThatCannotBeReadStallsAndIsOverdue(String cron, String zone, String message) {
        String spec = "schedule: '%s', timeZone: %s".formatted(cron, zone);
        Condition stalled = Conditions.find(
                        plan(spec, "2027-01-01T00:00:00Z").status().conditions(), "Stalled")
                .orElseThrow();

        assertThat(stalled.status()).isEqualTo(Condition.Status.True);
        assertThat(stalled.message()).contains(message);
        assertThat(schedule(spec).overdue(Instant.parse("2027-01-01T02:00:00Z")))
                .hasHours(2);
    }

    @Test
    void manyMissedRunsHappenOnce() {
        assertThat(plan(NIGHTLY, "2027-01-01T12:00:00Z").create()).isEmpty();

        assertThat(plan(NIGHTLY, "2027-01-09T12:00:00Z")
                        .create()
                        .orElseThrow()
                        .at("/metadata/name")
                        .asString())
                .isEqualTo("nightly-20270102-0300");
        assertThat(plan(NIGHTLY, "2027-01-09T12:00:01Z").create()).isEmpty();
        assertThat(status.nextRunAt()).isEqualTo("2027-01-10T03:00:00Z");
    }

    @Test
    void aRunWhoseStatusWasNotStoredIsNotMadeAgain() {
        plan(NIGHTLY, "2027-01-01T12:00:00Z");

        assertThat(plan(NIGHTLY, "2027-01-02T03:00:05Z", backup(2, "phase: Exporting"))
                        .create())
                .isEmpty();
        assertThat(status.nextRunAt()).isEqualTo("2027-01-03T03:00:00Z");
    }

    @Test
    void aRunWaitsForTheOneBefore() {
        plan(NIGHTLY, "2027-01-01T12:00:00Z");

        assertThat(plan(NIGHTLY, "2027-01-02T03:00:00Z", backup(1, "phase: Verifying"))
                        .create())
                .isEmpty();
        assertThat(plan(NIGHTLY, "2027-01-02T04:00:00Z", proved(1, "")).create())
                .isPresent();
    }

    @Test
    void neitherAnEditNorTheEndOfASuspensionStartsARun() {
        plan(NIGHTLY, "2027-01-01T12:00:00Z");
        assertThat(plan("schedule: '0 11 * * *'", "2027-01-02T12:00:00Z").create())
                .isEmpty();
        assertThat(plan("schedule: '0 11 * * *', suspend: true", "2027-01-05T12:00:00Z")
                        .create())
                .isEmpty();
        assertThat(plan("schedule: '0 11 * * *'", "2027-01-06T12:00:00Z").create())
                .isEmpty();
    }

    @Test
    void aScheduleIsOverdueFromItsFirstFailedRunUntilOneIsProved() {
        plan(NIGHTLY, "2027-01-01T12:00:00Z");
        plan(NIGHTLY, "2027-01-02T03:00:00Z");
        plan(NIGHTLY, "2027-01-03T03:00:00Z", failed(2));
        assertThat(schedule(NIGHTLY).overdue(Instant.parse("2027-01-03T03:00:00Z")))
                .hasDays(1);
        assertThat(Conditions.find(status.conditions(), "Ready").orElseThrow().reason())
                .isEqualTo("BackupFailed");

        plan(NIGHTLY, "2027-01-03T03:10:00Z", failed(2), proved(3, ""));
        assertThat(schedule(NIGHTLY).overdue(Instant.parse("2027-01-03T12:00:00Z")))
                .isZero();
    }

    @Test
    void onlyTheResourcesOfPrunedBackupsAndOfOldFailuresAreDeleted() {
        Backup[] backups = {
            proved(1, ""), proved(2, ""), proved(3, proved(2, "").id()), failed(4), failed(5), failed(6), failed(7)
        };

        assertThat(plan(NIGHTLY, "2027-01-08T00:00:00Z", backups).outdated())
                .extracting(KubeObject::name)
                .containsExactlyInAnyOrder("nightly-20270101-0300", "nightly-20270104-0300");
    }

    private SchedulePlanner.Plan plan(String spec, String now, Backup... backups) {
        SchedulePlanner.Plan plan = new SchedulePlanner(schedule(spec), List.of(backups), Instant.parse(now)).plan();
        status = plan.status();
        return plan;
    }

    private Schedule schedule(String spec) {
        ObjectNode json = Manifests.parseOne(
                "{metadata: {name: nightly, namespace: shop, uid: schedule}, spec: {cluster: mq, repository: {secretName: store}, %s}}"
                        .formatted(spec));
        return Schedule.of(KubeObject.of(Kind.BACKUP_SCHEDULE, json.set("status", Json.tree(status))))
                .orElseThrow();
    }

    private static Backup proved(int day, String oldestKept) {
        return backup(
                day,
                "phase: Ready, completedAt: '2027-01-0%dT03:05:00Z'%s"
                        .formatted(day, oldestKept.isEmpty() ? "" : ", oldestKept: " + oldestKept));
    }

    private static Backup failed(int day) {
        return backup(day, "phase: Failed, completedAt: '2027-01-0%dT03:05:00Z'".formatted(day));
    }

    private static Backup backup(int day, String status) {
        return Backup.of(KubeObject.of(Kind.BACKUP, Manifests.parseOne("""
                metadata: {name: nightly-2027010%1$d-0300, namespace: shop, uid: abcde, creationTimestamp: '2027-01-0%1$dT03:00:00Z'}
                spec: {cluster: mq, repository: {secretName: store}}
                status: {%2$s}
                """.formatted(day, status))))
                .orElseThrow();
    }
}
