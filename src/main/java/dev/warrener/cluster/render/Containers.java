package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.broker.NodeShell;
import dev.warrener.broker.PodLayout;
import io.fabric8.kubernetes.api.model.Capabilities;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The containers that the operator puts in every broker's pod. */
final class Containers {
    /** The variables that the others are built from. They come first in every container that has them. */
    static final List<String> IDENTITY = List.of("MY_POD_NAME", "MY_POD_NAMESPACE", "K8S_SERVICE_NAME");

    private static final String DOMAIN = ".$(K8S_SERVICE_NAME).$(MY_POD_NAMESPACE)";

    /** Bitnami's images write to their root file system. A mirror keeps their name in its path, or their form of tag. */
    private static final Pattern BITNAMI = Pattern.compile("(?:^|/)bitnami[a-z]{0,10}+/|-debian-\\d{1,2}-r\\d");

    static Container broker(ClusterModel model) {
        ContainerBuilder broker = new ContainerBuilder()
                .withName(NodeShell.CONTAINER)
                .withImage(model.image())
                .withResources(model.spec().resources())
                .withEnv(identity(model))
                .addToEnv(
                        variable("RABBITMQ_ENABLED_PLUGINS_FILE", PodVolumes.PLUGINS + "/" + ConfigMaps.PLUGINS_KEY),
                        variable("RABBITMQ_USE_LONGNAME", "true"),
                        variable("RABBITMQ_NODENAME", "rabbit@$(MY_POD_NAME)" + DOMAIN),
                        variable("K8S_HOSTNAME_SUFFIX", DOMAIN))
                .withPorts(port("epmd", Services.EPMD_PORT))
                .withVolumeMounts(PodVolumes.brokerMounts(model))
                .withStartupProbe(PodLifecycle.startupProbe(model))
                .withReadinessProbe(PodLifecycle.readinessProbe(model))
                .withLifecycle(PodLifecycle.preStop(model))
                .withSecurityContext(restricted());
        if (model.inherited().writableRoot()
                || BITNAMI.matcher(model.brokerImage()).find()) {
            broker.editSecurityContext().withReadOnlyRootFilesystem(null).endSecurityContext();
        }
        Protocol.openPorts(model).forEach(port -> broker.addToPorts(port(port.name(), port.number())));
        return broker.build();
    }

    static Container setup(ClusterModel model) {
        Map<String, Quantity> little = amounts("20m", "64Mi");
        return new ContainerBuilder()
                .withName(PodLayout.SETUP_CONTAINER)
                .withImage(model.image())
                .withCommand(PodLifecycle.setupCommand(model))
                .withResources(new ResourceRequirements(List.of(), little, little))
                .withVolumeMounts(PodVolumes.setupMounts(model))
                .withSecurityContext(restricted())
                .build();
    }

    /** The sidecar that passes a password changed in Vault on to the broker. */
    static Optional<Container> credentialUpdater(ClusterModel model) {
        String image = requireNonNullElse(model.vault().defaultUserUpdaterImage(), "");
        if (model.userSecret().isPresent() || image.isEmpty()) {
            return Optional.empty();
        }
        String host = model.tls() ? "https://$(HOSTNAME_DOMAIN)" : "http://127.0.0.1";
        String uri = host + ":" + Protocol.MANAGEMENT.port(model.tls()).number() + model.managementPathPrefix();
        return Optional.of(new ContainerBuilder()
                .withName("default-user-credential-updater")
                .withImage(image)
                .withArgs("--management-uri", uri, "-v", "4")
                .withEnv(identity(model))
                .addToEnv(variable("HOSTNAME_DOMAIN", "$(MY_POD_NAME)" + DOMAIN))
                .withResources(new ResourceRequirements(List.of(), amounts("500m", "128Mi"), amounts("10m", "512Ki")))
                .withVolumeMounts(PodVolumes.updaterMounts(model))
                .build());
    }

    private static List<EnvVar> identity(ClusterModel model) {
        return List.of(
                fromField("MY_POD_NAME", "metadata.name"),
                fromField("MY_POD_NAMESPACE", "metadata.namespace"),
                variable("K8S_SERVICE_NAME", model.names().headlessService().name()));
    }

    private static SecurityContext restricted() {
        return new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withPrivileged(false)
                .withCapabilities(new Capabilities(List.of(), List.of("ALL")))
                .withReadOnlyRootFilesystem(true)
                .withRunAsNonRoot(true)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .build();
    }

    private static Map<String, Quantity> amounts(String cpu, String memory) {
        return new TreeMap<>(Map.of("cpu", new Quantity(cpu), "memory", new Quantity(memory)));
    }

    private static ContainerPort port(String name, int number) {
        ContainerPortBuilder port = new ContainerPortBuilder().withName(name);
        return port.withContainerPort(number).withProtocol("TCP").build();
    }

    private static EnvVar variable(String name, String value) {
        return new EnvVar(name, value, null);
    }

    private static EnvVar fromField(String name, String path) {
        var source = new EnvVarSourceBuilder().withNewFieldRef("v1", path);
        return new EnvVar(name, null, source.build());
    }
}
