package dev.warrener.cli.inspect;

import dev.warrener.broker.Endpoint;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.access.Endpoints;
import dev.warrener.topology.model.Problem;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.io.IOException;
import java.io.UncheckedIOException;
import tools.jackson.databind.JsonNode;

/**
 * A cluster's management API on the loopback address, through one of its pods.
 *
 * @param endpoint with the cluster's default user
 */
public record ManagementForward(KubeObject pod, Endpoint endpoint, LocalPortForward forward) implements AutoCloseable {

    /** Takes any free port for 0. Throws a {@link Problem} that says what is lacking. */
    public static ManagementForward open(Inspector server, KubeObject cluster, int localPort) {
        Endpoints.OfCluster found = Endpoints.ofCluster(
                cluster, server::readOrSetAside, () -> server.pods().mountedLogin(cluster));
        KubeObject pod = server.pods().readyBrokerOf(cluster);
        LocalPortForward forward = server.pods().forward(pod.ref(), portOf(pod, found.targetPort()), localPort);
        Endpoint local = found.endpoint().via(forward.getLocalAddress().getHostAddress(), forward.getLocalPort());
        return new ManagementForward(pod, local, forward);
    }

    public String url() {
        return "%s://%s:%d%s/"
                .formatted(
                        endpoint.tls() ? "https" : "http", endpoint.address(), endpoint.port(), endpoint.pathPrefix());
    }

    @Override
    public void close() {
        try {
            forward.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int portOf(KubeObject pod, JsonNode target) {
        if (target.isNumber()) {
            return target.asInt();
        }
        return PodInspector.portNamed(pod.at("/spec/containers"), target.asString(""))
                .orElseThrow(() -> Problem.invalidSpec(pod + " has no port named " + target));
    }
}
