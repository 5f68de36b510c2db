package dev.warrener.cluster.credentials;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;

/** Gives the default user these credentials. It goes through exec, and so needs no old password. */
public record SetUser(BrokerPod via, Credentials user, String fingerprint) implements BrokerTask {
    @Override
    public String id() {
        return "user " + fingerprint;
    }

    @Override
    public Completable run(PodBrokers brokers, BrokerState state) {
        Completable call = brokers.shell(via).setUser(user);
        return brokers.change(via, "set the default user's new credentials", call);
    }
}
