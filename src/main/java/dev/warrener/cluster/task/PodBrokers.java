package dev.warrener.cluster.task;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Certificates;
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
        Single<String> certificates = access.tls() && access.certificates().isEmpty()
                ? shell(pod).read(BrokerSettings.TLS_DIRECTORY + "tls.crt")
                : Single.just(access.certificates());
        return Single.zip(credentials, certificates, (user, trusted) -> {
            String host =
                    access.tls() ? Certificates.validName(trusted, pod.name()).orElse(pod.name()) : pod.name();
            return new NodeApi(
                    management,
                    new Endpoint(
                            pod.ref().namespace(),
                            pod.address(),
                            access.port(),
                            host,
                            access.pathPrefix(),
                            access.tls(),
                            trusted,
                            user));
        });
    }
}
