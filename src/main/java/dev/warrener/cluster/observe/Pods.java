package dev.warrener.cluster.observe;

import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A StatefulSet's pods, held against what it asks for.
 *
 * @param all by ordinal
 * @param revision the revision that pods should have; empty until the StatefulSet controller has seen the latest change
 */
public record Pods(
        KubeObject statefulSet, List<BrokerPod> all, int wanted, Optional<String> revision, BrokerPod.Origin origin) {
    public static Pods of(Snapshot snapshot, KubeObject statefulSet) {
        JsonNode tree = statefulSet.tree();
        boolean seen = tree.at("/status/observedGeneration").asLong(0)
                >= statefulSet.meta().generation();
        return new Pods(
                statefulSet,
                // A pod with no owner is between two StatefulSets, and serves all the same.
                snapshot.pods().stream()
                        .filter(pod -> pod.isRunBy(statefulSet) || pod.owner().isEmpty())
                        .toList(),
                tree.at("/spec/replicas").asInt(1),
                tree.at("/status/updateRevision").stringValueOpt().filter(unused -> seen),
                BrokerPod.Origin.of(tree.at("/spec/template")));
    }

    /** Those that may be sent credentials and commands, or be deleted. */
    public List<BrokerPod> owned() {
        return all.stream().filter(pod -> pod.isRunBy(statefulSet)).toList();
    }

    public Optional<BrokerPod> owned(String name) {
        return owned().stream().filter(pod -> pod.name().equals(name)).findFirst();
    }

    /** That pod, if it is owned, runs its broker and is not being deleted. */
    public Optional<BrokerPod> running(String name) {
        return owned(name).filter(pod -> pod.running() && !pod.stopping());
    }

    /** The pods of a deleted StatefulSet of the same name, which are stopping and keep their names taken until they have. */
    public List<BrokerPod> former(Snapshot snapshot) {
        return snapshot.pods().stream()
                .filter(pod -> pod.stopping() && !pod.isRunBy(statefulSet))
                .filter(pod -> pod.isRunByOneNamed(statefulSet.name()))
                .toList();
    }

    public List<BrokerPod> ready() {
        return all.stream().filter(BrokerPod::ready).toList();
    }

    public NodeStatuses.ReadySet readySet() {
        return new NodeStatuses.ReadySet(
                wanted,
                owned().stream()
                        .filter(BrokerPod::ready)
                        .collect(toMap(BrokerPod::uid, pod -> pod.runningSince().orElse(Instant.EPOCH))));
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

    /** Whether every pod is there, ours, ready and up to date. */
    public boolean settled() {
        return allReady()
                && owned().size() == wanted
                && revision.isPresent()
                && outdated().isEmpty();
    }
}
