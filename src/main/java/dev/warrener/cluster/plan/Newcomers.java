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
 * @param strays the ordinals that were found outside the cluster. They join it empty, but may hold data until then
 * @param seen the pods whose empty start has been taken into account
 */
record Newcomers(List<Integer> added, List<Integer> returned, List<Integer> strays, List<String> seen) {
    private static final Newcomers NONE = allFilled(List.of());
    private static final int UID_PREFIX = 8;

    Newcomers {
        added = List.copyOf(new TreeSet<>(added));
        returned = List.copyOf(new TreeSet<>(returned));
        // An annotation may lack this list.
        strays = List.copyOf(new TreeSet<>(requireNonNullElse(strays, List.of())));
        seen = List.copyOf(new TreeSet<>(seen));
    }

    /** Notes the nodes that a scale up is about to add. */
    static void expect(Draft draft, int from, int to) {
        storedOn(draft.snapshot().cluster()).ifPresent(stored -> {
            List<Integer> added = Stream.concat(
                            stored.added.stream(), IntStream.range(from, to).boxed())
                    .toList();
            new Newcomers(added, stored.returned, stored.strays, stored.seen)
                    .storeFirst(draft, "nodes are about to be added");
        });
    }

    /** Notes a node that is about to be rejoined. Its pod need not show that it was ever empty. */
    static void expectStray(Draft draft, Pods pods, int ordinal) {
        KubeObject cluster = draft.snapshot().cluster();
        if (Scaling.hasFormed(cluster)) {
            Newcomers stored = storedOn(cluster).orElseGet(() -> allFilled(emptyStarts(pods.ready())));
            List<Integer> strays =
                    Stream.concat(stored.strays.stream(), Stream.of(ordinal)).toList();
            new Newcomers(stored.added, stored.returned, strays, stored.seen)
                    .storeFirst(draft, "a node is outside the cluster");
        }
    }

    /** Whether a scale up has added that node, and it is not yet known to have joined. */
    static boolean isAdded(KubeObject cluster, int ordinal) {
        return storedOn(cluster).orElse(NONE).added.contains(ordinal);
    }

    static boolean isStray(KubeObject cluster, int ordinal) {
        return storedOn(cluster).orElse(NONE).strays.contains(ordinal);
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

    /**
     * Returns whether members are being placed, or are about to be.
     *
     * @param allJoined whether the brokers have said that they are in one cluster
     */
    static boolean plan(
            Draft draft, Blueprint blueprint, Pods pods, Census census, boolean allJoined, boolean scaling) {
        Optional<Newcomers> stored = storedOn(draft.snapshot().cluster());
        if (stored.isEmpty()) {
            // The nodes of a new cluster all start empty, and have nothing to get from each other.
            if (pods.settled()
                    && census.current()
                            .filter(survey -> !survey.reports().isEmpty())
                            .isPresent()) {
                draft.note(Marks.NEWCOMERS, allFilled(emptyStarts(pods.all())).text(), "the cluster has formed");
            }
            return false;
        }
        Newcomers known = stored.get().updatedFor(pods, blueprint);
        List<Integer> toFill = known.toFill(blueprint);
        List<String> nodes = toFill.stream().map(blueprint.names()::node).toList();
        Optional<BrokerPod> veteran = pods.owned().stream()
                .filter(pod -> nodes.stream().noneMatch(pod::isNode))
                .findFirst();
        boolean allHere = pods.allReady()
                && pods.owned().size() == pods.wanted()
                && known.added.stream().allMatch(ordinal -> ordinal < pods.wanted())
                && (known.strays.isEmpty() || allJoined);
        boolean nothingToCopy = toFill.isEmpty() || veteran.isEmpty();
        boolean done = allHere && (nothingToCopy || (allJoined && !scaling && fill(draft, veteran.get(), nodes)));
        if (!done && !toFill.isEmpty()) {
            String names = toFill.stream().map(draft.snapshot().names()::pod).collect(joining(", "));
            draft.waits.add(
                    new Finding("PlacingMembers", "Giving " + names + " members of the quorum queues and streams"));
        }
        Newcomers next = done ? allFilled(known.seen) : known;
        if (!next.equals(stored.get())) {
            draft.note(Marks.NEWCOMERS, next.text(), done ? "every node has its members" : "a node has started empty");
        }
        return !done && !toFill.isEmpty();
    }

    private static boolean fill(Draft draft, BrokerPod via, List<String> nodes) {
        return Stocktaking.of(draft, via, nodes, Inventory.Purpose.FILLING)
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

    private static Newcomers allFilled(List<String> seen) {
        return new Newcomers(List.of(), List.of(), List.of(), seen);
    }

    private List<Integer> toFill(Blueprint blueprint) {
        boolean grow = blueprint.spec().scaling().growQueues();
        return Stream.of(returned, strays, added)
                .flatMap(List::stream)
                .filter(ordinal -> grow || returned.contains(ordinal) || !added.contains(ordinal))
                .filter(ordinal -> blueprint.replicas() == 0 || ordinal < blueprint.replicas())
                .distinct()
                .toList();
    }

    private Newcomers updatedFor(Pods pods, Blueprint blueprint) {
        Stream<Integer> newlyEmpty = pods.owned().stream()
                .filter(pod -> pod.startedEmpty() && !seen.contains(shortUid(pod)))
                .map(pod -> blueprint.names().ordinalOf(pod.name()).orElseThrow())
                .filter(ordinal -> !added.contains(ordinal));
        Predicate<Integer> exists =
                ordinal -> blueprint.replicas() == 0 || ordinal < Math.max(blueprint.replicas(), pods.wanted());
        // Pods that have gone are dropped only along with news, which spares a write for each.
        List<String> nowSeen = seen.containsAll(emptyStarts(pods.all())) ? seen : emptyStarts(pods.all());
        return new Newcomers(
                added.stream().filter(exists).toList(),
                Stream.concat(returned.stream(), newlyEmpty).filter(exists).toList(),
                strays.stream().filter(exists).toList(),
                nowSeen);
    }

    /** As a step of its own, which whatever else is planned has to wait for. */
    private void storeFirst(Draft draft, String reason) {
        KubeObject cluster = draft.snapshot().cluster();
        if (!storedOn(cluster).equals(Optional.of(this))) {
            draft.step(Action.Mark.annotation(cluster, Marks.NEWCOMERS, text(), reason));
        }
    }

    private static List<String> emptyStarts(List<BrokerPod> pods) {
        return pods.stream()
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
