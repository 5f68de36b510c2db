package dev.warrener.cluster;

import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plans an imaginary cluster, off the event loop and before the Lease is sought. The first plan loads and introspects
 * the Kubernetes model, which on a busy node would stall the loop for long enough to lose the Lease.
 */
public final class WarmUp {
    private static final String NAME = "warm-up";
    private static final int MOST_ROUNDS = 20;

    private WarmUp() {}

    public static void run(ClusterSettings settings) {
        ObjectNode json = Json.object();
        json.putObject("metadata").put("namespace", NAME).put("name", NAME).put("uid", NAME);
        json.putObject("spec");
        Snapshot snapshot = new Snapshot(
                KubeObject.of(Kind.RABBITMQ_CLUSTER, json),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                true,
                new LookupResults(),
                new ClusterMemory(NAME),
                GeneratedCredentials.draw(),
                Instant.now());
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Lookup> lookups = Planner.plan(snapshot, settings).lookups();
            if (lookups.isEmpty()) {
                return;
            }
            lookups.forEach(question -> answerAsAnEmptyNamespace(question, snapshot));
        }
    }

    private static void answerAsAnEmptyNamespace(Lookup question, Snapshot snapshot) {
        if (question instanceof Lookup.Read read) {
            snapshot.lookups().read(read.ref(), Optional.empty());
        } else if (question instanceof Lookup.ListLabelled list) {
            snapshot.lookups().listed(list.kind(), List.of());
        } else if (question instanceof Lookup.DryRun rehearse) {
            snapshot.memory().dryRuns().record(rehearse.proposal(), Optional.empty(), snapshot.now());
        }
    }
}
