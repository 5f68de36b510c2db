package dev.warrener.cluster.health;

import dev.warrener.broker.BootLog;
import dev.warrener.broker.BrokerException;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;

/** Reads the log of a broker that keeps ending, to find the cause. */
public record ReadBootFailure(BrokerPod pod) implements BrokerTask {
    @Override
    public String id() {
        return "boot failure " + pod.uid();
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        Single<String> log = brokers.context().api().previousLog(pod.ref(), NodeShell.CONTAINER);
        return log.map(this::causeIn).doOnSuccess(state::failedToBoot).ignoreElement();
    }

    private BrokerState.BootFailure causeIn(String log) {
        // The kubelet answers so, and with 200, if the container was removed under it.
        if (log.startsWith("unable to retrieve container logs")) {
            throw new BrokerException("the kubelet has no log of the last run of " + pod.name());
        }
        return new BrokerState.BootFailure(pod.uid(), BootLog.cause(log).orElse(""));
    }
}
