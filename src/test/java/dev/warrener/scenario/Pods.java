package dev.warrener.scenario;

import dev.warrener.testing.Mirror;
import dev.warrener.testing.TestNamespace;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;

/** The brokers' pods, any of which may be gone or frozen at any moment. */
final class Pods {
    private static final int EXEC_SECONDS = 60;

    record Output(boolean succeeded, String text) {}

    private final TestNamespace namespace;
    private final Mirror mirror;

    Pods(TestNamespace namespace) {
        this.namespace = namespace;
        mirror = namespace.mirror("Pod");
    }

    List<Pod> cached() {
        return inOrder(mirror.all());
    }

    List<Pod> fresh() {
        return inOrder(namespace.list("Pod"));
    }

    Optional<Pod> find(int ordinal) {
        return mirror.find(Pod.PREFIX + ordinal).map(Pod::of);
    }

    Optional<Pod> anyServing() {
        return cached().stream().filter(Pod::serves).findFirst();
    }

    /** Whether the container that ran in this pod then is still the one that runs. */
    boolean stillRuns(Pod pod) {
        return find(pod.ordinal())
                .filter(now -> now.uid().equals(pod.uid()) && now.restarts() == pod.restarts())
                .isPresent();
    }

    String nodeName(int ordinal) {
        return "rabbit@%s%d.mq-nodes.%s".formatted(Pod.PREFIX, ordinal, namespace.name());
    }

    Output exec(Pod pod, String... command) {
        var output = new ByteArrayOutputStream();
        var errors = new ByteArrayOutputStream();
        try (ExecWatch exec = namespace
                .client()
                .pods()
                .withName(pod.name())
                .inContainer("rabbitmq")
                .writingOutput(output)
                .writingError(errors)
                .withReadyWaitTimeout(0)
                .exec(command)) {
            Integer status = exec.exitCode().get(EXEC_SECONDS, TimeUnit.SECONDS);
            String text = output.toString(StandardCharsets.UTF_8);
            if (status != null && status == 0) {
                return new Output(true, text);
            }
            return new Output(false, oneLine(errors.toString(StandardCharsets.UTF_8) + text));
        } catch (KubernetesClientException | ExecutionException | TimeoutException e) {
            return new Output(false, oneLine(e.toString()));
        } catch (InterruptedException e) {
            throw Time.cancelled();
        }
    }

    void delete(int ordinal) {
        namespace.client().pods().withName(Pod.PREFIX + ordinal).delete();
    }

    /** Returns false if a disruption budget forbids it, or the pod has just gone. */
    boolean evict(Pod pod) {
        try {
            return namespace.client().pods().withName(pod.name()).evict();
        } catch (KubernetesClientException e) {
            if (namespace.find("Pod", pod.name()).map(Pod::of).equals(Optional.of(pod))) {
                throw e;
            }
            return false;
        }
    }

    void saveLogs(Transcript transcript) {
        for (Pod pod : fresh()) {
            var container = namespace.client().pods().withName(pod.name()).inContainer("rabbitmq");
            try {
                transcript.save(
                        pod.name() + ".log", container.withReadyWaitTimeout(0).getLog());
                if (pod.restarts() > 0) {
                    transcript.save(
                            pod.name() + ".previous.log", container.terminated().getLog());
                }
            } catch (KubernetesClientException e) {
                transcript.note("A log of " + pod.name() + " could not be saved: " + oneLine(e.toString()));
            }
        }
    }

    private static List<Pod> inOrder(Collection<JsonNode> pods) {
        return pods.stream()
                .filter(pod -> pod.at("/metadata/name").asString().startsWith(Pod.PREFIX))
                .map(Pod::of)
                .sorted(Comparator.comparingInt(Pod::ordinal))
                .toList();
    }

    private static String oneLine(String text) {
        String line = text.strip().replaceAll("\\s+", " ");
        return line.substring(0, Math.min(line.length(), 300));
    }
}
