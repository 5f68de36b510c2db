package dev.warrener.topology.access;

import static java.util.stream.Collectors.toMap;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.topology.model.Problem;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Finds a broker's endpoint for a command, which has no caches and may run outside Kubernetes. It throws {@link Problem}s. */
public final class Endpoints {
    /**
     * A cluster's management API, as it would be reached through its Service.
     *
     * @param targetPort the port of the pods, as a number or as a name
     */
    public record OfCluster(Endpoint endpoint, JsonNode targetPort) {}

    private Endpoints() {}

    /** A login in the URL wins over the given one. */
    public static Endpoint ofUrl(String url, Optional<Credentials> login, String trustedPem) {
        HttpUri uri = HttpUri.parse(url, fault -> Problem.invalidSpec("the URL " + fault));
        Credentials user = uri.login()
                .or(() -> login)
                .orElseThrow(() ->
                        Problem.invalidSpec("the URL needs a login: set RABBITMQ_USERNAME and RABBITMQ_PASSWORD"));
        return uri.endpoint("", trustedPem, user, Optional.empty());
    }

    public static Endpoint ofSecret(KubeObject connectionSecret) {
        return ConnectionSecret.of(connectionSecret).endpoint();
    }

    /** {@code fromVault} gives the default user of a cluster that has no Secret for it. */
    public static OfCluster ofCluster(
            KubeObject cluster, Function<Ref, Optional<KubeObject>> find, Supplier<Credentials> fromVault) {
        ClusterAccess access = ClusterAccess.of(cluster);
        Map<String, SecretData> secrets = access.secrets().stream()
                .flatMap(secret -> find.apply(secret).stream())
                .collect(toMap(KubeObject::name, SecretData::of));
        Optional<KubeObject> service = access.managementService(find);
        // An address in the cluster's annotation is for the operator, which runs inside Kubernetes.
        Credentials login = access.vaultPath().isPresent() ? fromVault.get() : access.credentials(secrets);
        Endpoint endpoint = access.endpoint(Optional.empty(), service, secrets, login, "", false);
        JsonNode port = Json.objects(service.orElseThrow().at("/spec/ports")).stream()
                .filter(each -> each.path("port").asInt() == endpoint.port())
                .findFirst()
                .orElseThrow();
        return new OfCluster(endpoint, port.optional("targetPort").orElse(port.path("port")));
    }
}
