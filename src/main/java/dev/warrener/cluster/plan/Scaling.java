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
 * removed and reset, and only then does its pod go. A marked removal is finished even if the spec changes back,
 * and called off if the node turns out to hold something.
 */
final class Scaling {
    /** While the membership is changing, no running broker is restarted. */
    record Decision(int replicas, boolean membershipChanging) {}

    private final Draft draft;
    private final Blueprint blueprint;
    private final Pods pods;
    private final Census census;
    private final KubeObject cluster;
    private final Names names;

    Scaling(Draft draft, Blueprint blueprint, Pods pods, Census census) {
        this.draft = draft;
        this.blueprint = blueprint;
        this.pods = pods;
        this.census = census;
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
                                Marks.number(snapshot.cluster().meta(), Marks.BEFORE_ZERO)
                                        .orElse(0)));
    }

    /**
     * A node passes its startup probe when its cluster has this many members. That is what the spec asks for, but not one
     * while other nodes still belong to the cluster: an empty node would pass on its own, and get clients. Two is enough
     * to prevent that, and a higher count could outlast the members that it stands for.
     */
    static int sizeHint(Snapshot snapshot, Blueprint blueprint, Optional<KubeObject> statefulSet) {
        KubeObject cluster = snapshot.cluster();
        if (blueprint.replicas() != 1 || !hasFormed(cluster)) {
            return blueprint.replicas();
        }
        int size = statefulSet
                .map(found -> Pods.of(snapshot, found).wanted())
                .filter(replicas -> replicas > 0)
                .orElseGet(() -> initial(snapshot, blueprint));
        boolean othersBelong = IntStream.range(1, size)
                .anyMatch(ordinal -> !Departure.isOf(cluster, ordinal) && !Newcomers.isAdded(cluster, ordinal));
        return othersBelong ? 2 : 1;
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
                    Marks.number(cluster.meta(), Marks.BEFORE_ZERO)
                            .filter(before -> before > 0)
                            .orElse(wanted),
                    true);
        }
        if (pods.all().stream().anyMatch(BrokerPod::running)) {
            draft.note(Marks.BEFORE_ZERO, null, "the cluster runs again");
        }
        Optional<Departure> leaving = Departure.storedOn(cluster);
        if (leaving.filter(departure -> departure.ordinal() >= now).isPresent()) {
            confirmGone(leaving.get().ordinal());
            return new Decision(now, true);
        }
        if (wanted < now || leaving.isPresent()) {
            return shrink(now - 1, leaving);
        }
        if (wanted > now) {
            Newcomers.expect(draft, now, wanted);
        }
        return new Decision(wanted, false);
    }

    private Decision stop(int now) {
        if (now > 0 && !Marks.number(cluster.meta(), Marks.BEFORE_ZERO).equals(Optional.of(now))) {
            draft.step(Action.Mark.annotation(
                    cluster, Marks.BEFORE_ZERO, Integer.toString(now), "the cluster is about to stop"));
        }
        return new Decision(0, false);
    }

    private Decision shrink(int ordinal, Optional<Departure> mark) {
        String node = names.node(ordinal);
        Optional<BrokerPod> via = witnessBelow(ordinal);
        Optional<Stock> stock =
                via.flatMap(peer -> Stocktaking.of(draft, peer, List.of(node), Inventory.Purpose.LEAVING));
        // With nobody to ask, whatever brings a node back must not be held up.
        Decision decision = stock.map(found -> takeOut(ordinal, mark, via.orElseThrow(), found))
                .orElseGet(() -> new Decision(neverStarted() ? ordinal : ordinal + 1, via.isPresent()));
        draft.waits.add(new Finding("ScalingDown", "Scaling down: removing " + names.pod(ordinal)));
        return decision;
    }

    private Decision takeOut(int ordinal, Optional<Departure> mark, BrokerPod via, Stock stock) {
        Decision notYet = new Decision(ordinal + 1, true);
        Decision heldUp = new Decision(ordinal + 1, mark.isPresent());
        String node = names.node(ordinal);
        Optional<BrokerPod> pod = pods.owned(names.pod(ordinal)).filter(found -> found.running() && !found.stopping());
        Inventory inventory = stock.inventory().orElseThrow();
        boolean member = inventory.members().contains(node);
        boolean markedAsMember = mark.filter(Departure::member).isPresent();
        if (mark.isEmpty()
                && pod.filter(running -> mayBeOnItsOwn(running, via, member)).isPresent()) {
            return census.current().isPresent() ? heldUp : notYet;
        }
        boolean awaitsReset = markedAsMember
                && pod.filter(running -> !draft.snapshot().memory().brokers().wasReset(running))
                        .isPresent();
        if (!member && inventory.queues().isEmpty() && !awaitsReset) {
            // It may yet join before its pod has gone, and only the mark makes us look again then.
            if (mark.isEmpty()) {
                draft.step(new Departure(ordinal, false).store(cluster, node + " is no member and can go"));
            }
            return mark.isPresent() && Stocktaking.isFresh(draft, stock) ? new Decision(ordinal, true) : notYet;
        }

        List<String> staying = IntStream.range(0, Math.min(ordinal, blueprint.replicas()))
                .mapToObj(names::node)
                .toList();
        Placement.Decision placement = Placement.vacate(inventory, node, staying);
        placement.obstacle().ifPresent(draft.waits::add);
        boolean blocked = placement.moves().isEmpty() && placement.obstacle().isPresent();
        // A drained node's members are stopped, so they could not hand anything over.
        if (mark.isPresent() && !placement.isDone() && (member || blocked)) {
            pod.ifPresent(this::callOff);
            return notYet;
        }
        // The metadata store needs its majority too, and a node that is down could be neither reset nor given members.
        boolean othersReady = IntStream.range(0, ordinal)
                .allMatch(other ->
                        pods.owned(names.pod(other)).filter(BrokerPod::ready).isPresent());
        if (blocked || !othersReady || pod.isEmpty()) {
            return heldUp;
        }
        if (!placement.isDone()) {
            Stocktaking.act(draft, new Errand.MoveMembers(stock, via, placement.moves()));
        } else if (markedAsMember) {
            Stocktaking.act(draft, new Errand.RemoveNode(stock, via, pod.get(), node));
        } else {
            draft.step(new Departure(ordinal, true).store(cluster, node + " holds nothing and can leave"));
        }
        return notYet;
    }

    /**
     * The cluster's inventory does not show what a node holds outside it. So a node that is starting is given time to
     * join, and one that runs by itself is left to {@link Health}, which rejoins it or says why not.
     */
    private boolean mayBeOnItsOwn(BrokerPod pod, BrokerPod via, boolean listed) {
        return census.current()
                .filter(survey -> census.asks(pod))
                .map(survey -> survey.runningReport(pod)
                        .filter(report -> !listed || report.members().stream().noneMatch(via::isNode))
                        .isPresent())
                .orElse(true);
    }

    /** Something was put on the node between the last look and its drain. */
    private void callOff(BrokerPod pod) {
        Errand revive = new Errand.ReviveNode(pod);
        draft.errands.add(revive);
        if (draft.snapshot().memory().brokers().isDone(revive)) {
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
        if (neverStarted()) {
            draft.step(Action.Mark.annotation(cluster, Marks.LEAVING, null, "no node runs that could list " + node));
        }
        witnessBelow(ordinal)
                .ifPresent(via -> Stocktaking.of(draft, via, List.of(node), Inventory.Purpose.LEAVING)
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
        return !hasFormed(cluster) && pods.all().stream().noneMatch(BrokerPod::running);
    }

    static boolean hasFormed(KubeObject cluster) {
        return Stream.of(Marks.NEWCOMERS, Marks.VERSION, Marks.BEFORE_ZERO)
                .anyMatch(key -> cluster.meta().annotation(key).isPresent());
    }

    /** A node whose view is the cluster's. One that is not ready, or has lost its volume, may be on its own. */
    private Optional<BrokerPod> witnessBelow(int ordinal) {
        return pods.owned().stream()
                .filter(pod -> pod.running()
                        && !pod.stopping()
                        && names.ordinalOf(pod.name()).orElseThrow() < ordinal)
                .filter(pod -> !hasFormed(cluster) || (pod.ready() && !Newcomers.isStillEmpty(draft.snapshot(), pod)))
                .findFirst();
    }
}
