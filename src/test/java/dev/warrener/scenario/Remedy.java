package dev.warrener.scenario;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the docs tell a person to do about a stall. */
sealed interface Remedy {
    /** The reasons that some step can cause. Any other stall fails the run at once. */
    Set<String> KNOWN_REASONS = Set.of(
            "ScaleDownBlocked",
            "CrashLoopBackOff",
            "UpgradeBlocked",
            "FailedReconcilePVC",
            "PodStuckStopping",
            "RestartBlocked",
            "NodeNotJoined",
            "MajorityLost",
            "QueueWithoutLeader",
            "BrokerNotAnswering");

    /** Some stalls end by themselves, and a person would not act on them sooner than this. */
    Duration HESITATION = Duration.ofSeconds(20);

    record DeleteQueue(Queue queue) implements Remedy {}

    record RevertConfig() implements Remedy {}

    record EnableFeatureFlags() implements Remedy {}

    record SetImage(String image) implements Remedy {}

    record RestoreSize() implements Remedy {}

    record Release(List<Pod> pods) implements Remedy {}

    record AddMembers(Queue queue) implements Remedy {}

    record ReplaceVolume(int ordinal) implements Remedy {}

    record Thaw() implements Remedy {}

    /**
     * A stall, and what the run has done that could explain it.
     *
     * @param otherImage the newest image in use, if the spec asks for another
     * @param lostVolume the node that has lost its volume since the cluster was last Ready
     */
    record Stall(
            String reason,
            String message,
            Duration age,
            boolean misspelt,
            boolean frozen,
            List<Pod> stopping,
            Optional<String> otherImage,
            Optional<Integer> lostVolume) {

        boolean namesPod(int ordinal) {
            return Pattern.compile(Pod.PREFIX + ordinal + "\\b")
                    .matcher(message)
                    .find();
        }

        List<Queue> namedQueues() {
            return Queue.ALL.stream()
                    .filter(queue -> message.contains(queue.name()))
                    .toList();
        }

        boolean hasLasted() {
            return age.compareTo(HESITATION) >= 0;
        }
    }

    /** Empty if nothing that the run has done explains the stall, or not yet. */
    static Optional<Remedy> of(Stall stall) {
        Optional<Remedy> byReason = switch (stall.reason()) {
            case "ScaleDownBlocked" -> deleteQueue(stall);
            case "CrashLoopBackOff" -> endCrashLoop(stall);
            case "UpgradeBlocked" -> unblockUpgrade(stall);
            case "FailedReconcilePVC" -> Optional.of(new RestoreSize());
            case "PodStuckStopping" -> when(stall.frozen(), new Thaw()).or(() -> release(stall));
            case "RestartBlocked" -> bringNodesBack(stall).or(() -> addMembers(stall));
            case "NodeNotJoined" -> bringNodesBack(stall).or(() -> replaceVolume(stall));
            case "MajorityLost", "QueueWithoutLeader" -> bringNodesBack(stall);
            case "BrokerNotAnswering" -> when(stall.frozen(), new Thaw());
            default -> Optional.empty();
        };
        // The reason is that of the first finding, but the message has them all.
        boolean namesKey = stall.misspelt() && stall.message().contains(Resource.MISSPELT_KEY);
        return byReason.or(() -> when(namesKey, new RevertConfig()));
    }

    /** The busy classic queue is on node 0, which never leaves. */
    private static Optional<Remedy> deleteQueue(Stall stall) {
        return stall.namedQueues().stream()
                .filter(queue -> !queue.isReplicated() && !queue.busy())
                .findFirst()
                .map(DeleteQueue::new);
    }

    private static Optional<Remedy> endCrashLoop(Stall stall) {
        return when(stall.misspelt(), new RevertConfig())
                .or(() -> replaceVolume(stall).filter(unused -> stall.message().contains("delete its claim")));
    }

    private static Optional<Remedy> unblockUpgrade(Stall stall) {
        if (stall.message().contains("enable_feature_flag")) {
            return Optional.of(new EnableFeatureFlags());
        }
        boolean due = stall.message().contains("downgrade") || stall.hasLasted();
        return stall.otherImage().filter(image -> due).map(SetImage::new);
    }

    private static Optional<Remedy> release(Stall stall) {
        List<Pod> named = stall.stopping().stream()
                .filter(pod -> stall.namesPod(pod.ordinal()))
                .toList();
        return when(!named.isEmpty(), new Release(named));
    }

    private static Optional<Remedy> bringNodesBack(Stall stall) {
        return when(stall.frozen(), new Thaw())
                .or(() -> when(stall.misspelt(), new RevertConfig()))
                .or(() -> release(stall));
    }

    private static Optional<Remedy> addMembers(Stall stall) {
        return stall.namedQueues().stream()
                .filter(queue -> queue.isReplicated() && stall.hasLasted())
                .findFirst()
                .map(AddMembers::new);
    }

    private static Optional<Remedy> replaceVolume(Stall stall) {
        return stall.lostVolume()
                .filter(ordinal -> stall.namesPod(ordinal) && stall.hasLasted())
                .map(ReplaceVolume::new);
    }

    private static Optional<Remedy> when(boolean condition, Remedy remedy) {
        return condition ? Optional.of(remedy) : Optional.empty();
    }
}
