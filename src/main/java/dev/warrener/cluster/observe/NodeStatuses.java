package dev.warrener.cluster.observe;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the brokers said of themselves.
 *
 * @param reports by pod name; a pod that did not answer has none
 * @param lockedOut whether a ready broker refused the default user
 * @param execFallback why a ready broker had to be asked through exec, if one had; after a lock-out, why it refuses the user
 */
public record NodeStatuses(
        Scope scope,
        Instant at,
        Map<String, NodeReport> reports,
        String quorumStatus,
        boolean lockedOut,
        Optional<String> execFallback,
        Optional<Deprecations> deprecations,
        LogCheck logs) {

    public static final String QUORUM_UNKNOWN = "unavailable";

    private static final Duration DEPRECATIONS_ARE_FRESH = Duration.ofSeconds(25);

    /** The deprecated features in use. They are read less often, since that goes through every queue. */
    public record Deprecations(List<String> inUse, Instant at) {}

    /**
     * What the answers were taken for. They count only while all of this stays the same.
     *
     * @param unreadyUids the pods that were asked although they were not ready
     * @param rollingTo the revision of a rollout, so that no answer from before a change lets it restart a node
     * @param nodeHasLeft so that no answer from before a node was forgotten shows a member with no pod
     */
    public record Scope(
            ReadySet ready, List<String> unreadyUids, String credentialsHash, String rollingTo, boolean nodeHasLeft) {
        /** Matches no cluster, so nothing is done to a broker on such answers. */
        public static final Scope NONE = new Scope(new ReadySet(-1, Map.of()), List.of(), "", "", false);
    }

    /** The ready pods by UID, each with the start of its container, since a restarted container is another broker. */
    public record ReadySet(int wanted, Map<String, Instant> runningSince) {}

    /** The deprecated features in use, if the brokers were asked lately enough to let an upgrade rest on it. */
    public Optional<List<String>> freshDeprecations(Instant now) {
        return deprecations
                .filter(known -> known.at().plus(DEPRECATIONS_ARE_FRESH).isAfter(now))
                .map(Deprecations::inUse);
    }

    public Optional<NodeReport> runningReport(BrokerPod pod) {
        return Optional.ofNullable(reports.get(pod.name())).filter(NodeReport::running);
    }

    /** Why the answers are not kept, if they are not. Only then is there an exec fallback but no report. */
    public Optional<String> whyDropped() {
        return execFallback.filter(unused -> reports.isEmpty());
    }

    /** For each pod that has answered, the nodes that it finds running. */
    Map<String, Set<String>> runningMembers() {
        return reports.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().runningMembers()));
    }

    /** In the order of the pods' names. */
    public Stream<NodeReport> runningReports() {
        return new TreeMap<>(reports).values().stream().filter(NodeReport::running);
    }

    /** Whether some call has failed, or a member lags, in a way that may end by itself. A refused login will not. */
    boolean isDegraded() {
        return (execFallback.isPresent() && !lockedOut) || !isClean();
    }

    /** Whether every node has answered, sees the same cluster whole, and holds its logs. */
    public boolean isClean() {
        return !quorumStatus.contains(QUORUM_UNKNOWN)
                && logs.passed()
                && runningReports().map(NodeReport::members).distinct().count() <= 1
                && runningReports().noneMatch(NodeReport::partitioned)
                && runningReports().allMatch(report -> report.runningMembers().equals(report.members()));
    }

    /** A version that some node runs, if it is newer than any that the operator knows, or cannot be read. */
    public Optional<String> unknownVersion() {
        Stream<String> versions = runningReports().map(NodeReport::version);
        return versions.filter(
                        text -> Version.parse(text).map(Version::isUnknown).orElse(true))
                .findFirst();
    }

    /** The id of the data, as the node with the most members gives it; "" if that is not known. */
    public String dataId() {
        Optional<NodeReport> largest =
                runningReports().max(comparing(report -> report.members().size()));
        return largest.map(report -> report.data().id()).orElse("");
    }

    /** Whether the two differ in their times alone. */
    public boolean saysTheSameAs(NodeStatuses other) {
        return undated().equals(other.undated());
    }

    NodeStatuses withoutAnswers(String why) {
        LogCheck failed = new LogCheck.Failed(why);
        return new NodeStatuses(scope, at, Map.of(), QUORUM_UNKNOWN, false, Optional.of(why), Optional.empty(), failed);
    }

    private NodeStatuses undated() {
        Optional<Deprecations> inUse = deprecations.map(known -> new Deprecations(known.inUse(), Instant.EPOCH));
        return new NodeStatuses(scope, Instant.EPOCH, reports, quorumStatus, lockedOut, execFallback, inUse, logs);
    }
}
