package dev.warrener.cluster.observe;

import dev.warrener.api.Condition;
import dev.warrener.api.Condition.Status;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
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
        Meta meta = cluster.meta();
        boolean hasVersion = meta.annotation(Annotations.VERSION).isPresent() || json.hasNonNull("version");
        return new StoredStatus(value, Objects.equals(value.observedGeneration(), meta.generation()), hasVersion);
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

    /** Whether a poll of the brokers has gone into the status. With all pods ready one has, even if nobody answered. */
    public boolean restsOnAPoll(boolean allPodsReady) {
        Optional<Status> healthy = ConditionType.BrokersHealthy.in(value).map(Condition::status);
        boolean wereReady =
                ConditionType.AllReplicasReady.in(value, Status.True).isPresent();
        return healthy.orElse(Status.Unknown) != Status.Unknown || (allPodsReady && wereReady);
    }

    /** Whether the status waits for pods already, and counts fewer than this many as ready. */
    public boolean awaitsMorePods(int ready) {
        Optional<String> reason = ConditionType.Ready.in(value).map(Condition::reason);
        return isCurrent && value.readyReplicas() < ready && reason.equals(Optional.of(PODS_NOT_READY));
    }

    /** Empty if the status has all pods ready. */
    public Optional<Instant> notAllReadySince() {
        return ConditionType.AllReplicasReady.in(value, Status.False)
                .map(Condition::lastTransitionTime)
                .map(Instant::parse);
    }

    /** A status that cannot be read counts as none. */
    private static ClusterStatus read(JsonNode json) {
        boolean hasTypes = json.path("conditions")
                .valueStream()
                .allMatch(found -> found.path("type").isString());
        try {
            return hasTypes && json.isObject() ? Json.bind(json, ClusterStatus.class) : ClusterStatus.EMPTY;
        } catch (JacksonException e) {
            return ClusterStatus.EMPTY;
        }
    }
}
