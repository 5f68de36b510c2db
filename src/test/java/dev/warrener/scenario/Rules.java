package dev.warrener.scenario;

import dev.warrener.scenario.Step.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the steps so far allow next. The operator is not to blame for what the docs forbid.
 *
 * @param counts the replicas that were asked for at the creation and after each step
 * @param version the newest that was asked for
 * @param settled no pod has had a reason to stop since the cluster was last Ready
 * @param recovering a volume has been lost since the cluster was last Ready
 */
record Rules(List<Integer> counts, String version, int gibibytes, boolean settled, boolean recovering) {
    static final int MOST_REPLICAS = 5;

    static Rules atStart(String version, int replicas) {
        return new Rules(List.of(replicas), version, 1, true, false);
    }

    /** Throws at the first step that is not allowed, as may happen when a scenario is shrunk by hand. */
    static void check(Scenario scenario) {
        Rules rules = atStart(scenario.version(), scenario.replicas());
        for (Step step : scenario.steps()) {
            Optional<String> objection = rules.objection(step.action());
            if (objection.isPresent()) {
                throw new IllegalArgumentException(Notation.write(step) + " is not allowed: " + objection.get());
            }
            rules = rules.after(step);
        }
    }

    int replicas() {
        return counts.get(counts.size() - 1);
    }

    Optional<String> objection(Action action) {
        if (action instanceof Action.OldExport export && export.afterStep() >= counts.size()) {
            return Optional.of("that step has not been taken yet");
        }
        if (countsSetBy(action).stream().anyMatch(count -> count < 0 || count > MOST_REPLICAS)) {
            return Optional.of("a cluster has from 0 to " + MOST_REPLICAS + " replicas");
        }
        if (podOf(action).filter(ordinal -> ordinal >= replicas()).isPresent()) {
            return Optional.of("there is no such pod");
        }
        if (action instanceof Action.Flip flip && flip.counts().get(0) >= replicas()) {
            return Optional.of("a flip starts with a scale down");
        }
        if (action instanceof Action.Upgrade upgrade && !newerVersions().contains(upgrade.version())) {
            return Optional.of("the versions after " + version + " are " + newerVersions());
        }
        if (action instanceof Action.LoseVolume && (replicas() < 3 || !settled)) {
            return Optional.of("a volume is lost only on a Ready cluster of three or more");
        }
        if (recovering && stopsANodeUnasked(action)) {
            return Optional.of("after a lost volume, no other node is touched before Ready");
        }
        return Optional.empty();
    }

    List<String> newerVersions() {
        return Scenario.VERSIONS.subList(Scenario.VERSIONS.indexOf(version) + 1, Scenario.VERSIONS.size());
    }

    Rules after(Step step) {
        Action action = step.action();
        List<Integer> set = countsSetBy(action);
        List<Integer> allCounts = new ArrayList<>(counts);
        allCounts.add(set.isEmpty() ? replicas() : set.get(set.size() - 1));
        boolean ready = step.await() == Await.READY;
        return new Rules(
                List.copyOf(allCounts),
                action instanceof Action.Upgrade upgrade ? upgrade.version() : version,
                action instanceof Action.Grow grow ? grow.gibibytes() : gibibytes,
                ready || (settled && leavesPodsAlone(action)),
                !ready && (recovering || action instanceof Action.LoseVolume));
    }

    private List<Integer> countsSetBy(Action action) {
        if (action instanceof Action.Scale scale) {
            return List.of(scale.replicas());
        } else if (action instanceof Action.Flip flip) {
            return flip.counts();
        } else if (action instanceof Action.Replace replace) {
            return List.of(replace.replicas());
        } else if (action instanceof Action.OldExport export) {
            return List.of(counts.get(export.afterStep()));
        }
        return List.of();
    }

    private static Optional<Integer> podOf(Action action) {
        if (action instanceof Action.Drain drain) {
            return Optional.of(drain.ordinal());
        } else if (action instanceof Action.DeletePod delete) {
            return Optional.of(delete.ordinal());
        } else if (action instanceof Action.LoseVolume lose) {
            return Optional.of(lose.ordinal());
        } else if (action instanceof Action.Freeze freeze) {
            return Optional.of(freeze.ordinal());
        } else if (action instanceof Action.Alarm alarm) {
            return Optional.of(alarm.ordinal());
        }
        return Optional.empty();
    }

    /** Restarts, evictions and scale downs are not among these: the operator must hold them until they are safe. */
    private boolean stopsANodeUnasked(Action action) {
        return action instanceof Action.DeletePod
                || action instanceof Action.DeleteStatefulSet
                || action instanceof Action.Freeze
                || countsSetBy(action).contains(0);
    }

    private boolean leavesPodsAlone(Action action) {
        return action instanceof Action.Rotate
                || action instanceof Action.Grow
                || action instanceof Action.Alarm
                || action instanceof Action.KillOperator
                || action.equals(new Action.Replace(replicas()));
    }
}
