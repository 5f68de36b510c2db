package dev.warrener.cluster.plan;

import dev.warrener.broker.Inventory;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Stock;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides how many replicas the StatefulSet has now, on its way to what the spec asks for.
 *
 * <p>Nodes leave one at a time, highest ordinal first: their members are moved off, the cluster is marked, the node is
 * removed and reset, and only then does its pod go. A marked removal is finished even if the spec changes back.
 */
final class Scaling {
    /** While the membership is changing, no running broker is restarted. */
    record Decision(int replicas, boolean membershipChanging) {}

    private final Draft draft;
    private final Blueprint blueprint;
    private final Pods pods;
    private final KubeObject cluster;
    private final Names names;

    Scaling(Draft draft, Blueprint blueprint, Pods pods) {
        this.draft = draft;
        this.blueprint = blueprint;
        this.pods = pods;
        this.cluster = draft.snapshot().cluster();
        this.names = blueprint.names();
    }

    /** For a StatefulSet that has to be created: pods or claims of an earlier one may still be members. */
    static int initial(Snapshot snapshot, Blueprint blueprint) {
        int surviving = snapshot.pods().stream()
                .filter(pod -> pod.owner().isEmpty() && !pod.stopping())
                .mapToInt(pod -> snapshot.names().ordinalOf(pod.name()).orElseThrow() + 1)
                .max()
                .orElse(0);
        return blueprint.replicas() == 0
                ? 0
                : Math.max(
                        blueprint.replicas(),
                        Math.max(
                                surviving,
                                number(snapshot.cluster(), Marks.BEFORE_ZERO).orElse(0)));
    }

    Decision plan() {
        int wanted = blueprint.replicas();
        int now = pods.wanted();
        if (wanted == 0) {
            return stop(now);
        }
        if (now == 0) {
            // Every member comes back first, since it may take all of them to have a majority.
            return new Decision(
                    number(cluster, Marks.BEFORE_ZERO)
                            .filter(before -> before > 0)
                            .orElse(wanted),
                    true);
        }
        if (pods.all().stream().anyMatch(BrokerPod::running)) {
            draft.note(Marks.BEFORE_ZERO, null, "the cluster runs again");
        }
        Optional<Integer> leaving = number(cluster, Marks.LEAVING);
        if (leaving.filter(ordinal -> ordinal >= now).isPresent()) {
            confirmGone(leaving.get());
            return new Decision(now, true);
        }
        if (wanted < now || leaving.isPresent()) {
            return shrink(now - 1, leaving.isPresent());
        }
        if (wanted > now) {
            Newcomers.expect(draft, now, wanted);
        }
        return new Decision(wanted, false);
    }

    private Decision stop(int now) {
        if (now > 0 && !number(cluster, Marks.BEFORE_ZERO).equals(Optional.of(now))) {
            draft.step(Action.Mark.annotation(
                    cluster, Marks.BEFORE_ZERO, Integer.toString(now), "the cluster is about to stop"));
        }
        return new Decision(0, false);
    }

