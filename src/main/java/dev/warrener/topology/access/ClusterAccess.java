package dev.warrener.topology.access;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Condition;
import dev.warrener.broker.AdditionalConfig;
import dev.warrener.broker.BrokerConnector;
import dev.warrener.broker.ConfFile;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.PathPrefix;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.runtime.Conditions;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Statuses;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds a RabbitmqCluster's endpoint and login. Its spec may hold values that were refused, so the Service's ports decide scheme
 * and port, and the status names the credentials.
 */
record ClusterAccess(KubeObject object, JsonNode tree) {
    private static final String EXPLICIT_URI = "rabbitmq.com/operator-connection-uri";
    private static final String CLIENT_CERTIFICATE = "warrener.dev/client-certificate-secret";
    static final String AVAILABLE = "ClusterAvailable";

    /** Ends the name of the Service that has the ports which the client Service leaves out. */
    static final String INTERNAL = "-internal";

    private static final String LOGIN_SECRET = "/status/binding/name";
    private static final String TLS_SECRET = "/spec/tls/secretName";
    private static final String CA_SECRET = "/spec/tls/caSecretName";

    static ClusterAccess of(KubeObject cluster) {
        ClusterAccess access = new ClusterAccess(cluster, cluster.tree());
        if (access.tree.at("/spec/replicas").asInt(1) == 0) {
            throw Problem.waiting("ClusterScaledToZero", cluster + " is scaled to zero replicas");
        }
        return access;
    }

    /** The fields that topology depends on. A change of any other field causes no reconcile. */
    static List<Object> relevantFields(KubeObject cluster) {
        JsonNode tree = cluster.tree();
        Meta meta = cluster.meta();
        return List.of(
                meta.uid(),
                meta.generation(),
                meta.deleting(),
                meta.annotation(EXPLICIT_URI),
                meta.annotation(CLIENT_CERTIFICATE),
                meta.annotation(Target.ALLOWED_NAMESPACES),
                Json.text(tree, LOGIN_SECRET),
                Json.text(tree, "/status/readyReplicas"),
                Conditions.in(tree.path("status"), AVAILABLE).map(Condition::status));
    }

    /** The Secrets that the cluster names for its login and its certificates. */
    Set<Ref> secrets() {
        String client = object.meta().annotation(CLIENT_CERTIFICATE).orElse("");
        return Stream.of(Json.text(tree, LOGIN_SECRET), Json.text(tree, TLS_SECRET), Json.text(tree, CA_SECRET), client)
                .map(name -> Kind.SECRET.ref(object.ref().namespace(), name))
                .filter(Ref::isValid)
                .collect(toSet());
    }

    Optional<String> vaultPath() {
        return Optional.of(Json.text(tree, "/spec/secretBackend/vault/defaultUserPath"))
                .filter(path -> !path.isEmpty());
    }

    Credentials credentials(Map<String, SecretData> secrets) {
        String name = Json.text(tree, LOGIN_SECRET);
        if (name.isEmpty()) {
            throw notReady("to name its default user's Secret");
        }
        return Credentials.fromSecret(required(secrets, name).values())
                .orElseThrow(() -> Problem.invalidSecret(name, "needs a username and a password"));
    }

    /** The client Service, unless that leaves AMQP to the internal one. */
    Optional<KubeObject> amqpService(Function<Ref, Optional<KubeObject>> find) {
        return Stream.of("", INTERNAL)
                .flatMap(suffix -> find.apply(service(suffix)).stream())
                .filter(service -> hasPort(service, "amqps", 5671) || hasPort(service, "amqp", 5672))
                .findFirst()
                .or(() -> find.apply(service("")));
    }

    /** The client Service, unless that leaves the management API, or its TLS port, to the internal one. */
    Optional<KubeObject> managementService(Function<Ref, Optional<KubeObject>> find) {
        Optional<KubeObject> client = find.apply(service(""));
        return client.filter(service -> hasPort(service, "management-tls", 15671))
                .or(() -> find.apply(service(INTERNAL))
                        .filter(service ->
                                hasPort(service, "management-tls", 15671) || hasPort(service, "management", 15672)))
                .or(() -> client);
    }

    private Ref service(String suffix) {
        return Kind.SERVICE.ref(object.ref().namespace(), object.name() + suffix);
    }

    private boolean hasPort(KubeObject service, String name, int target) {
        return service.meta().isControlledBy(object)
                && port(service.tree().path("spec"), name, target).isPresent();
    }

    Endpoint endpoint(
            Optional<KubeObject> service, Map<String, SecretData> secrets, Credentials login, AccessSettings settings) {
        Optional<String> explicit = object.meta().annotation(EXPLICIT_URI).filter(not(String::isBlank));
        return endpoint(explicit, service, secrets, login, settings.domain(), settings.plainHttp());
    }

