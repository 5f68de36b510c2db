package dev.warrener.cluster.restore;

import static java.util.function.Predicate.not;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.kube.KubeObject;
import io.reactivex.rxjava3.core.Completable;
import java.util.Optional;

/**
 * Reads the backed-up cookie and default user from the pod that has fetched them, and then lets that pod end. A report
 * would show them in the pod's status.
 */
public record FetchCredentials(KubeObject pod) implements BrokerTask {
    private static final String READ = "cd /backup; printf '%s\\n' \"$(cat cookie)\"; cat default_user.conf; true";

    @Override
    public String id() {
        return "credentials " + pod.meta().uid();
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        return ResumeJob.exec(brokers, pod, "sh", "-c", READ)
                .doOnSuccess(output -> state.fetched(parse(output)))
                .flatMapCompletable(read -> new ResumeJob(pod).run(brokers, state));
    }

    private BrokerState.BackedUpCredentials parse(String output) {
        String[] parts = output.split("\n", 2);
        Optional<String> cookie = Optional.of(parts[0]).filter(not(String::isEmpty));
        return new BrokerState.BackedUpCredentials(
                pod.meta().uid(), cookie, Credentials.fromConf(parts.length > 1 ? parts[1] : ""));
    }
}
