package dev.warrener.cluster.observe;

import dev.warrener.cluster.render.StatefulSetView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A StatefulSet's pods, compared with what it asks for.
 *
 * @param all by ordinal
 * @param revision the revision that pods should have; empty until the StatefulSet controller has seen the latest change
 */
public record Pods(StatefulSetView statefulSet, List<BrokerPod> all, int wanted, Optional<String> revision) {
    public static Pods of(Snapshot snapshot, StatefulSetView statefulSet) {
        // A pod with no owner is between two StatefulSets, and serves clients all the same.
        List<BrokerPod> all = snapshot.pods().stream()
                .filter(pod -> pod.isRunBy(statefulSet) || pod.owner().isEmpty())
                .toList();
        Optional<String> revision = statefulSet.updateRevision().filter(unused -> statefulSet.isObserved());
        return new Pods(statefulSet, all, statefulSet.replicas(), revision);
    }

    /** Empty if the cache has no StatefulSet. It needs no lookup. */
    public static Optional<Pods> cached(Snapshot snapshot) {
        return snapshot.cachedStatefulSet().map(statefulSet -> of(snapshot, statefulSet));
    }

    /** The pods that may be sent credentials and commands, or be deleted. */
    public List<BrokerPod> owned() {
        return all.stream().filter(pod -> pod.isRunBy(statefulSet)).toList();
    }

    public Optional<BrokerPod> owned(String name) {
        return owned().stream().filter(pod -> pod.name().equals(name)).findFirst();
    }

    /** That pod, if it is owned, runs its broker and is not being deleted. */
    public Optional<BrokerPod> running(String name) {
        return owned(name).filter(pod -> pod.isUp());
    }

    /** The pods of a deleted StatefulSet of the same name, which are stopping and keep their names taken until they have. */
    public List<BrokerPod> former(Snapshot snapshot) {
        String name = statefulSet.object().name();
        return snapshot.pods().stream()
                .filter(pod -> pod.stopping() && !pod.isRunBy(statefulSet) && pod.isRunByOneNamed(name))
                .toList();
    }

    public List<BrokerPod> ready() {
        return all.stream().filter(BrokerPod::ready).toList();
    }

    public List<BrokerPod> ownedAndReady() {
        return owned().stream().filter(BrokerPod::ready).toList();
    }

    public NodeStatuses.ReadySet readySet() {
        Map<String, Instant> since = new TreeMap<>();
        ownedAndReady().forEach(pod -> since.put(pod.uid(), pod.runningSince().orElse(Instant.EPOCH)));
        return new NodeStatuses.ReadySet(wanted, since);
    }

    public List<BrokerPod> outdated() {
        return all.stream().filter(this::isOutdated).toList();
    }

    public boolean isOutdated(BrokerPod pod) {
        return revision.filter(current -> !current.equals(pod.revision())).isPresent();
    }

    public boolean anyStopping() {
        return all.stream().anyMatch(BrokerPod::stopping);
    }

    public boolean allReady() {
        return all.size() == wanted && ready().size() == wanted;
    }

    public boolean allOursAndReady() {
        return allReady() && owned().size() == wanted;
    }

    /** Whether every pod is there, ours, ready and up to date. */
    public boolean settled() {
        boolean upToDate = revision.isPresent() && outdated().isEmpty();
        return upToDate && allOursAndReady();
    }
}
