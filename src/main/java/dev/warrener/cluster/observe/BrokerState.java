package dev.warrener.cluster.observe;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one cluster's brokers have said, and how its tasks have ended. */
public final class BrokerState {
    private static final int QUICK_REPEATS = 5;
    private static final Duration BETWEEN_REPEATS = Duration.ofSeconds(30);

    private final Map<String, Optional<TaskFailure>> taskResults = new HashMap<>();
    private final Map<Placement.Purpose, PlacementReading> readings = new EnumMap<>(Placement.Purpose.class);
    private Optional<NodeStatuses> statuses = Optional.empty();
    private int degradedInARow;
    private Instant lastClean = Instant.EPOCH;
    private Instant unchangedSince = Instant.EPOCH;
    private int failedChangesInARow;
    private boolean stale;
    private boolean membershipChanged;
    private String importedDataId = "";
    private Optional<BootFailure> bootFailure = Optional.empty();
    private Optional<MissingPlugins> missingPlugins = Optional.empty();
    private boolean assumesAllPlugins;
    private Optional<BackedUpCredentials> backedUp = Optional.empty();
    private Moved moved = new Moved(List.of(), 0, Instant.EPOCH);

    /** Why an attempt at a task failed. The cause is fit for a status. */
    public record TaskFailure(BrokerException.Fault fault, String cause) {}

    private record MissingPlugins(String taskId, List<String> names) {}

    /** The latest moves, and how many times in a row they have been made. */
    private record Moved(List<Placement.Move> moves, int times, Instant at) {}

    /** Why the broker of a pod does not boot; "" if its log does not say. */
    public record BootFailure(String podUid, String cause) {}

    /** What a restore's pod has fetched. A backup of definitions has neither, and one with Vault has no user. */
    public record BackedUpCredentials(String podUid, Optional<String> cookie, Optional<Credentials> user) {
        @Override
        public String toString() {
            return "BackedUpCredentials[hidden]";
        }
    }

    public Optional<NodeStatuses> statuses() {
        return statuses;
    }

    /** The latest statuses, if the same pods were ready then. They are good enough to report, but not to act on. */
    public Optional<NodeStatuses> statusesOf(NodeStatuses.ReadySet ready) {
        return statuses.filter(last -> !stale && last.scope().ready().equals(ready));
    }

    public void setStatuses(NodeStatuses result) {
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
        membershipChanged = false;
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

    /** How many names and descriptions are kept of the brokers' answers. */
    public int entries() {
        Stream<Placement> placements = Stream.concat(
                statuses.flatMap(last -> last.logs().found()).stream(),
                readings.values().stream().flatMap(reading -> reading.placement().stream()));
        Stream<NodeReport> reports = statuses.stream().flatMap(last -> last.reports().values().stream());
        int inReports = reports.mapToInt(NodeReport::entries).sum();
        int deprecated = statuses.flatMap(NodeStatuses::deprecations)
                .map(known -> known.inUse().size())
                .orElse(0);
        return inReports + deprecated + placements.mapToInt(Placement::entries).sum();
    }

    /** Forgets the answers, so that nothing is reported or done on them until the brokers are asked again. */
    public void dropAnswers(String why) {
        statuses = statuses.map(last -> last.withoutAnswers(why));
        readings.replaceAll((purpose, reading) ->
                new PlacementReading(reading.scope(), reading.at(), Optional.empty(), Optional.of(why)));
    }

    public boolean isStale() {
        return stale;
    }

    public boolean isMembershipChanged() {
        return membershipChanged;
    }

    /** Whether the data got that id while its nodes ran, as it does from imported definitions. */
    public boolean wasImported(String dataId) {
        return importedDataId.equals(dataId);
    }

    public Optional<String> bootFailure(BrokerPod pod) {
        Optional<BootFailure> ofThatPod = bootFailure.filter(known -> known.podUid.equals(pod.uid()));
        return ofThatPod.map(BootFailure::cause).filter(cause -> !cause.isEmpty());
    }

    /** Empty until the broker has answered. */
    public Optional<List<String>> missingPlugins(String taskId) {
        return assumesAllPlugins
                ? Optional.of(List.of())
                : missingPlugins.filter(known -> known.taskId().equals(taskId)).map(MissingPlugins::names);
    }

    public void foundMissing(String taskId, List<String> plugins) {
        missingPlugins = Optional.of(new MissingPlugins(taskId, plugins));
    }

    /** A forecast calls this, since it has no broker to ask. */
    public void assumeAllPlugins() {
        assumesAllPlugins = true;
    }

    public Optional<BackedUpCredentials> backedUpCredentials(KubeObject pod) {
        return backedUp.filter(known -> known.podUid().equals(pod.meta().uid()));
    }

    public void fetched(BackedUpCredentials credentials) {
        backedUp = Optional.of(credentials);
    }

    public void failedToBoot(BootFailure failure) {
        bootFailure = Optional.of(failure);
    }

    /** How many of the latest polls of the same pods were {@linkplain NodeStatuses#isDegraded degraded}. */
    public int degradedInARow() {
        return degradedInARow;
    }

    public Optional<PlacementReading> reading(Placement.Purpose purpose) {
        return Optional.ofNullable(readings.get(purpose));
    }

    public void setPlacement(PlacementReading latest) {
        readings.put(latest.scope().purpose(), latest);
        if (latest.failure().isPresent()) {
            failedChangesInARow++;
        } else if (latest.placement().isEmpty()) {
            failedChangesInARow = 0;
        }
    }

    /** Counts the readings and changes of membership that have failed since a change last went well. */
    public int failedChangesInARow() {
        return failedChangesInARow;
    }

    /** Records a change. A backfill may run while a scale down is blocked, so its older reading is dropped. */
    public void membershipChanged(PlacementReading spent) {
        readings.remove(Placement.Purpose.FILLING);
        setPlacement(spent);
        membershipChanged = true;
    }

    public void moved(List<Placement.Move> moves, Instant at) {
        moved = new Moved(moves, moved.moves().equals(moves) ? moved.times() + 1 : 1, at);
    }

    /** When these moves may be made again. The broker may accept a move again and again, to no effect. */
    public Instant repeatableAt(List<Placement.Move> moves) {
        boolean futile = moved.moves().equals(moves) && moved.times() >= QUICK_REPEATS;
        return futile ? moved.at().plus(BETWEEN_REPEATS) : Instant.EPOCH;
    }

    public boolean isDone(String taskId) {
        return Optional.empty().equals(taskResults.get(taskId));
    }

    /** Why the task's last attempt failed, if it did. */
    public Optional<TaskFailure> failure(String taskId) {
        return taskResults.getOrDefault(taskId, Optional.empty());
    }

    /** Returns whether the result differs from that of the last attempt. */
    public boolean setResult(String taskId, Optional<TaskFailure> failure) {
        return !failure.equals(taskResults.put(taskId, failure));
    }

    public void keepResultsOf(Set<String> taskIds) {
        taskResults.keySet().retainAll(taskIds);
    }
}
