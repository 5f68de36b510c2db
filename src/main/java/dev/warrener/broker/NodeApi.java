package dev.warrener.broker;

import dev.warrener.kube.Json;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The management calls that concern a node or its whole cluster, not what is declared in it. */
public record NodeApi(ManagementClient client, Endpoint node) {
    /** The node does not let this user in. */
    public static final class LockedOutException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String username;
        private final String reason;

        LockedOutException(String username, String reason) {
            super("the broker refuses the default user's credentials", null, false, false);
            this.username = username;
            this.reason = reason;
        }

        public String username() {
            return username;
        }

        /** The broker's own words, or "". */
        public String reason() {
            return reason;
        }
    }

    private static final Call OVERVIEW =
            Call.get(List.of("overview"), "columns=node,rabbitmq_version,erlang_version,object_totals");
    private static final String QUEUE_COUNT = "/object_totals/queues";
    private static final int UNAUTHORIZED = 401;
    private static final int CHECK_FAILED = 503;

    /** The first call goes alone, so that a wrong password costs one failed login. */
    public Single<NodeReport> report() {
        return read(OVERVIEW)
                .flatMap(overview -> Single.zip(
                                members(),
                                readList(Call.get(List.of("feature-flags"), "")),
                                critical(),
                                data(overview),
                                (members, flags, critical, data) -> report(overview, members, flags, critical, data))
                        .flatMap(report -> report));
    }

    /** What would lose its majority if this node stopped, by RabbitMQ's own count; empty if the node cannot tell. */
    public Single<Optional<List<String>>> critical() {
        return check("node-is-quorum-critical");
    }

    public Single<Boolean> mayHaveQueues() {
        return read(OVERVIEW).map(overview -> !NodeReport.Data.isZero(overview.at(QUEUE_COUNT)));
    }

    public Single<Members> members() {
        return readList(Call.get(List.of("nodes"), Members.COLUMNS)).map(Members::of);
    }

    public Single<List<String>> deprecatedFeaturesInUse() {
        return readList(Call.get(List.of("deprecated-features", "used"), ""))
                .map(features -> NodeReport.features(NodeReport.names(features.valueStream())));
    }

    /** This cannot be undone. */
    public Completable enableFlag(String name) {
        return client.send(
                        node,
                        Call.put(List.of("feature-flags", name, "enable"), Json.object()),
                        ManagementClient.DEADLINE)
                .map(reply -> reply.required("enable the feature flag " + name))
                .ignoreElement();
    }

    public Completable rebalanceQueues() {
        return client.send(
                        node,
                        new Call(HttpMethod.POST, List.of("rebalance", "queues"), "", null),
                        ManagementClient.DEADLINE)
                .map(reply -> reply.required("rebalance the queues"))
                .ignoreElement();
    }

    /** Any other body would read as an empty list, which mostly means that all is well. */
    private Single<JsonNode> readList(Call call) {
        return read(call).map(body -> {
            if (!body.isArray()) {
                throw new BrokerException("the broker's answer to " + call + " is not a list");
            }
            return body;
        });
    }

    private Single<JsonNode> read(Call call) {
        return client.send(node, call, ManagementClient.DEADLINE).map(reply -> {
            if (reply.status() == UNAUTHORIZED) {
                throw new LockedOutException(node.credentials().username(), reply.reason());
            }
            return reply.required("read " + String.join("/", call.path()));
        });
    }

    /** The queues that a health check objects to; empty unless it clearly passes or names some. */
    private Single<Optional<List<String>>> check(String name) {
        return client.get(node, "health", "checks", name).map(reply -> {
            List<String> named = NodeReport.describeCritical(reply.body().path("queues"));
            boolean passed =
                    reply.isSuccess() && Json.text(reply.body(), "/status").equals("ok");
            return Optional.of(named).filter(unused -> passed || (reply.status() == CHECK_FAILED && !named.isEmpty()));
        });
    }

    private Single<NodeReport.Data> data(JsonNode overview) {
        // Mirrored queues, and their check, went with RabbitMQ 4.
        Single<Optional<List<String>>> unmirrored =
                Json.text(overview, "/rabbitmq_version").startsWith("3.")
                        ? check("node-is-mirror-sync-critical")
                        : Single.just(Optional.of(List.of()));
        return client.get(node, "global-parameters", "internal_cluster_id")
                .map(reply -> reply.isNotFound() ? reply.body() : reply.required("read the id of its data"))
                .zipWith(unmirrored, (id, lag) -> NodeReport.Data.of(id.path("value"), overview.at(QUEUE_COUNT), lag));
    }

    private Single<NodeReport> report(
            JsonNode overview, Members members, JsonNode flags, Optional<List<String>> critical, NodeReport.Data data) {
        Members.Member self = members.find(Json.text(overview, "/node")::equals)
                .orElseThrow(() -> new BrokerException("the broker does not list itself among the nodes"));
        Single<List<String>> alarms = self.alarms().map(Single::just).orElseGet(this::localAlarms);
        String version = Json.text(overview, "/rabbitmq_version");
        String erlang = Json.text(overview, "/erlang_version");
        NodeReport.Flags features = NodeReport.Flags.of(flags);
        Set<String> running = members.runningNames();
        return alarms.map(raised -> new NodeReport(
                true, version, erlang, members.names(), running, self.partitioned(), raised, critical, features, data));
    }

    private Single<List<String>> localAlarms() {
        return client.get(node, "health", "checks", "local-alarms")
                .map(reply -> reply.status() == CHECK_FAILED ? reply.body() : reply.required("check for alarms"))
                .map(body -> body.path("alarms")
                        .valueStream()
                        .map(alarm -> Json.text(alarm, "/resource").replace("disk space", "disk"))
                        .sorted()
                        .toList());
    }
}
