package dev.warrener.cluster;

import dev.warrener.broker.NodeReport;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.validate.ClusterSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What only the running operator knows about a cluster, for the command line. It is served to whoever can reach the
 * metrics, so it names objects and fields and never holds their values.
 *
 * @param uid of the cluster that the rest is about; "" if this process has not reconciled one of that name
 * @param passes the latest reconciles, oldest first. This name and {@code policy} are part of the served JSON
 * @param brokers by pod name, as they last answered
 */
public record Diagnostics(
        boolean leading,
        ClusterSettings policy,
        String uid,
        List<ReconcileHistory.Entry> passes,
        Optional<ReconcileHistory.Restart> lastRestart,
        Map<String, Broker> brokers) {
    /** The route, which goes on with {@code NAMESPACE/NAME}. */
    public static final String PATH = "/clusters/";

    /** What an upgrade depends on. */
    public record Broker(String version, String erlang, NodeReport.Flags flags) {}

    static Diagnostics ofUnknown(boolean leading, ClusterSettings policy) {
        return new Diagnostics(leading, policy, "", List.of(), Optional.empty(), Map.of());
    }

    static Diagnostics of(
            ClusterSettings policy, String uid, ReconcileHistory history, Optional<NodeStatuses> statuses) {
        Map<String, Broker> brokers = new TreeMap<>();
        statuses.map(NodeStatuses::reports).orElse(Map.of()).forEach((pod, report) -> {
            if (report.running()) {
                brokers.put(pod, new Broker(report.version(), report.erlang(), report.flags()));
            }
        });
        return new Diagnostics(true, policy, uid, history.entries(), history.lastRestart(), brokers);
    }
}
