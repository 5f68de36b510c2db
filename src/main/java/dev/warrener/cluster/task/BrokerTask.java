package dev.warrener.cluster.task;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.PlacementReading;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Work that involves a broker, or follows from one. It runs beside the passes, so that no pass ever waits for one, and its result wakes the
 * cluster. Doing one twice does no harm.
 */
public sealed interface BrokerTask {
    /** Equal for errands of which one would do. */
    String id();

    /** Equal for errands that must wait for each other. */
    default String lane() {
        return getClass().getSimpleName();
    }

    /** Why an attempt failed. The cause is fit for a status. */
    record Failure(BrokerException.Fault fault, String cause) {}

    /**
     * How to get into the management API of a cluster's pods.
     *
     * @param credentials empty if they must be read from the pod: Vault has them, or their Secret is gone
     * @param certificates with TLS, the server's own first and then its issuers; "" if they must be read from the pod
     */
    record Access(int port, boolean tls, String pathPrefix, Optional<Credentials> credentials, String certificates) {}

    /**
     * Asks the pods' brokers about themselves.
     *
     * @param deprecationsInterval how long a list of deprecated features lasts; empty if none is wanted
     * @param askBooting whether to go through exec to a pod that is not ready and does not listen yet
     * @param keptQuorumStatus stands in for the one that the answers would give
     */
    record ReadNodeStatuses(
            String id,
            String subject,
            List<BrokerPod> pods,
            int replicas,
            Access access,
            Optional<Duration> deprecationsInterval,
            boolean askBooting,
            Optional<String> keptQuorumStatus)
            implements BrokerTask {}

    /** Replaces the stock from that time, which is the epoch if there is none. */
    record ReadPlacement(String subject, Instant replaces, BrokerPod via, List<String> nodes, Placement.Purpose purpose)
            implements BrokerTask {
        @Override
        public String id() {
            return "inventory " + subject + replaces;
        }

        /**
         * Whether the stock has changed while this waited for its turn. Taking it anyway would keep the moves that follow
         * from that stock waiting until they are too old, and with a slow broker that would repeat for ever.
         */
        public boolean isOvertakenBy(PlacementReading latest) {
            return latest.subject().equals(subject) && !latest.at().equals(replaces);
        }
    }

    /** A change of membership. It is tried once, and then decided anew from a new inventory. */
    sealed interface MembershipChange extends BrokerTask {
        /** The inventory that it rests on. */
        PlacementReading reading();

        @Override
        default String id() {
            return "reshape " + reading().subject() + " " + reading().at();
        }
    }

    record MoveMembers(PlacementReading reading, BrokerPod via, List<Placement.Move> moves) implements MembershipChange {}

    /**
     * Takes a node that holds nothing out of the cluster, and resets it.
     *
     * @param lossAccepted whether the user lets the messages go that it keeps outside queues
     */
    record RemoveNode(PlacementReading reading, BrokerPod via, BrokerPod pod, String node, boolean lossAccepted)
            implements MembershipChange {}

    /** For a removed node that joined again before its pod went. */
    record ForgetNode(PlacementReading reading, BrokerPod via, String node) implements MembershipChange {}

    /** Puts a node back in service whose removal was begun and has been called off. */
    record ReviveNode(BrokerPod pod) implements BrokerTask {
        @Override
        public String id() {
            return "revive " + pod.uid();
        }
    }

    /**
     * Joins a node that has formed a cluster of its own to the real one, if it proves to be empty.
     *
     * @param companions the other nodes of that cluster, which must prove to be empty too
     */
    record RejoinNode(
            BrokerPod pod, String node, boolean stillEmpty, List<BrokerPod> companions, BrokerPod via, String viaNode)
            implements BrokerTask {
        @Override
        public String id() {
            return "rejoin " + pod.uid() + " out of " + closes().size();
        }

        public List<BrokerPod> closes() {
            return Stream.concat(Stream.of(pod), companions.stream()).toList();
        }
    }

    /**
     * Frees a node that is not ready of what the operator has left it with: a rejoin or a removal that was cut short, or
     * a size hint that has been lowered since it booted.
     *
     * @param booted whether its broker answers. One that is still booting may yet read the old hint
     */
    record ReopenNode(BrokerPod pod, int sizeHint, boolean booted) implements BrokerTask {
        @Override
        public String id() {
            return "reopen " + pod.uid() + pod.runningSince() + sizeHint + booted;
        }

        @Override
        public String lane() {
            return "reopen " + pod.uid();
        }
    }

    /** Reads the log of a broker that keeps ending for the cause. */
    record ReadBootFailure(BrokerPod pod) implements BrokerTask {
        @Override
        public String id() {
            return "boot failure " + pod.uid();
        }
    }

    record SetUser(BrokerPod via, Credentials user, String fingerprint) implements BrokerTask {
        @Override
        public String id() {
            return "user " + fingerprint;
        }
    }

    /** The change is the value of the marker that came with the new list. */
    record SetPlugins(BrokerPod pod, List<String> plugins, String change) implements BrokerTask {
        @Override
        public String id() {
            return "plugins " + pod.uid() + " " + change;
        }
    }

    /** Asks a broker which of these plugins it does not have. */
    record FindPlugins(BrokerPod pod, List<String> plugins) implements BrokerTask {
        @Override
        public String id() {
            return "find plugins " + pod.uid() + plugins;
        }
    }

    record EnableFlags(BrokerPod pod, List<String> flags, Access access) implements BrokerTask {
        @Override
        public String id() {
            return "flags " + flags;
        }
    }

    record Rebalance(BrokerPod pod, String neededAt, Access access) implements BrokerTask {
        @Override
        public String id() {
            return "rebalance " + neededAt;
        }
    }

    /** Tells a pod's preStop hook that the quorum has just been checked. */
    record AllowRestart(BrokerPod pod) implements BrokerTask {
        @Override
        public String id() {
            return "allow " + pod.uid() + (pod.stopping() ? " again" : "");
        }
    }

    /**
     * Touches the namespace, if it is being deleted. Kubernetes deletes its pods first, and comes back for the rest only
     * after half their grace period, at its next resync, or when the namespace changes.
     */
    record NudgeNamespace(String namespace) implements BrokerTask {
        @Override
        public String id() {
            return "nudge";
        }
    }

    /** Lets a broker stop without waiting for its peers, since they are going too. */
    record SkipPreStop(BrokerPod pod) implements BrokerTask {
        @Override
        public String id() {
            return "release " + pod.uid();
        }

        /** A pod that cannot be reached must not keep the others waiting. */
        @Override
        public String lane() {
            return id();
        }
    }
}
