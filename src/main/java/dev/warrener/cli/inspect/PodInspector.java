package dev.warrener.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.warrener.api.Condition;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.runtime.Conditions;
import dev.warrener.topology.model.Problem;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Finds a cluster's pods, and reads through the kubelet their logs, a file and a forwarded port. Its calls block. */
public final class PodInspector {

    private static final int EXEC_SECONDS = 30;

    private final Inspector server;
    private final KubernetesClient client;

    PodInspector(Inspector server, KubernetesClient client) {
        this.server = server;
        this.client = client;
    }

    /** The pods of the cluster's StatefulSet, by ordinal. */
    public List<KubeObject> brokersOf(KubeObject cluster) {
        Names names = Names.of(cluster.ref());
        Selection labelled = Selection.labelled(Kind.POD, ChildMetadata.selectorText(names));
        return server.list(labelled, names.namespace(), tooLarge -> {}).stream()
                .map(pod -> KubeObject.of(Kind.POD, pod))
                .filter(pod -> names.ordinalOf(pod.name()).isPresent() && isBroker(pod, names))
                .sorted(Comparator.comparing(pod -> names.ordinalOf(pod.name()).orElseThrow()))
                .toList();
    }

    /** Throws a {@link Problem} if none is ready. */
    public KubeObject readyBrokerOf(KubeObject cluster) {
        Names names = Names.of(cluster.ref());
        return IntStream.range(0, Math.min(cluster.at("/spec/replicas").asInt(1), ClusterSpec.MAX_REPLICAS))
                .mapToObj(ordinal -> server.readOrSetAside(Kind.POD.ref(names.namespace(), names.pod(ordinal))))
                .flatMap(Optional::stream)
                .filter(pod -> isBroker(pod, names) && isReady(pod))
                .findFirst()
                .orElseThrow(() -> Problem.waiting("ClusterNotReady", cluster + " has no ready pod"));
    }

    public static Optional<Integer> portNamed(JsonNode containers, String name) {
        return Json.objects(containers).stream()
                .flatMap(container -> Json.named(container.path("ports"), name).stream())
                .map(port -> port.path("containerPort").asInt())
                .findFirst();
    }

    public static boolean isReady(KubeObject pod) {
        return !pod.meta().deleting() && Conditions.has(pod.status(), "Ready", Condition.Status.True);
    }

    /** The default user as a running broker has it, for when no Secret holds it. */
    public Credentials mountedLogin(KubeObject cluster) {
        Ref pod = readyBrokerOf(cluster).ref();
        requireRight(pod, "exec");
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (ExecWatch exec = resource(pod)
                .inContainer(NodeShell.CONTAINER)
                .writingOutput(output)
                .exec("cat", PodLifecycle.USER_FILE)) {
            exec.exitCode().completeOnTimeout(-1, EXEC_SECONDS, SECONDS).join();
        }
        return Credentials.fromConf(output.toString(UTF_8))
                .orElseThrow(() ->
                        Problem.waiting("SecretMissing", pod + " has no default user in " + PodLifecycle.USER_FILE));
    }

    /** Serves a port of the pod on the loopback address; on any free port for 0. */
    public LocalPortForward forward(Ref pod, int port, int localPort) {
        requireRight(pod, "portforward");
        return resource(pod).portForward(port, InetAddress.getLoopbackAddress(), localPort);
    }

    /** The last lines, of the container that runs or of the one before it. */
    public String log(Ref pod, String container, int lines, boolean previous) {
        var logged = resource(pod).inContainer(container);
        return (previous ? logged.terminated() : logged)
                .tailingLines(lines)
                .withReadyWaitTimeout(0)
                .getLog();
    }

    /** A connection that is refused is only closed, with no reason. */
    private void requireRight(Ref pod, String subresource) {
        if (!server.may("get", pod, subresource)) {
            throw Problem.refused(
                    "AccessRefused",
                    "the right to get and create pods/%s of %s is missing".formatted(subresource, pod));
        }
    }

    private static boolean isBroker(KubeObject pod, Names names) {
        return pod.meta()
                .controller()
                .map(Meta.Owner::name)
                .equals(Optional.of(names.statefulSet().name()));
    }

    private PodResource resource(Ref pod) {
        return client.pods().inNamespace(pod.namespace()).withName(pod.name());
    }
}
