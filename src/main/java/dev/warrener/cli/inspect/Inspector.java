package dev.warrener.cli.inspect;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.cache.Shard;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiConnection;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Fence;
import dev.warrener.kube.client.Received;
import dev.warrener.kube.client.Request;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.upstream.UpstreamDetector;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.vertx5.Vertx5HttpClientFactory;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The API server for a command that must change nothing: all that it offers is reads and dry runs. Its calls block. */
public final class Inspector {
    private static final String PAGE = "500";
    private static final Duration PROXY_TIMEOUT = Duration.ofSeconds(5);

    private final Config config;
    private final Vertx vertx;
    private final ApiClient api;
    private final Writer dryRun;
    private final Map<String, List<Kind>> served = new HashMap<>();

    private @Nullable PodInspector pods;

    public Inspector(Config config) {
        this.config = config;
        vertx = newVertx();
        MeterRegistry metrics = new SimpleMeterRegistry();
        Scheduler loop = Schedulers.single();
        api = new ApiClient(ApiConnection.of(config, vertx, loop), loop, metrics, MemoryBudget.ofHeap());
        Informers noCaches = new Informers(api, loop, List.of(), Shard.EVERYTHING, Informers.SILENCE_LIMIT);
        dryRun = new Writer(noCaches, Fence.OPEN, metrics).dryRun();
    }

    static Vertx newVertx() {
        FileSystemOptions files = new FileSystemOptions().setClassPathResolvingEnabled(false);
        return Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(files));
    }

    public PodInspector pods() {
        if (pods == null) {
            KubernetesClientBuilder client = new KubernetesClientBuilder().withConfig(config);
            pods = new PodInspector(
                    this,
                    client.withHttpClientFactory(new Vertx5HttpClientFactory(vertx))
                            .build());
        }
        return pods;
    }

    Vertx vertx() {
        return vertx;
    }

    /** Whether the kubeconfig's user may do that to a pod's subresource. */
    boolean may(String verb, Ref pod, String subresource) {
        ObjectNode review =
                Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.withObject("/spec/resourceAttributes")
                .put("verb", verb)
                .put("resource", "pods")
                .put("subresource", subresource)
                .put("namespace", pod.namespace())
                .put("name", pod.name());
        Request ask = Request.write("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review);
        return api.send(ask.with("dryRun", "All"))
                .blockingGet()
                .at("/status/allowed")
                .asBoolean(false);
    }

    public boolean serves(Kind kind) {
        return served.computeIfAbsent(
                        kind.apiVersion(), version -> api.servedKinds(version).blockingGet())
                .contains(kind);
    }

    public Optional<ObjectNode> read(Ref ref) {
        return api.readWhole(ref).blockingGet();
    }

    /** Like {@link #read}, but of an object that is past a limit it gives what the operator keeps. */
    public Optional<KubeObject> readOrSetAside(Ref ref) {
        return api.readOrSetAside(ref).blockingGet();
    }

    /** In all namespaces for "". An object that is past a limit goes to the consumer instead. */
    public List<ObjectNode> list(Selection selection, String namespace, Consumer<KubeObject> setAside) {
        List<ObjectNode> items = new ArrayList<>();
        Consumer<Received> sort = item -> {
            if (item.excess().isEmpty()) {
                items.add(item.json());
            } else {
                setAside.accept(item.as(selection.kind()));
            }
        };
        api.pages(selection.request(namespace).with("limit", PAGE), selection.kind(), sort)
                .ignoreElement()
                .blockingAwait();
        return items;
    }

    /** A GET that the API server passes on to a port of a pod. */
    public ObjectNode askPod(Ref pod, int port, String path) {
        return api.send(Request.get(pod.path() + ":" + port + "/proxy" + path).within(PROXY_TIMEOUT))
                .blockingGet();
    }

    /** It trusts upstream's usual namespace and the one given. */
    public UpstreamDetector detector(String namespace) {
        return new UpstreamDetector(api, Clock.systemUTC(), List.of(UpstreamDetector.USUAL_NAMESPACE, namespace));
    }

    /** The operator's own writes, as dry runs. */
    public Writer dryRun() {
        return dryRun;
    }

    /** Sends the write as a dry run, and gives what the server would store. */
    public ObjectNode tryOut(Request write, String manager) {
        Request dry = write.with("dryRun", "All").with("fieldManager", manager);
        return api.send(dry).blockingGet();
    }

    /** Empty if the right to the read is missing. */
    public static <T> Optional<T> ifAllowed(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (ApiException e) {
            if (e.code() != 403) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
