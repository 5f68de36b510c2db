package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import java.time.Instant;
import java.util.Optional;

/** What the polls of one cluster's brokers have found, and since when. */
public final class PollHistory {
    private Optional<NodeStatuses> statuses = Optional.empty();
    private int degradedInARow;
    private Instant lastClean = Instant.EPOCH;
    private Instant unchangedSince = Instant.EPOCH;
    private boolean stale;
    private String importedDataId = "";

    public Optional<NodeStatuses> statuses() {
        return statuses;
    }

    /** The latest statuses, if the same pods were ready then. They are good enough to report, but not to act on. */
    public Optional<NodeStatuses> statusesOf(NodeStatuses.ReadySet ready) {
        return statuses.filter(last -> !stale && last.scope().ready().equals(ready));
    }

    void add(NodeStatuses result) {
        boolean samePods =
                statuses.filter(last -> last.scope().equals(result.scope())).isPresent();
        degradedInARow = result.isDegraded() ? 1 + (samePods ? degradedInARow : 0) : 0;
        if (!samePods || result.isClean()) {
            lastClean = result.at();
        }
        if (!samePods || !statuses.map(NodeStatuses::runningMembers).equals(Optional.of(result.runningMembers()))) {
            unchangedSince = result.at();
        }
        String idBefore = statuses.map(NodeStatuses::dataId).orElse("");
        if (samePods && !idBefore.isEmpty() && !idBefore.equals(result.dataId())) {
            importedDataId = result.dataId();
        }
        statuses = Optional.of(result);
        stale = false;
    }

    /** When a poll last found nothing wrong, or else when these pods were first polled. */
    public Instant lastClean() {
        return lastClean;
    }

    /** Since when the same brokers have been running, and have found the same peers running. */
    public Instant unchangedSince() {
        return unchangedSince;
    }

    /** Marks the latest statuses as no longer true, because a broker that had answered now hangs. */
    public void markStale() {
        stale = true;
    }

    public boolean isStale() {
        return stale;
    }

    /** Whether the data got that id while its nodes ran, as it does from imported definitions. */
    public boolean wasImported(String dataId) {
        return importedDataId.equals(dataId);
    }

    /** How many of the latest polls of the same pods were {@linkplain NodeStatuses#isDegraded degraded}. */
    public int degradedInARow() {
        return degradedInARow;
    }

    int entries() {
        int inReports = statuses.stream()
                .flatMap(last -> last.reports().values().stream())
                .mapToInt(NodeReport::entries)
                .sum();
        int deprecated = statuses.flatMap(NodeStatuses::deprecations)
                .map(known -> known.inUse().size())
                .orElse(0);
        int inLogs = statuses.flatMap(last -> last.logs().found())
                .map(Placement::entries)
                .orElse(0);
        return inReports + deprecated + inLogs;
    }

    void dropAnswers(String why) {
        statuses = statuses.map(last -> last.withoutAnswers(why));
    }
}
