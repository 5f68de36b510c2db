package dev.warrener.cluster.observe;

import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Applied;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What earlier reconciles of one cluster wrote, and how they ended. */
public final class PreviousReconciles {
    private final Map<Ref, Applied> applied = new HashMap<>();
    private Set<String> ownKeys = Set.of();
    private Optional<Instant> teardownWaitsSince = Optional.empty();
    private List<OperationStatus> operations = List.of();
    private String lastFailure = "";
    private int conflicts;
    private boolean begun;
    private boolean creating;
    private boolean awaitsOnlyReadiness;

    /** Returns whether this is the first reconcile. */
    public boolean began() {
        boolean first = !begun;
        begun = true;
        awaitsOnlyReadiness = false;
        return first;
    }

    /** Whether a new cluster's first reconcile is under way, and has yet to make its last plan. */
    public boolean isCreating() {
        return creating;
    }

    public void setCreating(boolean isCreating) {
        creating = isCreating;
    }

    /** Whether the last reconcile has left nothing to do until a pod is ready, and no other has begun. */
    public boolean awaitsOnlyReadiness() {
        return awaitsOnlyReadiness;
    }

    /** Records a reconcile that came to its end, and the labels and annotations that it wants on children. */
    public void converged(Set<String> keys, boolean onlyReadiness) {
        awaitsOnlyReadiness = onlyReadiness;
        ownKeys = Set.copyOf(keys);
        conflicts = 0;
        lastFailure = "";
    }

    public boolean mayBeOwnKey(String key) {
        return ownKeys.isEmpty() || ownKeys.contains(key);
    }

    /** Returns how many reconciles have ended in a conflict since one last came to its end. */
    public int conflicted() {
        return ++conflicts;
    }

    /** Returns whether the cause is another than last time. */
    public boolean failedWith(String cause) {
        boolean isNew = !cause.equals(lastFailure);
        lastFailure = cause;
        return isNew;
    }

    /** When this process first started the tasks that tell the pods, so that no downtime or failed write is counted. */
    public Optional<Instant> teardownWaitsSince() {
        return teardownWaitsSince;
    }

    public void teardownWaits(Instant now) {
        teardownWaitsSince = teardownWaitsSince.or(() -> Optional.of(now));
    }

    /** Restarts the teardown's wait when a pod is labelled, since the label needs time to reach the pod. */
    public void labelling() {
        teardownWaitsSince = Optional.empty();
    }

    /** Those of the last status that was written, if the CRD has dropped them. */
    public List<OperationStatus> operations() {
        return operations;
    }

    public void keepOperations(List<OperationStatus> dropped) {
        operations = dropped;
    }

    public Optional<Applied> lastWrite(Ref child) {
        return Optional.ofNullable(applied.get(child));
    }

    public void wrote(Ref child, Applied write) {
        applied.put(child, write);
    }

    /** Forgets a child that the operator has deleted, so that its absence is not taken for drift. */
    public void deleted(Ref child) {
        applied.remove(child);
    }
}
