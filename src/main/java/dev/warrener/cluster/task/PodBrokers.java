package dev.warrener.cluster.task;

import dev.warrener.broker.BrokerConnector;
import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.runtime.ControllerContext;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways from a task to the broker of a pod: exec, and the management API. */
public record PodBrokers(ControllerContext context, ManagementClient management) {
    private static final Logger LOG = LoggerFactory.getLogger(PodBrokers.class);

    public Instant now() {
        return context.clock().instant();
    }

    /** Makes a call that changes the broker, if this process still leads, and logs what it has done. */
    public Completable change(BrokerPod pod, String what, Completable call) {
        return Completable.fromAction(context.fence()::require)
                .andThen(call)
                .doOnComplete(() -> LOG.info("{}: {}", pod.ref(), what));
    }

    public NodeShell shell(BrokerPod pod) {
        return new NodeShell(context.exec(), pod.ref());
    }

    /** What Vault keeps is read from the pod, where its agent has put it, so the operator needs no access to Vault. */
    public Single<NodeApi> api(BrokerPod pod, ManagementAccess access) {
        Single<Credentials> credentials = access.credentials()
                .map(Single::just)
                .orElseGet(() -> shell(pod)
                        .read(PodLifecycle.USER_FILE)
                        .map(text -> Credentials.fromConf(text)
                                .orElseThrow(() -> new BrokerException(PodLifecycle.USER_FILE + " holds no user"))));
        BrokerConnector known = access.connector();
        Single<BrokerConnector> connector = known.tls() && known.served().isEmpty()
                ? shell(pod).read(BrokerSettings.TLS_DIRECTORY + "tls.crt").map(known::serving)
                : Single.just(known);
        return Single.zip(credentials, connector, (user, complete) -> {
            Endpoint endpoint = complete.endpoint(pod.ref(), pod.address(), pod.name(), user, Optional.empty());
            return new NodeApi(management, endpoint);
        });
    }
}