    Endpoint endpoint(
            Optional<String> explicit,
            Optional<KubeObject> service,
            Map<String, SecretData> secrets,
            Credentials login,
            String domain,
            boolean plainHttp) {
        Optional<SecretData> tlsSecret = Optional.ofNullable(secrets.get(Json.text(tree, TLS_SECRET)));
        Optional<SecretData> caSecret = Optional.ofNullable(secrets.get(Json.text(tree, CA_SECRET)));
        Optional<Endpoint.ClientCertificate> own = object.meta()
                .annotation(CLIENT_CERTIFICATE)
                .map(name -> ConnectionSecret.certificateIn(required(secrets, name))
                        .orElseThrow(() -> Problem.invalidSecret(name, "needs tls.crt and tls.key")));

        if (explicit.isPresent()) {
            String subject = EXPLICIT_URI + " of " + object;
            HttpUri uri =
                    HttpUri.parse(explicit.get(), fault -> Problem.refused("InvalidAnnotation", subject + " " + fault));
            BrokerConnector connector =
                    BrokerConnector.of(uri.port(), uri.tls(), uri.pathPrefix(), tlsSecret, caSecret);
            return uri.endpoint(object.ref().namespace(), connector.trustedPem(), login, own);
        }
        JsonNode spec = specOfOwn(service);
        Optional<Integer> plain = port(spec, "management", 15672);
        Optional<Integer> secure = port(spec, "management-tls", 15671).filter(port -> !plainHttp || plain.isEmpty());
        int port = secure.or(() -> plain)
                .orElseThrow(() -> notReady("to have a Service port named management or management-tls"));
        String serviceName = hostOf(service(""), domain);
        String clusterIp = Json.text(spec, "/clusterIP");
        String address = clusterIp.isEmpty() || clusterIp.equals("None") ? serviceName : clusterIp;
        return BrokerConnector.of(port, secure.isPresent(), pathPrefix(), tlsSecret, caSecret)
                .endpoint(object.ref(), address, serviceName, login, own);
    }

    ClientAddress.Choice clientAddress(
            Optional<KubeObject> service, Map<String, SecretData> secrets, AccessSettings settings) {
        String authorities = Stream.of(TLS_SECRET, CA_SECRET)
                .flatMap(field -> Stream.ofNullable(secrets.get(Json.text(tree, field))))
                .flatMap(secret -> secret.get("ca.crt").stream())
                .map(pem -> pem.strip() + "\n")
                .distinct()
                .collect(joining());
        JsonNode spec = specOfOwn(service);
        String host = hostOf(service.orElseThrow().ref(), settings.domain());
        Optional<ClientAddress> plain = ClientAddress.of(host, spec, false, "");
        ClientAddress best = ClientAddress.of(host, spec, true, authorities)
                .or(() -> plain)
                .orElseThrow(() -> notReady("to have a Service port named amqp or amqps"));
        boolean isSettled = Statuses.isReady(tree.path("status"), object.meta().generation());
        return new ClientAddress.Choice(best, plain.filter(unused -> best.tls() && !isSettled));
    }

    /** Credentials must not go to a Service that merely has the right name. */
    private JsonNode specOfOwn(Optional<KubeObject> service) {
        Optional<KubeObject> owned = service.filter(found -> found.meta().isControlledBy(object));
        return owned.orElseThrow(() -> notReady("to have its Service")).tree().path("spec");
    }

    private static String hostOf(Ref service, String domain) {
        return "%s.%s.svc%s".formatted(service.name(), service.namespace(), domain);
    }

    /** A mistake in another line holds back the cluster's configuration, but must not move the management API. */
    private String pathPrefix() {
        String lines = ConfFile.plainText(Json.text(tree, "/spec/rabbitmq/additionalConfig"))
                .lines()
                .filter(line -> line.contains("management.path_prefix"))
                .collect(joining("\n"));
        try {
            return PathPrefix.of(AdditionalConfig.parse(lines).file(), tree.path("spec"));
        } catch (ConfFile.SyntaxException e) {
            // The cluster's own status reports the mistake.
            return PathPrefix.of(ConfFile.EMPTY, tree.path("spec"));
        }
    }

    /** An override may rename a port, as service meshes ask for. */
    static Optional<Integer> port(JsonNode service, String name, int target) {
        return Json.named(service.path("ports"), name)
                .or(() -> Json.objects(service.path("ports")).stream()
                        .filter(port -> port.path("targetPort").asInt(0) == target
                                || Json.text(port, "/targetPort").equals(name))
                        .findFirst())
                .map(port -> port.path("port").asInt());
    }

    private SecretData required(Map<String, SecretData> secrets, String name) {
        SecretData secret = secrets.get(name);
        if (secret == null) {
            throw Problem.waiting(
                    "SecretMissing", "waiting for Secret %s of %s, which does not exist".formatted(name, object));
        }
        return secret;
    }

    private Problem notReady(String what) {
        return Problem.waiting("ClusterNotReady", "waiting for " + object + " " + what);
    }
}
