package dev.warrener.cluster.membership;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;

/** A task that changes the membership. It is tried once, and then decided anew from a new reading. */
public sealed interface MembershipChange extends BrokerTask {
    /** The reading that it rests on. */
    PlacementReading reading();

    /** The pod in which its commands run. */
    BrokerPod via();

    Completable change(PodBrokers brokers, BrokerState state);

    @Override
    default String id() {
        return "change " + reading().scope() + " " + reading().at();
    }

    @Override
    default Completable run(PodBrokers brokers, BrokerState state) {
        return change(brokers, state)
                .doOnEvent(error -> state.membershipChanged(
                        ReadPlacement.resultOf(via(), reading().scope(), brokers.now(), null, error)))
                .onErrorComplete();
    }

    record MoveMembers(PlacementReading reading, BrokerPod via, List<Placement.Move> moves)
            implements MembershipChange {
        @Override
        public Completable change(PodBrokers brokers, BrokerState state) {
            state.placements().moved(moves, brokers.now());
            return brokers.change(
                    via, "moved members: " + moves, brokers.shell(via).move(moves));
        }
    }

    /**
     * Takes a node that holds nothing out of the cluster, and resets it.
     *
     * @param lossAccepted whether the user gives up the messages that the node keeps outside queues
     */
    record RemoveNode(PlacementReading reading, BrokerPod via, BrokerPod pod, String node, boolean lossAccepted)
            implements MembershipChange {
        @Override
        public Completable change(PodBrokers brokers, BrokerState state) {
            return brokers.change(pod, "has left the cluster, and is reset", new NodeReset(brokers).remove(this));
        }
    }

    /** For a removed node that joined again before its pod went. */
    record ForgetNode(PlacementReading reading, BrokerPod via, String node) implements MembershipChange {
        @Override
        public Completable change(PodBrokers brokers, BrokerState state) {
            return brokers.change(via, "forgot " + node, brokers.shell(via).forget(node));
        }
    }
}
