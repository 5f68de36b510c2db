package dev.warrener.cluster.observe;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Placement;
import dev.warrener.kube.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one cluster's brokers have said, and how its tasks have ended. */
public final class BrokerState {
    private final PollHistory polls = new PollHistory();
    private final PlacementHistory placements = new PlacementHistory();
    private final Map<String, Optional<TaskFailure>> taskResults = new HashMap<>();
    private boolean membershipChanged;
    private Optional<BootFailure> bootFailure = Optional.empty();
    private Optional<MissingPlugins> missingPlugins = Optional.empty();
    private boolean assumesAllPlugins;
    private Optional<BackedUpCredentials> backedUp = Optional.empty();

    /** Why an attempt at a task failed. The cause is fit for a status. */
    public record TaskFailure(BrokerException.Fault fault, String cause) {}

    private record MissingPlugins(String taskId, List<String> names) {}

    /** Why the broker of a pod does not boot; "" if its log does not say. */
    public record BootFailure(String podUid, String cause) {}

    /** What a restore's pod has fetched. A backup of definitions has neither, and one with Vault has no user. */
    public record BackedUpCredentials(String podUid, Optional<String> cookie, Optional<Credentials> user) {
        @Override
        public String toString() {
            return "BackedUpCredentials[hidden]";
        }
    }

    public PollHistory polls() {
        return polls;
    }

    public PlacementHistory placements() {
        return placements;
    }

    public void setStatuses(NodeStatuses result) {
        polls.add(result);
        membershipChanged = false;
    }

    /** How many names and descriptions are kept of the brokers' answers. */
    public int entries() {
        return polls.entries() + placements.entries();
    }

    /** Forgets the answers, so that nothing is reported or done on them until the brokers are asked again. */
    public void dropAnswers(String why) {
        polls.dropAnswers(why);
        placements.dropAnswers(why);
    }

    public boolean isMembershipChanged() {
        return membershipChanged;
    }

    public Optional<String> bootFailure(BrokerPod pod) {
        Optional<BootFailure> ofThatPod = bootFailure.filter(known -> known.podUid.equals(pod.uid()));
        return ofThatPod.map(BootFailure::cause).filter(cause -> !cause.isEmpty());
    }

    /** Empty until the broker has answered. */
    public Optional<List<String>> missingPlugins(String taskId) {
        return assumesAllPlugins
                ? Optional.of(List.of())
                : missingPlugins.filter(known -> known.taskId().equals(taskId)).map(MissingPlugins::names);
    }

    public void foundMissing(String taskId, List<String> plugins) {
        missingPlugins = Optional.of(new MissingPlugins(taskId, plugins));
    }

    /** A forecast calls this, since it has no broker to ask. */
    public void assumeAllPlugins() {
        assumesAllPlugins = true;
    }

    public Optional<BackedUpCredentials> backedUpCredentials(KubeObject pod) {
        return backedUp.filter(known -> known.podUid().equals(pod.meta().uid()));
    }

    public void fetched(BackedUpCredentials credentials) {
        backedUp = Optional.of(credentials);
    }

    public void failedToBoot(BootFailure failure) {
        bootFailure = Optional.of(failure);
    }

    /** Records a change. A backfill may run while a scale down is blocked, so its older reading is dropped. */
    public void membershipChanged(PlacementReading spent) {
        placements.forget(Placement.Purpose.FILLING);
        placements.setPlacement(spent);
        membershipChanged = true;
    }

    public boolean isDone(String taskId) {
        return Optional.empty().equals(taskResults.get(taskId));
    }

    /** Why the task's last attempt failed, if it did. */
    public Optional<TaskFailure> failure(String taskId) {
        return taskResults.getOrDefault(taskId, Optional.empty());
    }

    /** Returns whether the result differs from that of the last attempt. */
    public boolean setResult(String taskId, Optional<TaskFailure> failure) {
        return !failure.equals(taskResults.put(taskId, failure));
    }

    public void keepResultsOf(Set<String> taskIds) {
        taskResults.keySet().retainAll(taskIds);
    }
}
