package dev.warrener.cluster.plan;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.broker.NodeApi;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.admit.Reasons;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Errand;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.cluster.render.Blueprint;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** What is asked of the brokers themselves, and what is noted when they have answered. */
final class FollowUps {
    private static final Duration SURVEY_WAIT = Duration.ofSeconds(8);
    private static final Duration RESURVEY_WHEN_UNWELL = Duration.ofSeconds(30);

    private final Draft draft;
    private final Snapshot snapshot;
    private final Blueprint blueprint;
    private final Pods pods;
    private final Policy policy;

    FollowUps(Draft draft, Blueprint blueprint, Pods pods, Policy policy) {
        this.draft = draft;
        this.snapshot = draft.snapshot();
        this.blueprint = blueprint;
        this.pods = pods;
        this.policy = policy;
    }

    /** Returns whether a survey is about to come in that the status should wait for, so as to be written once. */
    boolean plan() {
        applyPlugins();
        Optional<Errand.Access> access = ManagementAccess.of(blueprint, draft.inquiry());
        if (access.isEmpty()) {
            return false;
        }
        List<BrokerPod> reachable =
                pods.owned().stream().filter(BrokerPod::ready).toList();
        String subject = pods.wanted() + reachable.stream().map(BrokerPod::uid).collect(joining(" ", ":", ""));
        Optional<Survey> current =
                snapshot.memory().survey().filter(survey -> survey.subject().equals(subject));
        // While a pod stops, any answer would be outdated within seconds.
        if (!reachable.isEmpty()
                && !pods.anyStopping()
                && current.filter(survey -> !isDue(survey)).isEmpty()) {
            String id = "survey " + subject + " after "
                    + snapshot.memory().survey().map(Survey::at).orElse(Instant.EPOCH);
            draft.errands.add(new Errand.TakeSurvey(id, subject, reachable, pods.wanted(), access.get()));
        }
        if (!pods.settled() || reachable.isEmpty()) {
            return false;
        }
        rebalance(reachable.get(0), access.get());
        current.ifPresent(survey -> {
            survey.versions().ifPresent(this::noteVersions);
            enableFlags(survey, reachable.get(0), access.get());
        });
        Instant readySince = reachable.stream()
                .flatMap(pod -> pod.readySince().stream())
                .max(Instant::compareTo)
                .orElseThrow();
        return current.isEmpty()
                && Report.isOfCurrentGeneration(snapshot)
                && !draft.reached(readySince.plus(SURVEY_WAIT));
    }

    private boolean isDue(Survey survey) {
        boolean unwell = pods.allReady() && survey.quorumStatus().startsWith("quorum-critical");
        Duration interval = unwell ? RESURVEY_WHEN_UNWELL : policy.surveyInterval();
        // Up to a tenth more, fixed for each cluster, so that a fleet does not ask all at once.
        Duration spread = interval.multipliedBy(
                        Math.floorMod(blueprint.meta().uid().hashCode(), 100))
                .dividedBy(1000);
        return draft.reached(survey.at().plus(interval).plus(spread));
    }

    /** Done pod by pod. The marker goes when every pod has had it, since one that is starting may have read the old list. */
    private void applyPlugins() {
        Optional<KubeObject> configMap = draft.inquiry().child(blueprint.names().pluginsConf());
        Optional<String> change = configMap.flatMap(found -> found.meta().annotation(Marks.PLUGINS_UPDATED));
        if (change.isEmpty()) {
            return;
        }
        List<Errand> errands = pods.owned().stream()
                .filter(pod -> pod.ready() && pods.revision().isPresent())
                // A pod that we are about to replace would be asked for a plugin whose settings it lacks.
                .filter(pod -> !pods.isOutdated(pod) || !blueprint.operatorRestartsPods())
                .<Errand>map(pod -> new Errand.SetPlugins(pod, blueprint.plugins(), change.get()))
                .toList();
        draft.errands.addAll(errands);
        if (errands.size() == pods.wanted()
                && pods.allReady()
                && errands.stream().allMatch(snapshot.memory()::isDone)) {
            draft.step(Action.Mark.annotation(
                    configMap.get(), Marks.PLUGINS_UPDATED, null, "every node has the new plugins"));
            return;
        }
        draft.waits.add(new Finding("ApplyingPlugins", "Changing the plugins on the running nodes"));
        errands.stream()
                .flatMap(errand -> snapshot.memory().failure(errand).stream())
                .findFirst()
                .ifPresent(failure -> draft.refusals.add(new Refusal(
                        "spec.rabbitmq.additionalPlugins",
                        Reasons.PLUGINS,
                        failure + ". Check that the image has every plugin in the list")));
    }

    private void rebalance(BrokerPod pod, Errand.Access access) {
        blueprint.meta().annotation(Marks.REBALANCE_NEEDED).ifPresent(neededAt -> {
            if (blueprint.spec().skipPostDeploySteps()
                    || isDone(new Errand.Rebalance(pod, neededAt, access), "RebalanceFailed")) {
                draft.step(Action.Mark.annotation(
                        snapshot.cluster(), Marks.REBALANCE_NEEDED, null, "no rebalance is pending any more"));
            }
        });
    }

    /** Only when asked, since it cannot be undone. A new cluster has its stable flags on from RabbitMQ itself. */
    private void enableFlags(Survey survey, BrokerPod pod, Errand.Access access) {
        if (blueprint.spec().autoEnableAllFeatureFlags()
                && !survey.disabledFlags().isEmpty()
                && !isDone(new Errand.EnableFlags(pod, survey.disabledFlags(), access), "FeatureFlagsNotEnabled")) {
            draft.waits.add(
                    new Finding("EnablingFeatureFlags", "Enabling " + String.join(", ", survey.disabledFlags())));
        }
    }

    private boolean isDone(Errand errand, String warningIfFailed) {
        draft.errands.add(errand);
        snapshot.memory()
                .failure(errand)
                .ifPresent(failure -> draft.warnings.add(new Finding(warningIfFailed, failure)));
        return snapshot.memory().isDone(errand);
    }

    private void noteVersions(NodeApi.Versions versions) {
        Map<String, String> wanted =
                Map.of(Marks.VERSION, versions.rabbitmq(), Marks.ERLANG_VERSION, versions.erlang());
        if (!blueprint.meta().annotations().entrySet().containsAll(wanted.entrySet())) {
            ObjectNode metadata = Json.object().set("annotations", Json.tree(wanted));
            draft.step(
                    new Action.Mark(snapshot.cluster(), metadata, "the brokers run RabbitMQ " + versions.rabbitmq()));
        }
    }
}
