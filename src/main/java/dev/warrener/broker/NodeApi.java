package dev.warrener.broker;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The management calls that concern a node or its whole cluster, not what is declared in it. */
public final class NodeApi {
    public record Versions(String rabbitmq, String erlang) {}

    private static final int CHECK_FAILED = 503;

    private final ManagementClient client;
    private final Endpoint node;

    public NodeApi(ManagementClient client, Endpoint node) {
        this.client = client;
        this.node = node;
    }

    public Single<Versions> versions() {
        return client.get(node, "overview")
                .map(reply -> reply.required("read the overview"))
                .map(body -> new Versions(
                        body.path("rabbitmq_version").asString(""),
                        body.path("erlang_version").asString("")));
    }

    /** Whether stopping this very node would cost a queue its majority. */
    public Single<Boolean> isQuorumCritical() {
        return client.get(node, "health", "checks", "node-is-quorum-critical").map(reply -> {
            if (reply.status() != CHECK_FAILED) {
                reply.required("check the quorum");
            }
            return !reply.isSuccess();
        });
    }

    public Single<List<String>> deprecatedFeaturesInUse() {
        return client.get(node, "deprecated-features", "used")
                .map(reply -> names(reply.required("list deprecated features").valueStream()));
    }

    public Single<List<String>> disabledStableFlags() {
        return client.get(node, "feature-flags")
                .map(reply -> names(reply.required("list feature flags")
                        .valueStream()
                        .filter(flag -> flag.path("state").asString("").equals("disabled"))
                        .filter(flag -> flag.path("stability").asString("").equals("stable"))));
    }

    /** This cannot be undone. */
    public Completable enableFlag(String name) {
        return client.call(
                        node,
                        HttpMethod.PUT,
                        List.of("feature-flags", name, "enable"),
                        JsonNodeFactory.instance.objectNode())
                .map(reply -> reply.required("enable the feature flag " + name))
                .ignoreElement();
    }

    public Completable rebalanceQueues() {
        return client.call(node, HttpMethod.POST, List.of("rebalance", "queues"), null)
                .map(reply -> reply.required("rebalance the queues"))
                .ignoreElement();
    }

    private static List<String> names(Stream<JsonNode> entries) {
        return entries.map(entry -> entry.path("name").asString("")).sorted().toList();
    }
}
