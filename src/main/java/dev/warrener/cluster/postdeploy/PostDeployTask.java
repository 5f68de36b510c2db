package dev.warrener.cluster.postdeploy;

import dev.warrener.broker.NodeApi;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.ManagementAccess;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import java.util.List;

/** A task that adjusts running brokers. Where the management API fails, it goes through exec. */
public sealed interface PostDeployTask extends BrokerTask {
    /** The change is the value of the marker that came with the new list. */
    record SetPlugins(BrokerPod pod, List<String> plugins, String change) implements PostDeployTask {
        @Override
        public String id() {
            return "plugins " + pod.uid() + " " + change;
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.change(
                    pod, "set the plugins to " + plugins, brokers.shell(pod).setPlugins(plugins));
        }
    }

    record EnableFlags(BrokerPod pod, List<String> flags, ManagementAccess access) implements PostDeployTask {
        @Override
        public String id() {
            return "flags " + flags;
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            Completable enabled = brokers.api(pod, access)
                    .flatMapCompletable(api -> Observable.fromIterable(flags).concatMapCompletable(api::enableFlag))
                    .onErrorResumeNext(error -> brokers.shell(pod).enableFlags(flags));
            return brokers.change(pod, "enabled the feature flags " + flags, enabled);
        }
    }

    record Rebalance(BrokerPod pod, String neededAt, ManagementAccess access) implements PostDeployTask {
        @Override
        public String id() {
            return "rebalance " + neededAt;
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            Completable rebalanced = brokers.api(pod, access)
                    .flatMapCompletable(NodeApi::rebalanceQueues)
                    .onErrorResumeNext(error -> brokers.shell(pod).rebalanceQueues());
            return brokers.change(pod, "rebalanced the queues", rebalanced);
        }
    }
}
