package dev.warrener.broker;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Json;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.testing.Gate;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.Interceptor.Call;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.rxjava3.RxHelper;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one node has answered to the operator's questions at one moment.
 *
 * @param http by the request's URI
 * @param scripts the results, by the script's name
 */
public record Observation(Map<String, Response> http, Map<String, JsonNode> scripts) {
    public record Response(int status, JsonNode body) {}

    private static final String LOOPBACK = "127.0.0.1";
    private static final Credentials ANYONE = new Credentials("user", "password");

    /** Has the operator's own client ask pod 0, so that the requests are those that it really sends. */
    public static Observation overHttp(Function<Call, Answer> broker, Credentials user) {
        Map<String, Response> heard = new ConcurrentHashMap<>();
        Function<Call, Answer> recording = call -> {
            Answer answer = broker.apply(call);
            heard.put(call.uri(), new Response(answer.status(), withoutProse(answer.body())));
            return answer;
        };
        ask(
                recording,
                user,
                api -> api.report()
                        .flatMap(report -> api.deprecatedFeaturesInUse())
                        .ignoreElement()
                        .onErrorComplete(NodeApi.LockedOutException.class::isInstance)
                        .toSingleDefault(true));
        return new Observation(new TreeMap<>(heard), Map.of());
    }

    /** The shell takes the script's name and its program, and returns the output. */
    public Observation withScript(String name, JsonNode arguments, BiFunction<String, String, String> shell) {
        Map<String, JsonNode> more = new TreeMap<>(scripts);
        more.put(
                name,
                Scripts.result(shell.apply(name, Scripts.program(name, arguments)))
                        .orElseThrow());
        return new Observation(http, more);
    }

    public <T> T replay(Function<NodeApi, Single<T>> question) {
        return ask(
                call -> {
                    Response response = requireNonNull(http.get(call.uri()), () -> call + " has not been recorded");
                    return Answer.json(response.status(), response.body());
                },
                ANYONE,
                question);
    }

    public NodeShell.FullReport reportByScript() {
        return NodeShell.readReport(scripts.get("report"));
    }

    public Placement placement() {
        return Json.bind(scripts.get("inventory"), Placement.class);
    }

    private static <T> T ask(Function<Call, Answer> broker, Credentials user, Function<NodeApi, Single<T>> question) {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        try (Gate gate = new Gate(LOOPBACK, 0, broker)) {
            Scheduler loop = RxHelper.scheduler(vertx.getOrCreateContext());
            var client = new ManagementClient(
                    new Transport(vertx, loop, MemoryBudget.ofHeap()), new BrokerErrors(new SimpleMeterRegistry()));
            var endpoint =
                    new Endpoint("", LOOPBACK, gate.port(), "mq-server-0", "", false, "", user, Optional.empty());
            return question.apply(new NodeApi(client, endpoint))
                    .subscribeOn(loop)
                    .blockingGet();
        } finally {
            vertx.close().await();
        }
    }

    /** The descriptions of feature flags would be most of a recording, and nothing reads them. */
    private static JsonNode withoutProse(String body) {
        JsonNode tree = Json.parse(body.getBytes(StandardCharsets.UTF_8));
        for (JsonNode flag : tree.findParents("desc")) {
            ((ObjectNode) flag).retain("name", "state", "stability");
        }
        return tree;
    }
}