    private Decision shrink(int ordinal, boolean marked) {
        Decision notYet = new Decision(ordinal + 1, true);
        String node = names.node(ordinal);
        Optional<BrokerPod> pod = pods.owned(names.pod(ordinal)).filter(found -> found.running() && !found.stopping());
        Finding progress = new Finding("ScalingDown", "Scaling down: removing " + names.pod(ordinal));
        Optional<BrokerPod> via = witnessBelow(ordinal);
        Optional<Stock> stock = via.flatMap(peer -> Stocktaking.of(draft, peer, List.of(node), true));
        if (stock.isEmpty()) {
            draft.waits.add(progress);
            // With nobody to ask, whatever brings a node back must not be held up.
            return new Decision(neverStarted() ? ordinal : ordinal + 1, via.isPresent());
        }
        Inventory inventory = stock.get().inventory().orElseThrow();
        boolean awaitsReset = marked
                && pod.filter(running -> !draft.snapshot().memory().wasReset(running))
                        .isPresent();
        if (!inventory.members().contains(node) && inventory.queues().isEmpty() && !awaitsReset) {
            draft.waits.add(progress);
            return Stocktaking.isFresh(draft, stock.get()) ? new Decision(ordinal, true) : notYet;
        }

        List<String> staying = IntStream.range(0, Math.min(ordinal, blueprint.replicas()))
                .mapToObj(names::node)
                .toList();
        Placement.Decision placement = Placement.vacate(inventory, node, staying);
        placement.obstacle().ifPresent(draft.waits::add);
        draft.waits.add(progress);
        if (placement.moves().isEmpty() && placement.obstacle().isPresent()) {
            if (marked) {
                pod.ifPresent(this::callOff);
            }
            return new Decision(ordinal + 1, marked);
        }
        // The metadata store needs its majority too, and a node that is down could be neither reset nor given members.
        boolean othersReady = IntStream.range(0, ordinal)
                .allMatch(other ->
                        pods.owned(names.pod(other)).filter(BrokerPod::ready).isPresent());
        if (!othersReady || pod.isEmpty()) {
            return new Decision(ordinal + 1, marked);
        }
        if (!placement.isDone()) {
            Stocktaking.act(draft, new Errand.MoveMembers(stock.get(), via.orElseThrow(), placement.moves()));
        } else if (marked) {
            Stocktaking.act(draft, new Errand.RemoveNode(stock.get(), via.orElseThrow(), pod.get(), node));
        } else {
            draft.step(Action.Mark.annotation(
                    cluster, Marks.LEAVING, Integer.toString(ordinal), node + " holds nothing and can leave"));
        }
        return notYet;
    }

    /** Something was put on the node between the last look and its drain. */
    private void callOff(BrokerPod pod) {
        Errand revive = new Errand.ReviveNode(pod);
        draft.errands.add(revive);
        if (draft.snapshot().memory().isDone(revive)) {
            draft.step(Action.Mark.annotation(cluster, Marks.LEAVING, null, pod.name() + " cannot leave after all"));
        }
    }

    /** A reset node joins again if its container restarts before its pod goes. */
    private void confirmGone(int ordinal) {
        String node = names.node(ordinal);
        draft.waits.add(new Finding("ScalingDown", "Scaling down: removing " + names.pod(ordinal)));
        if (pods.all().stream().anyMatch(pod -> pod.name().equals(names.pod(ordinal)))) {
            return;
        }
        witnessBelow(ordinal)
                .ifPresent(via -> Stocktaking.of(draft, via, List.of(node), true)
                        .ifPresent(stock -> {
                            Inventory inventory = stock.inventory().orElseThrow();
                            if (!inventory.members().contains(node)) {
                                draft.step(Action.Mark.annotation(cluster, Marks.LEAVING, null, node + " has left"));
                                return;
                            }
                            // It was reset, so it holds nothing unless clients reached it in that moment.
                            Placement.Decision placement = Placement.vacate(inventory, node, List.of());
                            placement.obstacle().ifPresent(obstacle -> draft.waits.add(0, obstacle));
                            if (placement.obstacle().isEmpty()) {
                                Stocktaking.act(draft, new Errand.ForgetNode(stock, via, node));
                            }
                        }));
    }

    /** A mistyped count must be correctable even if it has kept every node from starting, so that none can be asked. */
    private boolean neverStarted() {
        return !hasFormed() && pods.all().stream().noneMatch(BrokerPod::running);
    }

    private boolean hasFormed() {
        return Stream.of(Marks.NEWCOMERS, Marks.VERSION, Marks.BEFORE_ZERO)
                .anyMatch(key -> cluster.meta().annotation(key).isPresent());
    }

    /** A node whose view is the cluster's. One that is not ready, or has lost its volume, may be on its own. */
    private Optional<BrokerPod> witnessBelow(int ordinal) {
        return pods.owned().stream()
                .filter(pod -> pod.running()
                        && !pod.stopping()
                        && names.ordinalOf(pod.name()).orElseThrow() < ordinal)
                .filter(pod -> !hasFormed() || (pod.ready() && !Newcomers.isStillEmpty(draft.snapshot(), pod)))
                .findFirst();
    }

    private static Optional<Integer> number(KubeObject cluster, String annotation) {
        return cluster.meta()
                .annotation(annotation)
                .map(String::strip)
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf);
    }
}
