package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.cluster.task.PodBrokers;
import io.reactivex.rxjava3.core.Completable;
import java.time.Duration;
import java.util.List;

/**
 * Keeps the running nodes from deleting their classic queues' messages while a node that has lost its volume boots. The
 * script {@code guard-vhosts.erl} says how that would happen.
 */
public final class VhostGuardStep {
    /** A node that takes longer is not booting. Each new start of its container renews the guard. */
    private static final Duration LONGEST_BOOT = Duration.ofMinutes(15);

    /** Suspends one node's checks of its vhosts. They resume by themselves, with or without an operator. */
    public record GuardVhosts(BrokerPod pod, List<String> emptyNodes, List<String> boots) implements BrokerTask {
        @Override
        public String id() {
            return "guard " + pod.uid() + pod.runningSince() + boots;
        }

        @Override
        public String lane() {
            return "guard " + pod.uid();
        }

        @Override
        public Completable run(PodBrokers brokers, BrokerState state) {
            return brokers.shell(pod).guardVhosts(emptyNodes, LONGEST_BOOT);
        }
    }

    private VhostGuardStep() {}

    public static StepResult plan(RunningCluster cluster) {
        List<BrokerPod> empty = cluster.pods().owned().stream()
                .filter(pod -> pod.startedEmpty() && !pod.ready() && !pod.stopping())
                .filter(pod -> !PendingBackfill.isAdded(cluster.object(), pod.ordinal()))
                .filter(pod -> PendingBackfill.isStillEmpty(cluster.snapshot(), pod))
                .toList();
        if (empty.isEmpty() || PendingBackfill.storedOn(cluster.object()).isEmpty()) {
            return StepResult.NONE;
        }
        List<String> nodes =
                empty.stream().map(pod -> cluster.names().node(pod.ordinal())).toList();
        List<String> boots =
                empty.stream().map(pod -> pod.uid() + pod.runningSince()).toList();
        return StepResult.all(
                cluster.pods().ownedAndReady().stream().map(pod -> StepResult.run(new GuardVhosts(pod, nodes, boots))));
    }
}
