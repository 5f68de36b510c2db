package dev.warrener.cluster.observe;

import static java.util.stream.Collectors.toSet;

import dev.warrener.broker.Inventory;
import dev.warrener.kube.Applied;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What this process remembers of one cluster between passes. It only saves requests: a new process starts with none
 * and comes to the same decisions. The controller fills it in, and planning only looks.
 */
public final class Memory {
    /** A quota may be raised or a nodePort freed with no event for us, so the server is asked again after this long. */
    private static final Duration VERDICTS_LAST = Duration.ofMinutes(2);

    private final String clusterUid;
    private final Map<Ref, Applied> applied = new HashMap<>();
    private final Map<String, Optional<String>> verdicts = new HashMap<>();
    private final Map<String, Optional<Errand.Failure>> errandResults = new HashMap<>();
    private final Map<Inventory.Purpose, Stock> stocks = new EnumMap<>(Inventory.Purpose.class);
    private Instant verdictsExpireAt = Instant.EPOCH;
    private Optional<Survey> survey = Optional.empty();
    private String resetPodUid = "";
    private Optional<NodePortRange> nodePortRange = Optional.empty();
    private Set<String> ownKeys = Set.of();
    private Instant deletionSeenAt = Instant.MAX;
    private String lastFailure = "";
    private int conflicts;

    public Memory(String clusterUid) {
        this.clusterUid = clusterUid;
    }

    public boolean isOf(KubeObject cluster) {
        return clusterUid.equals(cluster.meta().uid());
    }

    /** Notes a pass that came to its end, and the labels and annotations that it wants on children. */
    public void converged(Set<String> keys) {
        ownKeys = Set.copyOf(keys);
        conflicts = 0;
        lastFailure = "";
    }

    public boolean mayBeOwnKey(String key) {
        return ownKeys.isEmpty() || ownKeys.contains(key);
    }

    /** Returns how many passes have ended in a conflict since one last came to its end. */
    public int conflicted() {
        return ++conflicts;
    }

    /** Returns whether the cause is another than last time. */
    public boolean failedWith(String cause) {
        boolean news = !cause.equals(lastFailure);
        lastFailure = cause;
        return news;
    }

    /** By this process's clock, so that an operator that was down meanwhile still takes its time. */
    public Instant deletionSeenAt() {
        return deletionSeenAt;
    }

    public void sawDeletion(Instant now) {
        if (now.isBefore(deletionSeenAt)) {
            deletionSeenAt = now;
        }
    }

    public Optional<Applied> lastWrite(Ref child) {
        return Optional.ofNullable(applied.get(child));
    }

    public void wrote(Ref child, Applied write) {
        applied.put(child, write);
    }

    /** We removed it ourselves, so its absence is nobody's meddling. */
    public void deleted(Ref child) {
        applied.remove(child);
    }

    public boolean hasVerdict(Proposal proposal) {
        return verdicts.containsKey(proposal.id());
    }

    /** The server's reason, if it is known to reject this. */
    public Optional<String> rejection(Proposal proposal) {
        return verdicts.getOrDefault(proposal.id(), Optional.empty());
    }

    public void judged(Proposal proposal, Optional<String> rejection, Instant now) {
        if (verdicts.isEmpty()) {
            verdictsExpireAt = now.plus(VERDICTS_LAST);
        }
        verdicts.put(proposal.id(), rejection);
        nodePortRange = rejection.flatMap(NodePortRange::statedIn).or(() -> nodePortRange);
    }

    public Optional<NodePortRange> nodePortRange() {
        return nodePortRange;
    }

    public void expireVerdicts(Instant now) {
        if (!now.isBefore(verdictsExpireAt)) {
            verdicts.clear();
        }
    }

    /** When to ask again about what has been rejected, if anything has. */
    public Optional<Instant> rejectionsExpireAt() {
        return verdicts.values().stream().anyMatch(Optional::isPresent)
                ? Optional.of(verdictsExpireAt)
                : Optional.empty();
    }

    public Optional<Survey> survey() {
        return survey;
    }

    public void surveyed(Survey result) {
        survey = Optional.of(result);
    }

    public Optional<Stock> stock(Inventory.Purpose purpose) {
        return Optional.ofNullable(stocks.get(purpose));
    }

    public void stocked(Stock latest) {
        stocks.put(latest.purpose(), latest);
    }

    /** Members have been moved. Filling goes on only while a scale down is blocked, and must not rest on older news. */
    public void reshaped(Stock spent) {
        stocks.remove(Inventory.Purpose.FILLING);
        stocked(spent);
    }

    public boolean wasReset(BrokerPod pod) {
        return resetPodUid.equals(pod.uid());
    }

    public void reset(BrokerPod pod) {
        resetPodUid = pod.uid();
    }

    public boolean isDone(Errand errand) {
        return Optional.empty().equals(errandResults.get(errand.id()));
    }

    /** Why its last attempt failed, if it did. */
    public Optional<Errand.Failure> failure(Errand errand) {
        return errandResults.getOrDefault(errand.id(), Optional.empty());
    }

    /** Returns whether this is news. */
    public boolean ran(Errand errand, Optional<Errand.Failure> failure) {
        return !failure.equals(errandResults.put(errand.id(), failure));
    }

    public void keepResultsOf(List<Errand> errands) {
        errandResults.keySet().retainAll(errands.stream().map(Errand::id).collect(toSet()));
    }
}
