package dev.warrener.cluster.plan;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.health.HealthPoll;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.rollout.RolloutSlot;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Ref;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What to do about a cluster now. The controller answers the questions, or else performs the actions, and plans again;
 * the rest counts only when there are neither.
 *
 * @param actions in order; each may rely on those before it
 * @param tasks all that the cluster has use for, done or not
 * @param status empty if the stored one is right, or is about to be outdated by a survey
 * @param lookAgainAt when the plan would change by the passing of time alone
 * @param awaitsOnlyReadiness whether the ordinary stages of a pod's start can go unnoticed until then
 * @param unchanged the children that need no write
 * @param ownKeys the labels and annotations that we set on children; a change of any other is not our business
 */
public record Plan(
        List<Lookup> lookups,
        List<Action> actions,
        List<BrokerTask> tasks,
        Optional<HealthPoll> poll,
        Optional<ClusterStatus> status,
        Optional<Instant> lookAgainAt,
        boolean awaitsOnlyReadiness,
        List<Ref> unchanged,
        Set<String> ownKeys,
        RolloutSlot turn,
        ClusterGauges gauges) {}
