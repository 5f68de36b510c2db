package dev.warrener.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Starts Kubernetes' own StatefulSet and EndpointSlice controllers, and stands in for the scheduler, the kubelets and
 * DNS. A pod goes through the stages of a real one, seconds apart, so that no operator sees them as one change.
 */
final class SimulatedNodes {
    private static final String PODS = Site.path("v1", "pods");
    private static final String BINDING = Site.json("{metadata: {name: POD}, target: {name: node}}");
    private static final String STATUS = Site.json("""
            status:
              phase: Running
              podIP: ADDRESS
              podIPs: [{ip: ADDRESS}]
              conditions:
                - {type: PodScheduled, status: "True", lastTransitionTime: NOW}
                - {type: Ready, status: "CONDITION", lastTransitionTime: NOW}
              containerStatuses:
                - {name: rabbitmq, image: rabbitmq, imageID: "", restartCount: 0, ready: true, state: {running: {startedAt: STARTED}}}
            """);

    private final Http api;
    private final ScheduledExecutorService kubelets = Executors.newScheduledThreadPool(Load.USUAL_CONCURRENCY);
    private final Map<String, String> addresses = new HashMap<>();
    private final Set<String> starting = new HashSet<>();
    private final Set<String> stopping = new HashSet<>();
    private final Map<String, String> startedAt = new ConcurrentHashMap<>();
    private final Set<String> ready = ConcurrentHashMap.newKeySet();
    private final SimulatedManagement management = new SimulatedManagement(ready::contains);

    SimulatedNodes(Site site, int clusters, List<String> moreControllers) {
        api = site.api();
        Site.write(site.folder().resolve("hosts"), hosts(clusters), StandardOpenOption.APPEND);
        api.post("/api/v1/nodes", Site.json("metadata: {name: node}"));
        Load.each(clusters, this::spareExec);
        api.watch(PODS, "", this::changed);

        String controllers = Stream.concat(Stream.of("statefulset", "endpointslice"), moreControllers.stream())
                .collect(joining(","));
        Site.launch(
                new ProcessBuilder(
                        "kube-controller-manager",
                        "--kubeconfig=" + System.getenv("KUBECONFIG"),
                        "--controllers=" + controllers,
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--kube-api-qps=200",
                        "--kube-api-burst=400"),
                site.folder().resolve("controllers.log"));
    }

    int readyPods() {
        return ready.size();
    }

    long managementRequests() {
        return management.requests();
    }

    void evict(String pod) {
        ready.remove(pod);
        api.send("DELETE", PODS + "/" + pod, "");
    }

    /** As if its probe had failed, or passed again. */
    void report(String pod, boolean isReady) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String status = STATUS.replace("ADDRESS", addresses.get(pod))
                .replace("NOW", now)
                .replace("STARTED", startedAt.computeIfAbsent(pod, unused -> now))
                .replace("CONDITION", isReady ? "True" : "False");
        if (isReady) {
            ready.add(pod);
        } else {
            ready.remove(pod);
        }
        api.send("PATCH", PODS + "/" + pod + "/status", status);
    }

    /** There is no exec here. Without this annotation the upstream operator does not try one on a new cluster. */
    void spareExec(int cluster) {
        api.send(
                "PATCH",
                Site.path("apps/v1", "statefulsets/" + Fleet.name(cluster) + "-server"),
                "{\"metadata\": {\"annotations\": {\"rabbitmq.com/createdAt\": null}}}");
    }

    private void changed(JsonNode event) {
        JsonNode metadata = event.at("/object/metadata");
        String pod = metadata.get("name").asString();
        String uid = metadata.get("uid").asString();
        if (event.get("type").asString().equals("DELETED")) {
            starting.remove(uid);
            stopping.remove(uid);
        } else if (metadata.has("deletionTimestamp")) {
            if (stopping.add(uid)) {
                after(0, () -> report(pod, false));
                after(1, () -> api.send("DELETE", PODS + "/" + pod + "?gracePeriodSeconds=0", ""));
            }
        } else if (starting.add(uid)) {
            startedAt.remove(pod);
            after(0, () -> start(pod));
        }
    }

    /** The pods of one cluster become ready a second apart. */
    private void start(String pod) {
        api.send("POST", PODS + "/" + pod + "/binding", BINDING.replace("POD", pod));
        int ordinal = Integer.parseInt(pod.substring(pod.length() - 1));
        after(1, () -> {
            report(pod, false);
            after(2 + ordinal, () -> report(pod, true));
        });
    }

    private void after(int seconds, Runnable step) {
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS, kubelets).execute(step);
    }

    private String hosts(int clusters) {
        StringBuilder lines = new StringBuilder();
        for (int cluster = 0; cluster < clusters; cluster++) {
            String name = Fleet.name(cluster);
            for (int ordinal = 0; ordinal < Fleet.NODES; ordinal++) {
                String pod = Fleet.pod(cluster, ordinal);
                String address = "10.200.%d.%d".formatted(addresses.size() / 250, 1 + addresses.size() % 250);
                addresses.put(pod, address);
                lines.append("%s %s.%s-nodes.%s.svc\n".formatted(address, pod, name, Site.NAMESPACE));
            }
            lines.append("%s %s.%s.svc\n".formatted(addresses.get(Fleet.pod(cluster, 0)), name, Site.NAMESPACE));
        }
        return lines.toString();
    }
}
