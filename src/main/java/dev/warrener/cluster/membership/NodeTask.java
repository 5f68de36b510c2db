package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task that brings one node back into service. */
public sealed interface NodeTask extends BrokerTask {
    /** For a node whose removal was begun and has been cancelled. */
    record ReviveNode(BrokerPod pod) implements NodeTask {
        @Override
        public String id() {
            return "revive " + pod.uid();
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.change(pod, "is back in service", brokers.shell(pod).revive());
        }
    }

    /**
     * Joins a node that has formed a cluster of its own to the real one, if it proves to be empty.
     *
     * @param companions the other nodes of that cluster, which must prove to be empty too
     */
    record RejoinNode(
            BrokerPod pod, String node, boolean stillEmpty, List<BrokerPod> companions, BrokerPod via, String viaNode)
            implements NodeTask {
        @Override
        public String id() {
            return "rejoin " + pod.uid() + " out of " + closes().size();
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.change(
                    pod, "was empty, and has been joined to the cluster", new NodeReset(brokers).rejoin(this));
        }

        /** The nodes that it closes to clients. */
        public List<BrokerPod> closes() {
            return Stream.concat(Stream.of(pod), companions.stream()).toList();
        }
    }

    /**
     * Undoes what keeps a node from being ready because of the operator: a rejoin or a removal that was cut short, or a
     * size hint that has been lowered since the node booted.
     *
     * @param booted whether its broker answers. One that is still booting may yet read the old hint
     */
    record ReopenNode(BrokerPod pod, int sizeHint, boolean booted) implements NodeTask {
        private static final Logger LOG = LoggerFactory.getLogger(NodeTask.class);

        @Override
        public String id() {
            return "reopen " + pod.uid() + pod.runningSince() + sizeHint + booted;
        }

        @Override
        public String lane() {
            return "reopen " + pod.uid();
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.shell(pod)
                    .reopen(sizeHint)
                    .filter(wasClosed -> wasClosed)
                    .doOnSuccess(unused ->
                            LOG.info("{}: is started again, after its rejoining or removal was cut short", pod.ref()))
                    .ignoreElement();
        }
    }
}
