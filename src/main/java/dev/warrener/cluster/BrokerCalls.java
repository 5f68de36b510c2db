package dev.warrener.cluster;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Certificates;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Memory;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.cluster.render.BrokerSettings;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.kube.Platform;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does one errand. */
final class BrokerCalls {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerCalls.class);

    private final Platform platform;
    private final ManagementClient management;
    private final Policy policy;

    BrokerCalls(Platform platform, ManagementClient management, Policy policy) {
        this.platform = platform;
        this.management = management;
        this.policy = policy;
    }

    Completable run(Errand errand, Memory memory) {
        if (errand instanceof Errand.TakeSurvey survey) {
            return survey(survey).doOnSuccess(memory::surveyed).ignoreElement();
        }
        if (errand instanceof Errand.SetPlugins set) {
            return logged(
                    set.pod(),
                    "set the plugins to " + set.plugins(),
                    shell(set.pod()).setPlugins(set.plugins()));
        }
        if (errand instanceof Errand.EnableFlags enable) {
            Completable enabled = api(enable.pod(), enable.access())
                    .flatMapCompletable(
                            api -> Observable.fromIterable(enable.flags()).concatMapCompletable(api::enableFlag));
            return logged(enable.pod(), "enabled the feature flags " + enable.flags(), enabled);
        }
        if (errand instanceof Errand.Rebalance rebalance) {
            return logged(
                    rebalance.pod(),
                    "rebalanced the queues",
                    api(rebalance.pod(), rebalance.access()).flatMapCompletable(NodeApi::rebalanceQueues));
        }
        BrokerPod pod = ((Errand.Release) errand).pod();
        return logged(pod, "may stop without waiting for its peers", shell(pod).touch(PodLifecycle.SKIP_FILE));
    }

    /** Never fails: what a broker does not answer is left out. */
    private Single<Survey> survey(Errand.TakeSurvey errand) {
        return Observable.fromIterable(errand.pods())
                .concatMapEager(pod -> ask(pod, errand.access()).toObservable())
                .toList()
                .flatMap(answers -> {
                    String quorum = quorumStatus(answers, errand.replicas());
                    Maybe<NodeApi> any = Maybe.fromOptional(
                            answers.stream().map(NodeAnswer::api).findFirst());
                    return Single.zip(
                            optional(any.flatMapSingle(NodeApi::versions)),
                            optional(any.filter(unused -> policy.checkDeprecatedFeatures())
                                    .flatMapSingle(NodeApi::deprecatedFeaturesInUse)),
                            optional(any.flatMapSingle(NodeApi::disabledStableFlags)),
                            (versions, deprecated, flags) -> new Survey(
                                    errand.subject(),
                                    platform.clock().instant(),
                                    quorum,
                                    versions,
                                    deprecated,
                                    flags.orElse(List.of())));
                });
    }

    private record NodeAnswer(BrokerPod pod, NodeApi api, boolean critical) {}

    private Maybe<NodeAnswer> ask(BrokerPod pod, Errand.Access access) {
        return api(pod, access)
                .flatMap(api -> api.isQuorumCritical().map(critical -> new NodeAnswer(pod, api, critical)))
                .doOnError(error -> LOG.debug("{}: {}", pod.ref(), error.getMessage()))
                .onErrorComplete();
    }

    private static String quorumStatus(List<NodeAnswer> answers, int replicas) {
        if (answers.isEmpty()) {
            return Survey.QUORUM_UNKNOWN;
        }
        String critical = answers.stream()
                .filter(NodeAnswer::critical)
                .map(answer -> answer.pod().name())
                .collect(joining(", "));
        int unavailable = replicas - answers.size();
        return (critical.isEmpty() ? Survey.QUORUM_OK : "quorum-critical: " + critical)
                + (unavailable > 0 ? " (" + unavailable + " unavailable)" : "");
    }

    /** What Vault keeps is read from the pod, where its agent has put it, so the operator needs no access to Vault. */
    private Single<NodeApi> api(BrokerPod pod, Errand.Access access) {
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
                    new Endpoint(pod.address(), access.port(), host, access.pathPrefix(), access.tls(), trusted, user));
        });
    }

    private NodeShell shell(BrokerPod pod) {
        return new NodeShell(platform.exec(), pod.ref());
    }

    /** Every call that changes a broker goes through here. */
    private Completable logged(BrokerPod pod, String what, Completable change) {
        return Completable.fromAction(platform.fence()::require)
                .andThen(change)
                .doOnComplete(() -> LOG.info("{}: {}", pod.ref(), what));
    }

    private static <T> Single<Optional<T>> optional(Maybe<T> answer) {
        return answer.onErrorComplete().map(Optional::of).defaultIfEmpty(Optional.empty());
    }
}
