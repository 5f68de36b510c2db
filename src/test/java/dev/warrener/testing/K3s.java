package dev.warrener.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.containers.BindMode;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Starts the k3s back end for {@code scripts/lib/k3s.sh} and leaves it running. The arguments are the container's
 * name, a folder for the kubeconfig, and any number of {@code HOST_PORT:NODE_PORT}.
 */
public final class K3s {
    private static final String AUDIT_POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules: [{level: Metadata}]
            """;

    private K3s() {}

    public static void main(String[] arguments) throws IOException {
        String project = Path.of("").toAbsolutePath().toString();
        K3sContainer k3s = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.3-k3s1"))
                .withReuse(true)
                .withCreateContainerCmdModifier(create -> create.withName(arguments[0]))
                .withFileSystemBind(project, project, BindMode.READ_ONLY)
                .withCopyToContainer(Transferable.of(AUDIT_POLICY), "/etc/audit-policy.yaml");

        List<String> command = new ArrayList<>(List.of(k3s.getCommandParts()));
        command.add("--kube-apiserver-arg=audit-policy-file=/etc/audit-policy.yaml");
        command.add("--kube-apiserver-arg=audit-log-path=/var/log/audit.log");
        command.add("--kube-apiserver-arg=audit-log-maxsize=10000");
        k3s.setCommand(command.toArray(String[]::new));
        k3s.setPortBindings(
                Stream.of(arguments).skip(2).map(ports -> "127.0.0.1:" + ports).toList());
        k3s.start();

        // The file as k3s wrote it names the server as the tests see it, from the node's own network.
        Path folder = Files.createDirectories(Path.of(arguments[1]));
        k3s.copyFileFromContainer(
                "/etc/rancher/k3s/k3s.yaml", folder.resolve("kubeconfig").toString());
        System.exit(0); // The Docker client's threads would keep the JVM alive.
    }
}
