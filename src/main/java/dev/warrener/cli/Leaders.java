package dev.warrener.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.inspect.PodInspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the running operator about a cluster. There is one leader for each shard, and each names its pod in a Lease. */
final class Leaders {
    private static final int USUAL_PORT = 8080;
    private static final int MOST_OF_A_NAMESPACE = 32;
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** What a leader says, and which one it is. */
    record Response(String leader, @JsonIgnore Optional<Ref> pod, String version, Diagnostics diagnostics) {}

    private record Leader(String name, Optional<Ref> pod, Function<String, JsonNode> get) {}

    private final Inspector server;
    private final String namespace;
    private final Optional<URI> url;
    private final Set<String> failures = new LinkedHashSet<>();
    private @Nullable List<Leader> reachable;

    Leaders(Inspector server, Options options) {
        this.server = server;
        namespace = options.namespace;
        url = options.url();
    }

    /** From the leader that has the cluster, or else from one that serves its namespace. */
    Optional<Response> about(Ref cluster) {
        if (reachable == null) {
            reachable = new ArrayList<>(url.map(Leaders::at).map(List::of).orElseGet(this::fromLeases));
        }
        List<Response> responses = new ArrayList<>();
        for (Leader leader : List.copyOf(reachable)) {
            try {
                JsonNode body = leader.get().apply(Diagnostics.PATH + cluster.namespace() + "/" + cluster.name());
                if (body.path("leading").asBoolean(false)) {
                    responses.add(new Response(
                            leader.name(),
                            leader.pod(),
                            Json.text(body, "/version"),
                            Json.bind(body, Diagnostics.class)));
                    if (!Json.text(body, "/uid").isEmpty()) {
                        break;
                    }
                } else {
                    failures.add(leader.name()
                            + (body.has("leading")
                                    ? " is not the leader"
                                    : " does not serve namespace " + cluster.namespace() + ", or is an older release"));
                }
            } catch (ApiException | UncheckedIOException | JacksonException e) {
                failures.add(leader.name() + ": " + (e instanceof ApiException ? e.getMessage() : Failures.cause(e)));
                reachable.remove(leader);
            }
        }
        return responses.stream()
                .min(Comparator.comparing(
                        response -> response.diagnostics().uid().isEmpty()));
    }

    /** Why there was no answer, in one line. */
    String failure() {
        return Redaction.message(String.join("; ", failures));
    }

    private List<Leader> fromLeases() {
        List<Leader> leaders = new ArrayList<>();
        try {
            holdersOf(leases()).forEach(pod -> leaders.add(in(pod)));
            if (leaders.isEmpty()) {
                failures.add("no Lease named " + Installation.LEASE + " is held");
            }
        } catch (ApiException e) {
            failures.add("its Lease was not found: " + e.getMessage() + ". Try --operator-namespace or --operator-url");
        }
        return leaders;
    }

    /** Any namespace can have such Leases, so the usual one is asked first, and none is asked without end. */
    static List<Ref> holdersOf(List<ObjectNode> leases) {
        Map<String, List<Ref>> byNamespace = leases.stream()
                .filter(lease -> Json.text(lease, "/metadata/name").startsWith(Installation.LEASE))
                .map(lease -> Kind.POD.ref(
                        Json.text(lease, "/metadata/namespace"),
                        Json.text(lease, "/spec/holderIdentity").replaceFirst("_[^_]*+$", "")))
                .filter(pod -> !pod.name().isEmpty())
                .distinct()
                .collect(groupingBy(Ref::namespace, TreeMap::new, toList()));
        return byNamespace.values().stream()
                .flatMap(pods -> pods.stream().limit(MOST_OF_A_NAMESPACE))
                .sorted(Comparator.comparing(pod -> !pod.namespace().equals(Installation.USUAL_NAMESPACE)))
                .toList();
    }

    private List<ObjectNode> leases() {
        try {
            Selection leases = Selection.withFields(Kind.LEASE, "metadata.namespace!=kube-node-lease");
            return server.list(leases, namespace, notOurs -> {});
        } catch (ApiException e) {
            if (e.code() != 403 || !namespace.isEmpty()) {
                throw e;
            }
            return server.list(Selection.all(Kind.LEASE), Installation.USUAL_NAMESPACE, notOurs -> {});
        }
    }

    private Leader in(Ref pod) {
        return new Leader("pod " + pod.namespace() + "/" + pod.name(), Optional.of(pod), path -> {
            ObjectNode spec = server.read(pod)
                    .orElseThrow(() ->
                            new UncheckedIOException(new IOException("it holds the Lease, but there is no such pod")));
            int port = PodInspector.portNamed(spec.at("/spec/containers"), "metrics")
                    .orElse(USUAL_PORT);
            try {
                return server.askPod(pod, port, path);
            } catch (ApiException e) {
                if (e.code() == 404) {
                    return Json.object();
                }
                throw e;
            }
        });
    }

    private static Leader at(URI base) {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return new Leader(base.toString(), Optional.empty(), path -> {
            try {
                HttpRequest request =
                        HttpRequest.newBuilder(URI.create(base + path)).build();
                HttpResponse<byte[]> response = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                        .orTimeout(TIMEOUT.toMillis(), MILLISECONDS)
                        .join();
                return response.statusCode() == 404 ? Json.object() : Json.parse(response.body());
            } catch (CompletionException | IllegalArgumentException e) {
                throw new UncheckedIOException(new IOException("it does not answer"));
            }
        });
    }

    /** Where the running operator is. */
    static final class Options {
        @Option(
                names = "--operator-namespace",
                paramLabel = "NAME",
                description = "Where the operator's Lease is. By default all namespaces are searched.")
        String namespace = "";

        @Option(
                names = "--operator-url",
                paramLabel = "URL",
                description =
                        "The leader's metrics port, such as a port-forward's, in place of the API server's proxy.")
        private String url = "";

        Optional<URI> url() {
            if (url.isEmpty()) {
                return Optional.empty();
            }
            if (!url.matches("https?://([A-Za-z0-9][-.A-Za-z0-9]*|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/[-\\w./:]*)?")) {
                throw CommandException.usage("--operator-url must be of the form http://HOST:PORT");
            }
            return Optional.of(URI.create(url.replaceFirst("/(metrics)?$", "")));
        }
    }
}
