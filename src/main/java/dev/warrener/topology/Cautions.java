package dev.warrener.topology;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.CommaList;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds where a topology manifest that works under upstream's operator means something else here. It does no I/O. */
public final class Cautions {
    private static final String VAULT = "the operator reads %s from Vault only if its VAULT_ALLOWED_PATHS allows that"
            + " path for the namespace %s. Upstream reads any path";

    private Cautions() {}

    /**
     * One sentence or two for each difference, with no value of a Secret in it.
     *
     * @param find gives a Secret, a User or a RabbitmqCluster, if that is at hand
     */
    public static List<String> of(KubeObject resource, Function<Ref, Optional<KubeObject>> find) {
        JsonNode spec = resource.tree().path("spec");
        Optional<Ref> cluster = Resource.brokerIn(spec, resource.ref().namespace())
                .filter(broker -> broker.kind().equals(Kind.RABBITMQ_CLUSTER) && broker.isValid());
        Stream<String> own = switch (resource.ref().kind().name()) {
            case "SuperStream" -> ofSuperStream(resource, spec);
            case "SchemaReplication" -> vault(Json.text(spec, "/secretBackend/vault/secretPath"), resource.ref());
            case "User" -> Stream.concat(ofLineEnds(resource, spec, find), ofOperatorsUser(resource, spec, cluster));
            case "Permission", "TopicPermission" -> ofOperatorsPermission(resource, spec, cluster, find);
            default -> Stream.empty();
        };
        Stream<String> login = cluster.flatMap(find).stream()
                .flatMap(found ->
                        vault(Json.text(found.tree(), "/spec/secretBackend/vault/defaultUserPath"), found.ref()));
        return Stream.concat(own, login).toList();
    }

    private static Stream<String> vault(String path, Ref namedBy) {
        return path.isEmpty() ? Stream.empty() : Stream.of(VAULT.formatted(path, namedBy.namespace()));
    }

    private static Stream<String> ofSuperStream(KubeObject stream, JsonNode spec) {
        String name = Json.text(spec, "/name");
        if (name.equals(stream.name())) {
            return Stream.empty();
        }
        return Stream.of(("a new super stream is named \"%s\", after spec.name. Upstream names it \"%s\", after"
                        + " metadata.name, and one that it made keeps that. Set spec.name to the name that clients use")
                .formatted(name, stream.name()));
    }

    private static Stream<String> ofLineEnds(KubeObject user, JsonNode spec, Function<Ref, Optional<KubeObject>> find) {
        Ref secret = Kind.SECRET.ref(user.ref().namespace(), Json.text(spec, "/importCredentialsSecret/name"));
        Optional<KubeObject> found = secret.isValid() ? find.apply(secret) : Optional.empty();
        Map<String, String> values =
                found.map(SecretData::of).map(SecretData::values).orElse(Map.of());
        String username = values.getOrDefault("username", "");
        String password = values.containsKey("passwordHash") ? "" : values.getOrDefault("password", "");
        List<String> padded = new ArrayList<>();
        if (!username.equals(username.strip())) {
            padded.add("the username in Secret %s has a space or a line end around it".formatted(secret.name()));
        }
        if (password.endsWith("\n") || password.endsWith("\r")) {
            padded.add("the password in Secret %s ends with a line end".formatted(secret.name()));
        }
        return padded.stream()
                .map(fault -> fault + ". Upstream keeps that, and Warrener drops it unless the broker has it already,"
                        + " so a client that sends the value as it is would be refused. Remove it from the Secret");
    }

    private static Stream<String> ofOperatorsUser(KubeObject user, JsonNode spec, Optional<Ref> cluster) {
        boolean isAdministrator = CommaList.ofEach(spec.path("tags")).anyMatch("administrator"::equals);
        return importsLogin(user, cluster) && !isAdministrator
                ? Stream.of("the operator logs in as this user, so spec.tags must include administrator")
                : Stream.empty();
    }

    private static Stream<String> ofOperatorsPermission(
            KubeObject permission, JsonNode spec, Optional<Ref> cluster, Function<Ref, Optional<KubeObject>> find) {
        Optional<Ref> user = TopologyKinds.userOf(permission).filter(Ref::isValid);
        boolean forOperator = user.flatMap(find).stream().anyMatch(found -> importsLogin(found, cluster));
        boolean isPlain = permission.ref().kind().name().equals("Permission");
        List<String> needed = isPlain ? List.of("configure", "write", "read") : List.of("read");
        return needed.stream()
                .filter(field -> forOperator && !Values.matchesEveryName(Json.text(spec, "/permissions/" + field)))
                .map(field ->
                        "the operator logs in as this user, so spec.permissions." + field + " cannot be less than .*");
    }

    private static boolean importsLogin(KubeObject user, Optional<Ref> cluster) {
        String imported = Json.text(user.tree(), "/spec/importCredentialsSecret/name");
        Optional<Ref> loginSecret =
                cluster.map(found -> Kind.SECRET.ref(found.namespace(), found.name() + "-default-user"));
        return loginSecret.equals(Optional.of(Kind.SECRET.ref(user.ref().namespace(), imported)));
    }
}
