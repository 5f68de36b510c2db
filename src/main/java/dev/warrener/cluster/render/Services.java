package dev.warrener.cluster.render;

import dev.warrener.api.cluster.ClientService;
import dev.warrener.api.cluster.Overrides;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.StrategicMerge;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The Service that clients use, the one with the ports that it leaves out, and the headless one of the nodes. */
public final class Services {
    static final int EPMD_PORT = 4369;
    static final int DISTRIBUTION_PORT = 25672;
    private static final Function<ClusterModel, Desired> HEADLESS = RenderCache.cached(Services::renderHeadless);
    private static final Function<ClusterModel, Desired> CLIENT = RenderCache.cached(Services::renderClient);

    private static final Function<ClusterModel, Optional<Desired>> INTERNAL =
            RenderCache.cached(Services::renderInternal);

    /** Empty if the client Service has every port. */
    public static Optional<Desired> internal(ClusterModel model) {
        return INTERNAL.apply(model);
    }

    /** The ports of the client Service and of the internal one. */
    public static List<ObjectNode> allPorts(ClusterModel model) {
        return Json.objects(specWithAllPorts(model).path("ports"));
    }

    /** Whether {@code spec.service.ports} lets the client Service have a port of that name. */
    public static boolean exposes(ClusterModel model, String port) {
        List<String> chosen = model.spec().service().ports();
        return chosen.isEmpty() || chosen.contains(port);
    }

    public static Desired headless(ClusterModel model) {
        return HEADLESS.apply(model);
    }

    /** A nodePort that the user did not pin is left out, and so stays the server's. */
    public static Desired client(ClusterModel model) {
        return CLIENT.apply(model);
    }

    private static Desired renderHeadless(ClusterModel model) {
        Service service = new ServiceBuilder()
                .withMetadata(ChildMetadata.of(model, model.names().headlessService()))
                .withNewSpecLike(commonSpec(model))
                .withType("ClusterIP")
                .withClusterIP("None")
                .withSessionAffinity("None")
                .withPublishNotReadyAddresses(true)
                .addToPorts(port("epmd", EPMD_PORT, null), port("cluster-rpc", DISTRIBUTION_PORT, null))
                .endSpec()
                .build();
        return Desired.of(Kind.SERVICE, Json.tree(service));
    }

    private static Optional<Desired> renderInternal(ClusterModel model) {
        if (model.spec().service().ports().isEmpty()) {
            return Optional.empty();
        }
        ObjectNode spec = Json.tree(commonSpec(model)).put("type", "ClusterIP");
        for (ObjectNode port : allPorts(model)) {
            if (!exposes(model, Json.text(port, "/name"))) {
                port.putIfAbsent("protocol", port.stringNode("TCP"));
                spec.withArrayProperty("ports").add(port.without("nodePort"));
            }
        }
        ObjectNode service = Json.object()
                .set("metadata", Json.tree(ChildMetadata.of(model, model.names().internalService())));
        return spec.has("ports") ? Optional.of(Desired.of(Kind.SERVICE, service.set("spec", spec))) : Optional.empty();
    }

    private static ObjectNode specWithAllPorts(ClusterModel model) {
        ClientService wanted = model.spec().service();
        ServiceSpecBuilder generated =
                commonSpec(model).toBuilder().withType(wanted.type().name());
        for (Protocol.Port port : Protocol.openPorts(model)) {
            // Offering both metrics ports would have every node scraped twice.
            if (!(model.tls() && port.equals(Protocol.PROMETHEUS.port(false)))) {
                generated.addToPorts(port(port.name(), port.number(), port.appProtocol()));
            }
        }
        return StrategicMerge.merge(
                Json.tree(generated.build()), model.spec().override().service().spec());
    }

    private static Desired renderClient(ClusterModel model) {
        ClientService wanted = model.spec().service();
        ObjectNode spec = specWithAllPorts(model);
        spec.withArrayProperty("ports").removeIf(port -> !exposes(model, Json.text(port, "/name")));
        boolean hasNodePorts = Set.of("NodePort", "LoadBalancer").contains(Json.text(spec, "/type"));
        for (ObjectNode port : Json.objects(spec.path("ports"))) {
            port.putIfAbsent("protocol", port.stringNode("TCP"));
            Integer pinned = wanted.nodePorts().get(Json.text(port, "/name"));
            if (!hasNodePorts) {
                port.remove("nodePort");
            } else if (pinned != null) {
                port.put("nodePort", pinned);
            }
        }

        ObjectNode service = Json.object();
        service.set("metadata", Json.tree(clientMetadata(model)));
        service.set("spec", spec);
        return Desired.of(Kind.SERVICE, service);
    }

    /**
     * A dry run makes up each unpinned nodePort as the highest so far plus one, and would find a later pin of that number
     * taken. With the pinned ports first it cannot.
     */
    public static Desired forDryRun(Desired service) {
        ObjectNode body = service.body();
        List<ObjectNode> ports = new ArrayList<>(Json.objects(body.at("/spec/ports")));
        ports.sort(Comparator.comparing(port -> !port.has("nodePort")));
        body.withObjectProperty("spec").putArray("ports").addAll(ports);
        return Desired.of(Kind.SERVICE, body);
    }

    private static ObjectMeta clientMetadata(ClusterModel model) {
        ObjectMeta metadata = ChildMetadata.of(model, model.names().clientService());
        model.spec().service().labels().forEach(metadata.getLabels()::putIfAbsent);
        metadata.getAnnotations().putAll(model.spec().service().annotations());
        Overrides.Metadata override = model.spec().override().service().metadata();
        return ChildMetadata.overridden(metadata, override.labels(), override.annotations());
    }

    private static ServiceSpec commonSpec(ClusterModel model) {
        ClientService.IpFamilyPolicy policy = model.spec().service().ipFamilyPolicy();
        ServiceSpecBuilder spec = new ServiceSpecBuilder().withSelector(ChildMetadata.selector(model.names()));
        return spec.withIpFamilyPolicy(policy == null ? null : policy.name()).build();
    }

    private static ServicePort port(String name, int number, @Nullable String appProtocol) {
        return new ServicePortBuilder()
                .withName(name)
                .withProtocol("TCP")
                .withPort(number)
                .withNewTargetPort(number)
                .withAppProtocol(appProtocol)
                .build();
    }
}
