package dev.warrener.testing;

import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Requests to the API server in one namespace, as JSON trees, with objects addressed by kind and name. */
public class RawApi {
    private static final List<String> API_VERSIONS = List.of(
            // First, since the core group has a Binding too.
            "rabbitmq.com/v1beta1",
            "rabbitmq.com/v1alpha1",
            "v1",
            "apps/v1",
            "batch/v1",
            "warrener.dev/v1alpha1",
            "rbac.authorization.k8s.io/v1",
            "coordination.k8s.io/v1",
            "discovery.k8s.io/v1",
            "policy/v1",
            "networking.k8s.io/v1",
            "scheduling.k8s.io/v1",
            "storage.k8s.io/v1",
            "admissionregistration.k8s.io/v1",
            "apiextensions.k8s.io/v1");
    private static final Map<String, Kind> KINDS = new ConcurrentHashMap<>();

    private record Kind(String apiVersion, APIResource resource) {}

    private final KubernetesClient client;
    private final String namespace;

    RawApi(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** The name of the namespace. */
    public String name() {
        return namespace;
    }

    /** An administrator's client whose default namespace is this one. */
    public KubernetesClient client() {
        return client;
    }

    /** Applies every document on the server side. A field that the schema lacks is an error. */
    public void apply(String yaml) {
        Manifests.parse(yaml).forEach(this::apply);
    }

    public JsonNode apply(JsonNode object) {
        String path =
                path(object.get("kind").asString(), object.at("/metadata/name").asString());
        String query = "?fieldManager=test&force=true&fieldValidation=Strict";
        return send("PATCH", path + query, "application/apply-patch+yaml", object.toString());
    }

    /** Creates the object as a controller of that name would, which owns its fields through an update. */
    public JsonNode createAs(String manager, JsonNode object) {
        String path = path(object.get("kind").asString());
        return send("POST", path + "?fieldManager=" + manager, "application/json", object.toString());
    }

    /** Sends the text as it is, to a path such as {@code /api/v1/namespaces}. */
    public void post(String path, String json) {
        send("POST", path, "application/json", json);
    }

    /** A merge patch, in YAML or JSON. A null removes a field. */
    public JsonNode patch(String kind, String name, String patch) {
        return mergePatch(path(kind, name), patch);
    }

    public JsonNode patchStatus(String kind, String name, String patch) {
        return mergePatch(path(kind, name) + "/status", patch);
    }

    /** Replaces the object with an edited copy, as {@code kubectl edit} does, and tries again on a conflict. */
    public JsonNode edit(String kind, String name, Consumer<ObjectNode> change) {
        return editAs("test-edit", kind, name, change);
    }

    public JsonNode editAs(String manager, String kind, String name, Consumer<ObjectNode> change) {
        while (true) {
            ObjectNode object = (ObjectNode) get(kind, name);
            change.accept(object);
            try {
                return send(
                        "PUT", path(kind, name) + "?fieldManager=" + manager, "application/json", object.toString());
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                    throw e;
                }
            }
        }
    }

    public JsonNode get(String kind, String name) {
        return send("GET", path(kind, name), "application/json", null);
    }

    public Optional<JsonNode> find(String kind, String name) {
        return Optional.ofNullable(client.raw(path(kind, name))).map(Manifests.JSON::readTree);
    }

    public List<JsonNode> list(String kind) {
        return List.copyOf(
                send("GET", path(kind), "application/json", null).get("items").values());
    }

    public void delete(String kind, String name) {
        send("DELETE", path(kind, name), "application/json", null);
    }

    public String secretValue(String secret, String key) {
        String encoded = get("Secret", secret).get("data").required(key).asString();
        return new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
    }

    String apiVersionOf(String kind) {
        return KINDS.computeIfAbsent(kind, this::discover).apiVersion();
    }

    private JsonNode mergePatch(String path, String patch) {
        String body = Manifests.parseOne(patch).toString();
        return send("PATCH", path + "?fieldManager=test-patch", "application/merge-patch+json", body);
    }

    private JsonNode send(String method, String path, String contentType, String body) {
        HttpClient http = client.getHttpClient();
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(client.getMasterUrl() + path.substring(1))
                .method(method, contentType, body)
                .build();
        HttpResponse<byte[]> response = http.sendAsync(request, byte[].class).join();
        JsonNode answer = Manifests.JSON.readTree(response.body());
        if (!response.isSuccessful()) {
            String message = method + " " + path + ": " + answer.path("message").asString();
            throw new KubernetesClientException(message, response.code(), null);
        }
        return answer;
    }

    private String path(String kind, String name) {
        return path(kind) + "/" + name;
    }

    private String path(String kindName) {
        Kind kind = KINDS.computeIfAbsent(kindName, this::discover);
        String root = kind.apiVersion().contains("/") ? "/apis/" : "/api/";
        String scope = kind.resource().getNamespaced() ? "/namespaces/" + namespace : "";
        return root + kind.apiVersion() + scope + "/" + kind.resource().getName();
    }

    private Kind discover(String kind) {
        for (String apiVersion : API_VERSIONS) {
            APIResourceList served = client.getApiResources(apiVersion);
            for (APIResource resource : served == null ? List.<APIResource>of() : served.getResources()) {
                if (resource.getKind().equals(kind) && !resource.getName().contains("/")) {
                    return new Kind(apiVersion, resource);
                }
            }
        }
        throw new IllegalArgumentException("None of " + API_VERSIONS + " has the kind " + kind);
    }
}
