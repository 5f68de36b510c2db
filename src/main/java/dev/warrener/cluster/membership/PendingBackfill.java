package dev.warrener.cluster.membership;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.runtime.AnnotationCodec;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes that hold nothing yet and are to be given members. It is stored on the cluster, since a pod shows only
 * until it is next replaced that it started on an empty volume.
 *
 * @param added the ordinals that a scale up has added
 * @param returned the ordinals that have come back empty
 * @param strays the ordinals that were found outside the cluster. They join it empty, but may hold data until then
 * @param vacated the ordinals that a scale down has taken members from, and that get them back if it is called off
 * @param seen the pods whose empty start has been taken into account
 */
public record PendingBackfill(
        List<Integer> added, List<Integer> returned, List<Integer> strays, List<Integer> vacated, List<String> seen) {
    private static final PendingBackfill NONE = none(List.of());

    /** The largest cluster needs a quarter of this, and a plan reads the annotation once for each pod. */
    private static final int LONGEST_TEXT = 10_000;

    public PendingBackfill {
        added = possible(added);
        returned = possible(returned);
        // An annotation may lack these two lists.
        strays = possible(requireNonNullElse(strays, List.of()));
        vacated = possible(requireNonNullElse(vacated, List.of()));
        seen = List.copyOf(new TreeSet<>(seen));
    }

    /** With the nodes that a scale up is about to add. */
    PendingBackfill withAdded(int from, int to) {
        return new PendingBackfill(plus(added, IntStream.range(from, to)), returned, strays, vacated, seen);
    }

    PendingBackfill withStray(int ordinal) {
        return new PendingBackfill(added, returned, plus(strays, IntStream.of(ordinal)), vacated, seen);
    }

    PendingBackfill withVacated(int ordinal) {
        return new PendingBackfill(added, returned, strays, plus(vacated, IntStream.of(ordinal)), seen);
    }

    /** Whether a node has lost its data, or has had none yet, and may be listed as a member all the same. */
    public static boolean anyEmpty(Snapshot snapshot, Pods pods, ClusterModel model) {
        return storedOn(snapshot.cluster())
                .map(stored -> stored.updatedFor(snapshot, pods, model))
                .filter(known -> !known.returned.isEmpty() || !known.strays.isEmpty())
                .isPresent();
    }

    /** Whether a scale up has added that node, and it is not yet known to have joined. */
    public static boolean isAdded(KubeObject cluster, int ordinal) {
        return storedOn(cluster).orElse(NONE).added.contains(ordinal);
    }

    /**
     * Whether the pod started empty and has not joined and been filled since, so that no client can have put anything
     * there.
     */
    public static boolean isStillEmpty(Snapshot snapshot, BrokerPod pod) {
        Optional<PendingBackfill> stored = pod.startedEmpty() ? storedOn(snapshot.cluster()) : Optional.empty();
        return pod.startedEmpty() && !stored.map(known -> known.hasTakenIn(pod)).orElse(pod.ready());
    }

    /** This also holds for a later pod on a volume that is not filled yet, so it is enough for advice but not for a reset. */
    public static boolean mayBeUnused(Snapshot snapshot, BrokerPod pod) {
        PendingBackfill stored = storedOn(snapshot.cluster()).orElse(NONE);
        return isStillEmpty(snapshot, pod)
                || stored.added.contains(pod.ordinal())
                || stored.returned.contains(pod.ordinal());
    }

    private boolean hasTakenIn(BrokerPod pod) {
        return seen.contains(shortUid(pod)) && !added.contains(pod.ordinal()) && !returned.contains(pod.ordinal());
    }

    private static List<Integer> possible(List<Integer> ordinals) {
        Stream<Integer> possible = ordinals.stream().filter(each -> each >= 0 && each < ClusterSpec.MAX_REPLICAS);
        return possible.distinct().sorted().toList();
    }

    private static List<Integer> plus(List<Integer> ordinals, IntStream more) {
        return Stream.concat(ordinals.stream(), more.boxed()).toList();
    }

    /** Nothing is pending, and the empty starts of these pods have been taken into account. */
    static PendingBackfill none(List<BrokerPod> pods) {
        return new PendingBackfill(List.of(), List.of(), List.of(), List.of(), emptyStarts(pods));
    }

    /** A node that is still to leave stays listed. */
    PendingBackfill filled(ClusterModel model) {
        List<Integer> leaving =
                vacated.stream().filter(ordinal -> ordinal >= model.replicas()).toList();
        return new PendingBackfill(List.of(), List.of(), List.of(), leaving, seen);
    }

    List<Integer> toFill(ClusterModel model) {
        boolean grow = model.spec().scaling().growQueues();
        return Stream.of(returned, strays, added, vacated)
                .flatMap(List::stream)
                .filter(ordinal -> grow || returned.contains(ordinal) || !added.contains(ordinal))
                .filter(ordinal -> ordinal < model.replicas())
                .distinct()
                .toList();
    }

    PendingBackfill updatedFor(Snapshot snapshot, Pods pods, ClusterModel model) {
        Stream<Integer> newlyEmpty = pods.owned().stream()
                .filter(pod -> pod.startedEmpty() && !seen.contains(shortUid(pod)))
                .map(BrokerPod::ordinal)
                .filter(ordinal -> !added.contains(ordinal));
        Predicate<Integer> exists =
                ordinal -> model.replicas() == 0 || ordinal < Math.max(model.replicas(), pods.wanted());
        // Until its claim is marked as unused, a node that has left would come back from zero as an old member.
        Predicate<Integer> mayReturn = exists.or(ordinal -> ordinal < UsedClaims.members(snapshot));
        // Pods that have gone are dropped only when a new empty start is stored, which spares a write for each.
        List<String> nowSeen = seen.containsAll(emptyStarts(pods.all())) ? seen : emptyStarts(pods.all());
        return new PendingBackfill(
                added.stream().filter(exists).toList(),
                Stream.concat(returned.stream(), newlyEmpty).filter(exists).toList(),
                strays.stream().filter(exists).toList(),
                vacated.stream().filter(mayReturn).toList(),
                nowSeen);
    }

    private static List<String> emptyStarts(List<BrokerPod> pods) {
        Stream<BrokerPod> empty = pods.stream().filter(BrokerPod::startedEmpty);
        return empty.map(PendingBackfill::shortUid).toList();
    }

    private static String shortUid(BrokerPod pod) {
        return Meta.shortUid(pod.uid());
    }

    static Optional<PendingBackfill> storedOn(KubeObject cluster) {
        Optional<String> stored = cluster.meta().annotation(Annotations.NEWCOMERS);
        return stored.map(text -> text.length() > LONGEST_TEXT
                ? NONE
                : AnnotationCodec.parse(text, PendingBackfill.class).orElse(NONE));
    }

    String text() {
        return AnnotationCodec.format(this);
    }
}
