package dev.warrener.topology.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.TooLargeException;
import dev.warrener.pipeline.Outcome;
import dev.warrener.pipeline.Triggers;
import dev.warrener.topology.access.Locator;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Standing;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run for one broker: first all that can be settled without it, then declarations, then deletions. */
final class Pass {
    private static final Logger LOG = LoggerFactory.getLogger(Pass.class);
    private static final Duration WHILE_STARTING = Duration.ofSeconds(5);

    /** Few, since whoever may use the broker waits for the next pass meanwhile. */
    private static final int BARRED_PER_PASS = 8;

    private final Tools tools;
    private final Engine engine;
    private final Broker broker;
    private final boolean sweep;

    Pass(Tools tools, Engine engine, Broker broker) {
        this.tools = tools;
        this.engine = engine;
        this.broker = broker;
        sweep = broker.markDue(tools.now(), tools.syncPeriod());
    }

    Single<Outcome> run(Triggers triggers) {
        // Only deletions that were known before the fresh reads may rest on them.
        List<Task> leaving = broker.take(Resource::deleting).stream()
                .filter(task -> task.resource().leaving())
                .toList();
        if (!broker.clearQueues.isEmpty() && broker.resources().stream().noneMatch(Resource::leaving)) {
            broker.clearQueues.clear();
        }
        if (leaving.isEmpty() && !broker.hasPending()) {
            return Single.just(rest());
        }
        LOG.debug("{}: topology pass for {}", broker.ref(), triggers);
        return tools.locator()
                .find(broker.ref(), !leaving.isEmpty())
                .flatMap(target -> tools.locator().isInOurShard(target)
                        ? run(new Work(tools, engine, broker, target), target, leaving)
                        : Single.just(leaveToItsShard()))
                // Whatever was taken and not finished is found again by a sweep.
                .doOnDispose(broker::sweepSoon)
                .doOnError(error -> broker.sweepSoon())
                .onErrorResumeNext(error -> {
                    if (!(error instanceof ApiException failure)) {
                        return Single.error(error);
                    }
                    LOG.warn("{}: {}; will retry", broker.ref(), failure.getMessage());
                    return Single.just(new Outcome.Failed(failure.retryAfter()));
                });
    }

    /** Should the broker come back to this shard, that starts a sweep. */
    private Outcome leaveToItsShard() {
        broker.handOver();
        return Outcome.DONE;
    }

    private Single<Outcome> run(Work work, Target target, List<Task> leaving) {
        Ledger ledger = new Ledger(work);
        if (hasAnyAdmitted(work)) {
            broker.agreedTo();
        }
        // Those that may not use the broker come last, so that no number of them delays one that may.
        return ledger.record()
                .andThen(Single.defer(() -> new Releases(work, ledger).run(withFewBarred(work, leaving))))
                .flatMap(removals ->
                        target instanceof Target.Present present && (hasWorkOnBroker(work) || !removals.isEmpty())
                                ? online(work, ledger, present.object(), removals)
                                : Single.just(rest()))
                .flatMap(outcome -> reportBarred(work).toSingle(() -> after(outcome)));
    }

    private boolean hasWorkOnBroker(Work work) {
        return broker.hasPending(resource -> !resource.deleting() && work.admits(resource));
    }

    /** What has been reported or put off since the outcome was chosen may bring the next pass forward. */
    private Outcome after(Outcome outcome) {
        return broker.downSince.isEmpty() ? rest() : outcome;
    }

    /** Leaves the other deletions of those that may not use the broker to later passes. */
    private List<Task> withFewBarred(Work work, List<Task> leaving) {
        Map<Boolean, List<Task>> byAdmission =
                leaving.stream().collect(partitioningBy(task -> work.admits(task.resource())));
        List<Task> barred = requireNonNull(byAdmission.get(false));
        int most = mostBarred(work);
        barred.stream().skip(most).forEach(task -> broker.mark(task.resource().ref(), task.urgency()));
        return Stream.concat(
                        requireNonNull(byAdmission.get(true)).stream(),
                        barred.stream().limit(most))
                .toList();
    }

    private int mostBarred(Work work) {
        return broker.downSince.isEmpty() && hasAnyAdmitted(work) ? BARRED_PER_PASS : Integer.MAX_VALUE;
    }

