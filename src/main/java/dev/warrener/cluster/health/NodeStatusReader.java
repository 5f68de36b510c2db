package dev.warrener.cluster.health;

import dev.warrener.broker.BrokerException.Fault;
import dev.warrener.broker.LoginSetup;
import dev.warrener.broker.NodeApi;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.NodeStatuses.Deprecations;
import dev.warrener.cluster.task.PodBrokers;
import dev.warrener.kube.Failures;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks each broker about itself: over HTTP, or through exec where a mesh, a NetworkPolicy or a lock-out is in the way. */
record NodeStatusReader(PodBrokers brokers) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStatusReader.class);

    /** With an HTTP failure, the answer came through exec. */
    private record Answer(
            BrokerPod pod, NodeReport report, Maybe<List<String>> deprecated, Optional<Throwable> httpFailure) {
        /** Why a broker that serves could not be asked over HTTP. */
        Optional<Throwable> execFallback() {
            return httpFailure.filter(unused -> pod.ready() && report.running());
        }
    }

    private static final int PODS_AT_ONCE = 16;

    /** Never fails: a broker that does not answer is left out. */
    Single<NodeStatuses> read(ReadNodeStatuses task, Optional<NodeStatuses> last) {
        return Observable.fromIterable(task.pods())
                .concatMapEager(pod -> ask(pod, task).toObservable(), PODS_AT_ONCE, 1)
                .toList()
                .flatMap(answers -> checkLogs(task, answers).flatMap(logs -> complete(task, last, answers, logs)));
    }

    /** The deprecated features are read last, since an upgrade may rest on them only while they are fresh. */
    private Single<NodeStatuses> complete(
            ReadNodeStatuses task, Optional<NodeStatuses> last, List<Answer> answers, LogCheck logs) {
        Map<String, NodeReport> reports = new HashMap<>();
        answers.forEach(answer -> reports.put(answer.pod().name(), answer.report()));
        Stream<Throwable> httpFailures = answers.stream().flatMap(answer -> answer.execFallback().stream());
        Optional<String> whyExec = httpFailures.findFirst().map(Failures::cause);
        Single<Optional<Deprecations>> deprecations = deprecations(areDeprecationsDue(task, last) ? answers : List.of())
                .map(Optional::of)
                .defaultIfEmpty(last.flatMap(NodeStatuses::deprecations));
        return deprecations.zipWith(
                whyLockedOut(answers),
                (inUse, lockOut) -> task.result(
                        brokers.now(), reports, lockOut.isPresent(), lockOut.or(() -> whyExec), inUse, logs));
    }

    /** Whether the state of all nodes, as one pod gives it, and their quorum checks are as the last poll found them. */
    Single<Boolean> confirms(BrokerPod via, ReadNodeStatuses task, NodeStatuses statuses) {
        Single<Boolean> sameNodes = brokers.api(via, task.access())
                .flatMap(NodeApi::members)
                .map(members -> task.pods().stream()
                        .allMatch(pod -> statuses.runningReport(pod)
                                .filter(report -> members.confirm(report, pod::isNode))
                                .isPresent()));
        return sameNodes.flatMap(
                same -> same && task.pods().size() > 1 ? sameQuorum(via, task, statuses) : Single.just(same));
    }

    /** Each node checks only its own queues, so all are asked, unless there is still no queue. */
    private Single<Boolean> sameQuorum(BrokerPod via, ReadNodeStatuses task, NodeStatuses statuses) {
        if (statuses.logs() instanceof LogCheck.NotNeeded) {
            return brokers.api(via, task.access())
                    .flatMap(NodeApi::mayHaveQueues)
                    .map(has -> !has);
        }
        return Observable.fromIterable(task.pods())
                .flatMapSingle(pod -> brokers.api(pod, task.access())
                        .flatMap(NodeApi::critical)
                        .map(statuses.runningReport(pod).flatMap(NodeReport::critical)::equals))
                .all(same -> same);
    }

    /** Asks the node with the most members, since one that has lost its volume may know of no queue. */
    private Single<LogCheck> checkLogs(ReadNodeStatuses task, List<Answer> answers) {
        Comparator<Answer> byMembers =
                Comparator.comparing(answer -> answer.report.members().size());
        Optional<Answer> via = answers.stream()
                .filter(answer ->
                        answer.report.running() && answer.report.members().size() > 1)
                .filter(answer -> answer.report.data().mayHaveQueues())
                .max(byMembers.thenComparing(answer -> answer.pod.ready()));
        if (via.isEmpty()) {
            return Single.just(new LogCheck.NotNeeded());
        }
        // A frozen node would hold the check up for minutes, and with it the report that it is frozen.
        List<BrokerPod> answered = answers.stream().map(Answer::pod).toList();
        if (!task.pods().stream().filter(BrokerPod::ready).allMatch(answered::contains)) {
            return Single.just(new LogCheck.Failed("a broker does not answer"));
        }
        return brokers.shell(via.get().pod())
                .placement(List.of(), Placement.Purpose.FILLING)
                .<LogCheck>map(LogCheck.Done::new)
                .onErrorReturn(error -> new LogCheck.Failed(Failures.cause(error)));
    }

    private Maybe<Answer> ask(BrokerPod pod, ReadNodeStatuses task) {
        return brokers.api(pod, task.access())
                .flatMapMaybe(api -> overHttp(pod, api))
                .onErrorResumeNext(failure -> {
                    boolean booting = !pod.ready() && Fault.of(failure) == Fault.NOT_LISTENING;
                    return booting && !task.askBooting() ? Maybe.empty() : throughExec(pod, failure);
                })
                .doOnError(error -> LOG.debug("{}: {}", pod.ref(), error.getMessage()))
                .onErrorComplete();
    }

    private static Maybe<Answer> overHttp(BrokerPod pod, NodeApi api) {
        Maybe<List<String>> deprecated = api.deprecatedFeaturesInUse().onErrorComplete();
        return api.report().toMaybe().map(report -> new Answer(pod, report, deprecated, Optional.empty()));
    }

    private Maybe<Answer> throughExec(BrokerPod pod, Throwable httpFailure) {
        return brokers.shell(pod).report().toMaybe().map(full -> {
            Maybe<List<String>> deprecated = Maybe.fromOptional(full.deprecatedFeatures());
            return new Answer(pod, full.report(), deprecated, Optional.of(httpFailure));
        });
    }

    private boolean areDeprecationsDue(ReadNodeStatuses task, Optional<NodeStatuses> last) {
        Instant asked =
                last.flatMap(NodeStatuses::deprecations).map(Deprecations::at).orElse(Instant.EPOCH);
        return task.deprecationsInterval()
                .filter(lasts -> !asked.plus(lasts).isAfter(brokers.now()))
                .isPresent();
    }

    private Maybe<Deprecations> deprecations(List<Answer> answers) {
        return Maybe.fromOptional(
                        answers.stream().filter(answer -> answer.pod().ready()).findFirst())
                .flatMap(Answer::deprecated)
                .map(inUse -> new Deprecations(inUse, brokers.now()));
    }

    /** Gives an empty value unless a ready broker has refused the default user. */
    private Single<Optional<String>> whyLockedOut(List<Answer> answers) {
        for (Answer answer : answers) {
            if (answer.execFallback().orElse(null) instanceof NodeApi.LockedOutException refusal) {
                Single<LoginSetup> setup =
                        Single.defer(() -> brokers.shell(answer.pod()).loginSetup(refusal.username()));
                return Maybe.fromOptional(LoginSetup.causeIn(refusal.reason()))
                        .switchIfEmpty(setup.map(LoginSetup::causeOfRefusal))
                        .onErrorReturnItem(LoginSetup.UNKNOWN_CAUSE)
                        .map(Optional::of);
            }
        }
        return Single.just(Optional.empty());
    }
}
