package dev.warrener.cluster.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.warrener.broker.Inventory;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/**
 * The nodes that hold nothing yet and are to be given members. It is stored on the cluster, since a pod shows only
 * until it is next replaced that it started on an empty volume.
 *
 * @param added the ordinals that a scale up has added
 * @param returned the ordinals that have come back empty
 * @param seen the pods whose empty start has been taken into account
 */
record Newcomers(List<Integer> added, List<Integer> returned, List<String> seen) {
    private static final Newcomers NONE = new Newcomers(List.of(), List.of(), List.of());
    private static final int UID_PREFIX = 8;

    Newcomers {
        added = List.copyOf(new TreeSet<>(added));
        returned = List.copyOf(new TreeSet<>(returned));
        seen = List.copyOf(new TreeSet<>(seen));
    }

    /** Notes the nodes that a scale up is about to add. */
    static void expect(Draft draft, int from, int to) {
        storedOn(draft.snapshot().cluster()).ifPresent(stored -> {
            List<Integer> added = Stream.concat(
                            stored.added.stream(), IntStream.range(from, to).boxed())
                    .toList();
            Newcomers next = new Newcomers(added, stored.returned, stored.seen);
            if (!next.equals(stored)) {
                draft.step(Action.Mark.annotation(
                        draft.snapshot().cluster(), Marks.NEWCOMERS, next.text(), "nodes are about to be added"));
            }
        });
    }

    /** Whether the pod started empty and has not been taken in since, so that no client can have put anything there. */
    static boolean isStillEmpty(Snapshot snapshot, BrokerPod pod) {
        int ordinal = snapshot.names().ordinalOf(pod.name()).orElseThrow();
        boolean established = storedOn(snapshot.cluster())
                .map(known -> known.seen.contains(shortUid(pod))
                        && !known.added.contains(ordinal)
                        && !known.returned.contains(ordinal))
                .orElse(pod.ready());
        return pod.startedEmpty() && !established;
    }

    /** Returns whether members are being placed, or are about to be. */
    static boolean plan(Draft draft, Blueprint blueprint, Pods pods, Census census, boolean mayMove) {
        Optional<Newcomers> stored = storedOn(draft.snapshot().cluster());
        if (stored.isEmpty()) {
            // The nodes of a new cluster all start empty, and have nothing to get from each other.
            if (pods.settled()
                    && census.current()
                            .filter(survey -> !survey.reports().isEmpty())
                            .isPresent()) {
                draft.note(
                        Marks.NEWCOMERS,
                        new Newcomers(List.of(), List.of(), emptyStarts(pods)).text(),
                        "the cluster has formed");
            }
            return false;
        }
        Newcomers known = stored.get().updatedFor(pods, blueprint);
        List<Integer> toFill = Stream.concat(
                        known.returned.stream(),
                        known.added.stream()
                                .filter(unused -> blueprint.spec().scaling().growQueues()))
                .distinct()
                .toList();
        boolean allHere = pods.allReady() && known.added.stream().allMatch(ordinal -> ordinal < pods.wanted());
        boolean nothingToCopy = toFill.isEmpty() || toFill.size() >= pods.wanted();
        boolean done = allHere && (nothingToCopy || (mayMove && fill(draft, pods, toFill)));
        if (!done && !toFill.isEmpty()) {
            String names = toFill.stream().map(draft.snapshot().names()::pod).collect(joining(", "));
            draft.waits.add(
                    new Finding("PlacingMembers", "Giving " + names + " members of the quorum queues and streams"));
        }
        Newcomers next = done ? new Newcomers(List.of(), List.of(), known.seen) : known;
        if (!next.equals(stored.get())) {
            draft.note(Marks.NEWCOMERS, next.text(), done ? "every node has its members" : "a node has started empty");
        }
        return !done && !toFill.isEmpty();
    }

    private static boolean fill(Draft draft, Pods pods, List<Integer> ordinals) {
        List<String> nodes =
                ordinals.stream().map(draft.snapshot().names()::node).toList();
        List<BrokerPod> veterans = pods.owned().stream()
                .filter(pod -> nodes.stream().noneMatch(pod::isNode))
                .toList();
        if (veterans.isEmpty()) {
            return false;
        }
        BrokerPod via = veterans.get(0);
        return Stocktaking.of(draft, via, nodes, false)
                .filter(stock -> {
                    Inventory inventory = stock.inventory().orElseThrow();
                    if (!inventory.members().containsAll(nodes)) {
                        return false;
                    }
                    Placement.Decision placement = Placement.fill(inventory, nodes);
                    placement.obstacle().ifPresent(draft.waits::add);
                    if (!placement.moves().isEmpty()) {
                        Stocktaking.act(draft, new Errand.MoveMembers(stock, via, placement.moves()));
                    }
                    return placement.isDone();
                })
                .isPresent();
    }

    private Newcomers updatedFor(Pods pods, Blueprint blueprint) {
        Stream<Integer> newlyEmpty = pods.owned().stream()
                .filter(pod -> pod.startedEmpty() && !seen.contains(shortUid(pod)))
                .map(pod -> blueprint.names().ordinalOf(pod.name()).orElseThrow())
                .filter(ordinal -> !added.contains(ordinal));
        List<Integer> back = Stream.concat(returned.stream(), newlyEmpty).toList();
        Predicate<Integer> stays = ordinal -> blueprint.replicas() == 0 || ordinal < blueprint.replicas();
        // Pods that have gone are dropped only along with news, which spares a write for each.
        List<String> nowSeen = seen.containsAll(emptyStarts(pods)) ? seen : emptyStarts(pods);
        return new Newcomers(
                added.stream().filter(stays).toList(),
                back.stream().filter(stays).toList(),
                nowSeen);
    }

    private static List<String> emptyStarts(Pods pods) {
        return pods.all().stream()
                .filter(BrokerPod::startedEmpty)
                .map(Newcomers::shortUid)
                .toList();
    }

    private static String shortUid(BrokerPod pod) {
        return pod.uid().substring(0, Math.min(UID_PREFIX, pod.uid().length()));
    }

    private static Optional<Newcomers> storedOn(KubeObject cluster) {
        return cluster.meta().annotation(Marks.NEWCOMERS).map(text -> {
            try {
                return requireNonNullElse(Json.bind(Json.parse(text.getBytes(UTF_8)), Newcomers.class), NONE);
            } catch (JacksonException e) {
                return NONE;
            }
        });
    }

    private String text() {
        return Json.tree(this).toString();
    }
}
