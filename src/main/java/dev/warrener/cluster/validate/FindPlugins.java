package dev.warrener.cluster.validate;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;

/** Asks a broker which of these plugins it does not have. */
public record FindPlugins(BrokerPod pod, List<String> plugins) implements BrokerTask {
    @Override
    public String id() {
        return "find plugins " + pod.uid() + plugins;
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        return brokers.shell(pod)
                .missingPlugins(plugins)
                .doOnSuccess(missing -> state.foundMissing(id(), missing))
                .ignoreElement();
    }
}
