package dev.warrener.testing;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.NamespacedKubernetesClient;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A namespace that one test owns. Closing it ends all that the test started in it. */
public final class TestNamespace extends RawApi implements AutoCloseable {
    private static final int LOG_LINES_SHOWN = 40;

    private final List<OperatorProcess> operators = new CopyOnWriteArrayList<>();
    private final Map<String, Mirror> mirrors = new HashMap<>();
    private final AuditLog auditLog;
    private SimulatedKubelet kubelet;

    private TestNamespace(String name) {
        super(TestCluster.admin().adapt(NamespacedKubernetesClient.class).inNamespace(name), name);
        auditLog = new AuditLog(this);
    }

    /** For a second namespace, or a property test. Other tests get theirs as a parameter. */
    public static TestNamespace create(String purpose) {
        String letters = purpose.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
        String suffix = UUID.randomUUID().toString().substring(0, 5);
        return named(letters.substring(0, Math.min(letters.length(), 20)) + "-" + suffix);
    }

    /** For objects that fit one name only. No two tests that run together may use the same. */
    public static TestNamespace named(String name) {
        var namespace = new TestNamespace(name);
        namespace.awaitGone("Namespace", name);
        namespace.apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(namespace.name()));
        Wait.until(
                "pods can be created",
                () -> namespace.find("ServiceAccount", "default").isPresent());
        return namespace;
    }

    /** An operator for this namespace that is not yet started, so that it can be given settings. */
    public OperatorProcess operator() {
        ClassArchive.ensure();
        return newOperator();
    }

    OperatorProcess newOperator() {
        var operator = new OperatorProcess(this, operators.size());
        operators.add(operator);
        return operator;
    }

    public OperatorProcess startOperator() {
        return operator().start();
    }

    /** The requests of this namespace's operators. */
    public AuditLog auditLog() {
        return auditLog;
    }

    /** Starts the simulated kubelet on first use. Until then, pods and claims stay Pending. */
    public synchronized SimulatedKubelet kubelet() {
        if (kubelet == null) {
            kubelet = new SimulatedKubelet(this);
        }
        return kubelet;
    }

    /** For what is read too often to be asked of the server. */
    public Mirror mirror(String kind) {
        synchronized (mirrors) {
            return mirrors.computeIfAbsent(kind, unused -> new Mirror(this, kind));
        }
    }

    public Brokers brokers(String cluster) {
        return new Brokers(this, cluster);
    }

    /** Waits until the RabbitmqCluster is Ready at its current generation, and returns it. */
    public JsonNode awaitReady(String cluster) {
        awaitCondition(cluster, "Ready", "True");
        return get("RabbitmqCluster", cluster);
    }

    /** Waits until a RabbitmqCluster has the condition at its current generation, and returns the condition. */
    public JsonNode awaitCondition(String cluster, String type, String status) {
        return awaitCondition("RabbitmqCluster", cluster, type, status);
    }

    public JsonNode awaitCondition(String kind, String name, String type, String status) {
        JsonNode resource = await(
                kind,
                name,
                "has " + type + "=" + status + " at its current generation",
                found -> isObserved(found)
                        && condition(found, type).path("status").asString("").equals(status));
        return condition(resource, type);
    }

    /** Waits until the status of the RabbitmqCluster is that of its current generation, and returns it. */
    public JsonNode awaitObserved(String cluster) {
        return await("RabbitmqCluster", cluster, "is observed at its current generation", TestNamespace::isObserved);
    }

    public JsonNode await(String kind, String name) {
        return await(kind, name, "exists", found -> true);
    }

    /** Waits until the object exists and passes the test, and returns it. */
    public JsonNode await(String kind, String name, String what, Predicate<JsonNode> test) {
        return Wait.patiently(kind + " " + name + " " + what)
                .failFast(() -> operators.forEach(OperatorProcess::checkNotCrashed))
                .until(() -> find(kind, name).filter(test), Optional::isPresent)
                .orElseThrow();
    }

    /** Waits until Kubernetes has made the pods. Until then it may report things that an operator rightly passes on. */
    public void awaitPodsOf(String statefulSet) {
        await(
                "StatefulSet",
                statefulSet,
                "has all its pods",
                found -> isObserved(found) && found.at("/status/replicas").equals(found.at("/spec/replicas")));
    }

    /** Applies one of the project's CRDs, and waits until it is served. */
    public void installCrd(String group, String plural) {
        apply(Manifests.read(Path.of("k8s/crds/" + group + "_" + plural + ".yaml")));
        await(
                "CustomResourceDefinition",
                plural + "." + group,
                "is established",
                crd -> condition(crd, "Established").path("status").asString("").equals("True"));
    }

    public void awaitGone(String kind, String name) {
        Wait.until(kind + " " + name + " is gone", () -> find(kind, name).isEmpty());
    }

    /** The condition of that type, or a missing node. */
    public static JsonNode condition(JsonNode resource, String type) {
        return resource.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asString().equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static boolean isObserved(JsonNode resource) {
        return resource.at("/status/observedGeneration").equals(resource.at("/metadata/generation"));
    }

    /** What a failure message shows. */
    public String describe() {
        var text = new StringBuilder("Namespace " + name() + "\n");
        for (JsonNode cluster : list("RabbitmqCluster")) {
            text.append("RabbitmqCluster %s, generation %s: %s\n"
                    .formatted(
                            cluster.at("/metadata/name"),
                            cluster.at("/metadata/generation"),
                            cluster.path("status").toPrettyString()));
        }
        for (JsonNode backup : list("RabbitmqBackup")) {
            text.append("RabbitmqBackup %s: %s\n".formatted(backup.at("/metadata/name"), backup.path("status")));
        }
        for (JsonNode pod : list("Pod")) {
            text.append("Pod %s: %s, Ready=%s, %s\n"
                    .formatted(
                            pod.at("/metadata/name"),
                            pod.at("/status/phase"),
                            condition(pod, "Ready").path("status"),
                            pod.path("status").findValues("state")));
        }
        for (JsonNode event : list("Event")) {
            if (event.path("type").asString("").equals("Warning")) {
                text.append("Warning on %s: %s\n".formatted(event.at("/involvedObject/name"), event.path("message")));
            }
        }
        for (OperatorProcess operator : operators) {
            List<String> log = operator.log().lines().toList();
            text.append("The end of ").append(operator.logFile()).append(":\n");
            log.subList(Math.max(0, log.size() - LOG_LINES_SHOWN), log.size())
                    .forEach(line -> text.append("  ").append(line).append('\n'));
        }
        return text.toString();
    }

    @Override
    public synchronized void close() {
        operators.forEach(OperatorProcess::kill);
        if (kubelet != null) {
            kubelet.stop();
        }
        synchronized (mirrors) {
            mirrors.values().forEach(Mirror::stop);
        }
        // With the operators gone, nobody would remove their finalizers or spare the pods a wait for quorum.
        for (JsonNode cluster : list("RabbitmqCluster")) {
            ignoringNotFound(() ->
                    patch("RabbitmqCluster", cluster.at("/metadata/name").asString(), "metadata: {finalizers: null}"));
            if (cluster.at("/spec/deletionProtection").asBoolean(false)) {
                ignoringNotFound(() -> patch(
                        "RabbitmqCluster",
                        cluster.at("/metadata/name").asString(),
                        "spec: {deletionProtection: false}"));
            }
        }
        for (JsonNode pod : list("Pod")) {
            if (pod.at("/metadata/finalizers").toString().contains("warrener.dev/")) {
                ignoringNotFound(
                        () -> patch("Pod", pod.at("/metadata/name").asString(), "metadata: {finalizers: null}"));
            }
        }
        ignoringNotFound(() -> delete("Namespace", name()));
        client().pods().withGracePeriod(1).delete();
        // At once, and not when the namespace controller comes round: the next test may want their nodePorts.
        // One by one, since a request for dozens can time out.
        for (JsonNode service : list("Service")) {
            if (service.path("spec").findValue("nodePort") != null) {
                String name = service.at("/metadata/name").asString();
                ignoringNotFound(() -> delete("Service", name));
            }
        }
    }

    static void ignoringNotFound(Runnable request) {
        try {
            request.run();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
