package dev.warrener.cluster.membership;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerView;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.TooLargeException;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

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
    private static final PendingBackfill NONE = allFilled(List.of());
    private static final int UID_PREFIX = 8;

    /** The largest cluster needs a quarter of this, and a plan reads the note once for each pod. */
    private static final int LONGEST_TEXT = 10_000;

    public PendingBackfill {
        added = possible(added);
        returned = possible(returned);
        // An annotation may lack these two lists.
        strays = possible(requireNonNullElse(strays, List.of()));
        vacated = possible(requireNonNullElse(vacated, List.of()));
        seen = List.copyOf(new TreeSet<>(seen));
    }

    /** Notes the nodes that a scale up is about to add. */
    static void expect(Draft draft, Pods pods, int from, int to) {
        amend(
                draft,
                pods,
                known -> new PendingBackfill(
                        plus(known.added, IntStream.range(from, to)),
                        known.returned,
                        known.strays,
                        known.vacated,
                        known.seen),
                "nodes are about to be added");
    }

    /** Notes a node that is about to be rejoined. Its pod need not show that it was ever empty. */
    public static void expectStray(Draft draft, Pods pods, int ordinal) {
        amend(
                draft,
                pods,
                known -> new PendingBackfill(
                        known.added,
                        known.returned,
                        plus(known.strays, IntStream.of(ordinal)),
                        known.vacated,
                        known.seen),
                "a node is outside the cluster");
    }

    static void expectVacated(Draft draft, Pods pods, int ordinal) {
        amend(
                draft,
                pods,
                known -> new PendingBackfill(
                        known.added,
                        known.returned,
                        known.strays,
                        plus(known.vacated, IntStream.of(ordinal)),
                        known.seen),
                "a node is about to hand its members over");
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

    /** Whether the pod started empty and has not been taken in since, so that no client can have put anything there. */
    public static boolean isStillEmpty(Snapshot snapshot, BrokerPod pod) {
        int ordinal = snapshot.names().ordinalOf(pod.name()).orElseThrow();
        boolean established = storedOn(snapshot.cluster())
                .map(known -> known.seen.contains(shortUid(pod))
                        && !known.added.contains(ordinal)
                        && !known.returned.contains(ordinal))
                .orElse(pod.ready());
        return pod.startedEmpty() && !established;
    }

    /**
     * Returns whether members are being placed, or are about to be.
     *
     * @param allJoined whether the brokers have said that they are in one cluster
     */
    public static boolean plan(
            Draft draft, ClusterModel model, Pods pods, BrokerView census, boolean allJoined, boolean scaling) {
        Optional<PendingBackfill> stored = storedOn(draft.snapshot().cluster());
        if (stored.isEmpty()) {
            // The nodes of a new cluster all start empty, and have nothing to get from each other.
            if (pods.settled()
                    && census.current()
                            .filter(statuses -> !statuses.reports().isEmpty())
                            .isPresent()) {
                draft.note(Annotations.NEWCOMERS, allFilled(emptyStarts(pods.all())).text(), "the cluster has formed");
            }
            return false;
        }
        PendingBackfill known = stored.get().updatedFor(draft.snapshot(), pods, model);
        List<Integer> toFill = known.toFill(model);
        List<String> nodes = toFill.stream().map(model.names()::node).toList();
        // A note may call every node empty that is not, so the brokers are asked even then.
        Optional<BrokerPod> via = pods.owned().stream()
                .min(Comparator.comparing(pod -> nodes.stream().anyMatch(pod::isNode)));
        boolean allHere = pods.allReady()
                && via.isPresent()
                && pods.owned().size() == pods.wanted()
                && known.added.stream().allMatch(ordinal -> ordinal < pods.wanted())
                && (known.strays.isEmpty() || allJoined);
        boolean nothingToCopy = toFill.isEmpty() || pods.wanted() == 1;
        boolean done = allHere
                && (nothingToCopy || (allJoined && !scaling && MemberChanges.fill(draft, census, via.get(), nodes)));
        if (!done && !toFill.isEmpty()) {
            String names = toFill.stream().map(draft.snapshot().names()::pod).collect(joining(", "));
            draft.waits.add(
                    new StatusReason("PlacingMembers", "Giving " + names + " members of the quorum queues and streams"));
        }
        PendingBackfill next = done ? known.filled(model) : known;
        if (!next.equals(stored.get())) {
            draft.note(Annotations.NEWCOMERS, next.text(), done ? "every node has its members" : "a node has started empty");
        }
        return !done && !toFill.isEmpty();
    }

    /** As a step of its own, which whatever else is planned has to wait for. The annotation may have been lost. */
    private static void amend(Draft draft, Pods pods, UnaryOperator<PendingBackfill> change, String reason) {
        KubeObject cluster = draft.snapshot().cluster();
        Optional<PendingBackfill> stored = storedOn(cluster);
        PendingBackfill next = change.apply(stored.orElseGet(() -> allFilled(emptyStarts(pods.ready()))));
        if (ScalingStep.hasFormed(cluster) && !stored.equals(Optional.of(next))) {
            draft.step(Action.PatchMetadata.annotation(cluster, Annotations.NEWCOMERS, next.text(), reason));
        }
    }

    private static List<Integer> possible(List<Integer> ordinals) {
        return ordinals.stream()
                .filter(ordinal -> ordinal >= 0 && ordinal < ClusterSpec.MAX_REPLICAS)
                .distinct()
                .sorted()
                .toList();
    }

    private static List<Integer> plus(List<Integer> ordinals, IntStream more) {
        return Stream.concat(ordinals.stream(), more.boxed()).toList();
    }

    private static PendingBackfill allFilled(List<String> seen) {
        return new PendingBackfill(List.of(), List.of(), List.of(), List.of(), seen);
    }

    /** A node that is still to leave stays noted. */
    private PendingBackfill filled(ClusterModel model) {
        List<Integer> leaving = vacated.stream()
                .filter(ordinal -> ordinal >= model.replicas())
                .toList();
        return new PendingBackfill(List.of(), List.of(), List.of(), leaving, seen);
    }

    private List<Integer> toFill(ClusterModel model) {
        boolean grow = model.spec().scaling().growQueues();
        return Stream.of(returned, strays, added, vacated)
                .flatMap(List::stream)
                .filter(ordinal -> grow || returned.contains(ordinal) || !added.contains(ordinal))
                .filter(ordinal -> ordinal < model.replicas())
                .distinct()
                .toList();
    }

    private PendingBackfill updatedFor(Snapshot snapshot, Pods pods, ClusterModel model) {
        Stream<Integer> newlyEmpty = pods.owned().stream()
                .filter(pod -> pod.startedEmpty() && !seen.contains(shortUid(pod)))
                .map(pod -> model.names().ordinalOf(pod.name()).orElseThrow())
                .filter(ordinal -> !added.contains(ordinal));
        Predicate<Integer> exists =
                ordinal -> model.replicas() == 0 || ordinal < Math.max(model.replicas(), pods.wanted());
        // Until its claim is marked as unused, a node that has left would come back from zero as an old member.
        Predicate<Integer> mayReturn = exists.or(ordinal -> ordinal < UsedClaims.members(snapshot));
        // Pods that have gone are dropped only along with news, which spares a write for each.
        List<String> nowSeen = seen.containsAll(emptyStarts(pods.all())) ? seen : emptyStarts(pods.all());
        return new PendingBackfill(
                added.stream().filter(exists).toList(),
                Stream.concat(returned.stream(), newlyEmpty).filter(exists).toList(),
                strays.stream().filter(exists).toList(),
                vacated.stream().filter(mayReturn).toList(),
                nowSeen);
    }

    private static List<String> emptyStarts(List<BrokerPod> pods) {
        return pods.stream()
                .filter(BrokerPod::startedEmpty)
                .map(PendingBackfill::shortUid)
                .toList();
    }

    private static String shortUid(BrokerPod pod) {
        return pod.uid().substring(0, Math.min(UID_PREFIX, pod.uid().length()));
    }

    private static Optional<PendingBackfill> storedOn(KubeObject cluster) {
        return cluster.meta().annotation(Annotations.NEWCOMERS).map(text -> {
            if (text.length() > LONGEST_TEXT) {
                return NONE;
            }
            try {
                return requireNonNullElse(
                        Json.bind(Json.parseWithinLimits(text.getBytes(UTF_8)), PendingBackfill.class), NONE);
            } catch (JacksonException | TooLargeException e) {
                return NONE;
            }
        });
    }

    private String text() {
        return Json.tree(this).toString();
    }
}
