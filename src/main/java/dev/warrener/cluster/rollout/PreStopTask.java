package dev.warrener.cluster.rollout;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;

/** A task that tells a pod's preStop hook not to wait for a majority. */
public sealed interface PreStopTask extends BrokerTask {
    /** Says that the quorum has just been checked. It holds for a minute, and only our own hook reads it. */
    record AllowRestart(BrokerPod pod) implements PreStopTask {
        @Override
        public String id() {
            return "allow " + pod.uid() + (pod.stopping() ? " again" : "");
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.shell(pod).touch(PodLifecycle.ALLOWED_FILE);
        }
    }

    /** Says for good that the pod need not wait for its peers, since they are going too. */
    record SkipPreStop(BrokerPod pod) implements PreStopTask {
        @Override
        public String id() {
            return "skip " + pod.uid();
        }

        @Override
        public String label() {
            return "Release";
        }

        /** A pod that cannot be reached must not keep the others waiting. */
        @Override
        public String lane() {
            return id();
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            // The upstream operator's hook reads only the label, which the kubelet takes a moment to pass on.
            Completable told = pod.origin().foreignHook() && pod.skipsPreStop()
                    ? brokers.shell(pod).awaitContent(PodLifecycle.SKIP_LABEL_FILE)
                    : brokers.shell(pod).touch(PodLifecycle.SKIP_FILE);
            return brokers.change(pod, "may stop without waiting for its peers", told);
        }
    }
}