    private Completable reportBarred(Work work) {
        List<Task> barred = broker.take(
                resource -> !resource.deleting() && !work.admits(resource),
                new Batch(mostBarred(work), Long.MAX_VALUE));
        return work.each(barred, resource -> {
            Target.Barrier barrier = work.barrier(resource).orElseThrow();
            if (resource.redirected() && !barrier.brokerRemains()) {
                // What it held has gone with its cluster.
                return work.release(resource);
            }
            Standing standing = barrier.standing();
            return work.report(
                    resource, standing, standing.state() == Standing.State.WAITING ? "" : "FailedCreateOrUpdate");
        });
    }

    private boolean hasAnyAdmitted(Work work) {
        return broker.resources().stream().anyMatch(work::admits);
    }

    private Single<Outcome> online(Work work, Ledger ledger, KubeObject target, List<Task> removals) {
        return Allowance.during(
                        tools.budget(),
                        broker.ref().namespace(),
                        memory -> online(work, ledger, target, removals, memory))
                .onErrorResumeNext(error -> error instanceof TooLargeException
                        ? unavailable(work, target, Problem.standingOf(error), removals)
                        : Single.error(error));
    }

    private Single<Outcome> online(Work work, Ledger ledger, KubeObject target, List<Task> removals, Allowance memory) {
        return tools.locator()
                .endpoint(target)
                .flatMap(endpoint -> {
                    BrokerApi api = new BrokerApi(tools, endpoint);
                    View view = new View(api, broker, sweep, memory);
                    return view.probe().toSingle(() -> Single.defer(() -> converge(work, ledger, api, view, removals)));
                })
                .onErrorResumeNext(error -> error instanceof Problem || error instanceof BrokerException
                        ? Single.just(unavailable(work, target, Problem.standingOf(error), removals))
                        : Single.error(error))
                .flatMap(remainder -> remainder);
    }

    private Single<Outcome> converge(Work work, Ledger ledger, BrokerApi api, View view, List<Task> removals) {
        if (broker.downSince.isPresent()) {
            LOG.info("{}: the management API answers", broker.ref());
            broker.downSince = Optional.empty();
        }
        broker.site = Optional.of(work.site());
        Remover remover = new Remover(work, api);
        return new Declarer(work, api, view, remover)
                .run()
                .andThen(Completable.defer(() -> sweep ? ledger.prune(view) : Completable.complete()))
                .andThen(Completable.defer(() -> remover.run(removals)))
                .toSingle(() -> {
                    if (sweep) {
                        tools.count("sweeps");
                    }
                    return rest();
                });
    }

    /** A failure is tried again. Any other cause lies in Kubernetes, where its end will be seen. */
    private Single<Outcome> unavailable(Work work, KubeObject target, Standing standing, List<Task> removals) {
        boolean failing = standing.state() == Standing.State.FAILING;
        boolean expected = Locator.isKnownToBeDown(target);
        Instant now = tools.now();
        if (failing && broker.downSince.isEmpty()) {
            (expected ? LOG.atDebug() : LOG.atWarn()).log("{}: {}; will retry", broker.ref(), standing.message());
            broker.downSince = Optional.of(now);
        }
        boolean brief = failing && now.isBefore(broker.downSince.orElse(now).plus(tools.grace()));
        List<Task> affected = Stream.concat(
                        removals.stream(),
                        broker.take(resource -> !resource.deleting() && work.admits(resource)).stream())
                .filter(task -> !(brief && task.resource().declared()))
                .toList();
        return work.each(affected, resource -> work.report(resource, standing, warning(standing)))
                .toSingle(() -> {
                    boolean unfinished = broker.hasPending(work::admits);
                    if (!failing) {
                        return rest();
                    }
                    broker.sweepSoon();
                    if (unfinished) {
                        return rest();
                    }
                    // Backing off while a cluster starts would only delay the first pass after it has.
                    return expected ? new Outcome.Again(WHILE_STARTING) : new Outcome.Failed(Duration.ZERO);
                });
    }

    private static String warning(Standing standing) {
        if (standing.cause().equals("ClusterScaledToZero")) {
            return standing.cause();
        }
        return standing.state() == Standing.State.REFUSED ? "FailedCreateOrUpdate" : "";
    }

    private Outcome rest() {
        return new Outcome.Again(broker.untilDue(tools.now()));
    }
}
