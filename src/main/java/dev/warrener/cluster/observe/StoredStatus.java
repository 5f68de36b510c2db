package dev.warrener.cluster.observe;

import dev.warrener.api.Condition;
import dev.warrener.api.Condition.Status;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A cluster's status as it is stored. It outlasts the operator's process and a {@code kubectl replace}, so steps read
 * from it what a new process must not find out again.
 *
 * @param isCurrent whether it describes the cluster's present generation
 * @param hasHeardBrokers whether a broker of this cluster has ever answered
 */
public record StoredStatus(ClusterStatus value, boolean isCurrent, boolean hasHeardBrokers) {
    public static final String LOCKED_OUT = "LockedOut";
    public static final String PODS_NOT_READY = "PodsNotReady";

    public static StoredStatus of(KubeObject cluster) {
        JsonNode json = cluster.status();
        ClusterStatus value = read(json);
        return new StoredStatus(
                value,
                Objects.equals(value.observedGeneration(), cluster.meta().generation()),
                cluster.meta().annotation(Annotations.VERSION).isPresent() || json.hasNonNull("version"));
    }

    /** Whether the brokers have answered, and have accepted the default user. */
    public boolean hasLoggedIn() {
        return value.version() != null
                && value.conditions().stream().noneMatch(condition -> LOCKED_OUT.equals(condition.reason()));
    }

    public boolean isStalledOn(String reason) {
        return ConditionType.Stalled.in(value, Status.True)
                .filter(stalled -> reason.equals(stalled.reason()))
                .isPresent();
    }

    public boolean hasAllPodsReady() {
        return ConditionType.AllReplicasReady.in(value, Status.True).isPresent();
    }

    public boolean restsOnBrokers() {
        return ConditionType.BrokersHealthy.in(value)
                .filter(healthy -> healthy.status() != Status.Unknown)
                .isPresent();
    }

    /** Whether the status waits for pods already, and counts fewer than this many as ready. */
    public boolean awaitsMorePods(int ready) {
        return isCurrent
                && value.readyReplicas() < ready
                && ConditionType.Ready.in(value)
                        .filter(found -> PODS_NOT_READY.equals(found.reason()))
                        .isPresent();
    }

    /** Empty if the status has all pods ready. */
    public Optional<Instant> notAllReadySince() {
        return ConditionType.AllReplicasReady.in(value, Status.False)
                .map(Condition::lastTransitionTime)
                .map(Instant::parse);
    }

    /** A status that cannot be read counts as none. */
    private static ClusterStatus read(JsonNode json) {
        try {
            return json.asOptional()
                    .filter(status -> status.path("conditions")
                            .valueStream()
                            .allMatch(condition -> condition.path("type").isString()))
                    .map(status -> Json.bind(status, ClusterStatus.class))
                    .orElse(ClusterStatus.EMPTY);
        } catch (JacksonException e) {
            return ClusterStatus.EMPTY;
        }
    }
}
