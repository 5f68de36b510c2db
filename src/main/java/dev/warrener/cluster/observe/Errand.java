package dev.warrener.cluster.observe;

import dev.warrener.broker.Credentials;
import java.util.List;
import java.util.Optional;

/**
 * Work that involves a broker. It runs beside the passes, so that no pass ever waits for one, and its result wakes the
 * cluster. Doing one twice does no harm.
 */
public sealed interface Errand {
    /** Equal for errands of which one would do. */
    String id();

    /**
     * How to get into the management API of a cluster's pods.
     *
     * @param credentials empty if Vault has them, and they must be read from the pod
     * @param certificates with TLS, the server's own first and then its issuers; "" if they must be read from the pod
     */
    record Access(int port, boolean tls, String pathPrefix, Optional<Credentials> credentials, String certificates) {}

    record TakeSurvey(String id, String subject, List<BrokerPod> pods, int replicas, Access access) implements Errand {}

    /** The change is the value of the marker that came with the new list. */
    record SetPlugins(BrokerPod pod, List<String> plugins, String change) implements Errand {
        @Override
        public String id() {
            return "plugins " + pod.uid() + " " + change;
        }
    }

    record EnableFlags(BrokerPod pod, List<String> flags, Access access) implements Errand {
        @Override
        public String id() {
            return "flags " + flags;
        }
    }

    record Rebalance(BrokerPod pod, String neededAt, Access access) implements Errand {
        @Override
        public String id() {
            return "rebalance " + neededAt;
        }
    }

    /** Lets a broker stop without waiting for its peers. */
    record Release(BrokerPod pod) implements Errand {
        @Override
        public String id() {
            return "release " + pod.uid();
        }
    }
}
