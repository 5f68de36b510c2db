package dev.warrener.broker;

import dev.warrener.kube.Json;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The management calls that concern a node or its whole cluster, not what is declared in it. */
public final class NodeApi {
    /** The node does not let this user in. */
    public static final class LockedOutException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        LockedOutException() {
            super("the broker refuses the default user's credentials", null, false, false);
        }
    }

    private static final int UNAUTHORIZED = 401;
    private static final int CHECK_FAILED = 503;

    private final ManagementClient client;
    private final Endpoint node;

    public NodeApi(ManagementClient client, Endpoint node) {
        this.client = client;
        this.node = node;
    }

    /** The first call goes alone, so that a wrong password costs one failed login. */
    public Single<NodeReport> report() {
        return read("overview")
                .flatMap(overview -> Single.zip(
                        read("nodes"),
                        read("feature-flags"),
                        client.get(node, "health", "checks", "node-is-quorum-critical"),
                        (nodes, flags, quorum) -> report(overview, nodes, flags, quorum)));
    }

    public Single<List<String>> deprecatedFeaturesInUse() {
        return read("deprecated-features", "used").map(features -> NodeReport.names(features.valueStream()));
    }

    /** This cannot be undone. */
    public Completable enableFlag(String name) {
        return client.call(node, HttpMethod.PUT, List.of("feature-flags", name, "enable"), Json.object())
                .map(reply -> reply.required("enable the feature flag " + name))
                .ignoreElement();
    }

    public Completable rebalanceQueues() {
        return client.call(node, HttpMethod.POST, List.of("rebalance", "queues"), null)
                .map(reply -> reply.required("rebalance the queues"))
                .ignoreElement();
    }

    private Single<JsonNode> read(String... path) {
        return client.get(node, path).map(reply -> {
            if (reply.status() == UNAUTHORIZED) {
                throw new LockedOutException();
            }
            return reply.required("read " + String.join("/", path));
        });
    }

    private static NodeReport report(JsonNode overview, JsonNode nodes, JsonNode flags, Reply quorum) {
        JsonNode self = Json.named(nodes, Json.text(overview, "/node")).orElseGet(Json::object);
        List<String> endangered = NodeReport.describeCritical(quorum.body().path("queues"));
        boolean answered = quorum.isSuccess() || (quorum.status() == CHECK_FAILED && !endangered.isEmpty());
        return new NodeReport(
                true,
                Json.text(overview, "/rabbitmq_version"),
                Json.text(overview, "/erlang_version"),
                Set.copyOf(NodeReport.names(nodes.valueStream())),
                Set.copyOf(NodeReport.names(nodes.valueStream()
                        .filter(member -> member.path("running").asBoolean(false)))),
                !self.path("partitions").isEmpty(),
                Stream.of(Map.entry("disk", "disk_free_alarm"), Map.entry("memory", "mem_alarm"))
                        .filter(alarm -> self.path(alarm.getValue()).asBoolean(false))
                        .map(Map.Entry::getKey)
                        .toList(),
                answered ? Optional.of(endangered) : Optional.empty(),
                NodeReport.Flags.of(flags));
    }
}
