package dev.warrener.cluster.observe;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.runtime.Conditions;
import java.util.Optional;

/** The conditions of a cluster's status, spelled and ordered as the status has them. */
public enum ConditionType {
    AllReplicasReady,
    ClusterAvailable,
    NoWarnings,
    ReconcileSuccess,
    Ready,
    Reconciling,
    Stalled,
    RestartPending,
    TemplateCurrent,
    BrokersHealthy;

    public boolean is(Condition condition) {
        return name().equals(condition.type());
    }

    /** The condition of this type, if the status has one with that value. */
    public Optional<Condition> in(ClusterStatus status, Condition.Status value) {
        return in(status).filter(condition -> condition.status() == value);
    }

    public Optional<Condition> in(ClusterStatus status) {
        return Conditions.find(status.conditions(), name());
    }
}
