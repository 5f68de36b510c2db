package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.kube.exec.Exec;
import dev.warrener.limit.Excerpt;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What can only be done inside a broker's container. Commands are argument lists, and the Erlang scripts beside this
 * class get their input as data on standard input: users' text never becomes code, and no secret reaches the audit log.
 */
public record NodeShell(Exec exec, Ref pod) {
    public static final String CONTAINER = "rabbitmq";

    /** A report, whether a broker that does not run is on its way up, and the deprecated features that are in use. */
    public record FullReport(NodeReport report, boolean booting, Optional<List<String>> deprecatedFeatures) {}

    private static final Duration QUICK = Duration.ofSeconds(30);
    private static final Duration SLOW = Duration.ofMinutes(3);
    private static final int LONGEST_EXPLANATION = 300;
    private static final int QUEUES_AT_ONCE = 50;
    private static final Set<String> TAKE_CREDENTIALS = Set.of("set-user", "login");

    public Single<FullReport> report() {
        return evaluate("report", Json.object(), QUICK).map(NodeShell::readReport);
    }

    static FullReport readReport(JsonNode answer) {
        Optional<List<String>> unmirrored = list(answer, "unmirrored").map(NodeReport::describeCritical);
        NodeReport report = new NodeReport(
                answer.path("running").asBoolean(false),
                Json.text(answer, "/version"),
                Json.text(answer, "/erlang"),
                Set.copyOf(strings(answer.path("members"))),
                Set.copyOf(strings(answer.path("runningMembers"))),
                answer.path("partitioned").asBoolean(false),
                strings(answer.path("alarms")),
                list(answer, "critical").map(NodeReport::describeCritical),
                NodeReport.Flags.of(answer.path("flags")),
                NodeReport.Data.of(answer.path("dataId"), answer.path("queues"), unmirrored));
        Optional<List<String>> deprecated = list(answer, "deprecated").map(NodeShell::strings);
        return new FullReport(report, answer.path("booting").asBoolean(false), deprecated.map(NodeReport::features));
    }

    public Single<LoginSetup> loginSetup(String username) {
        return evaluate("login", Json.object().put("username", username), QUICK)
                .map(answer -> Json.bind(answer, LoginSetup.class));
    }

    /** Those of these plugins that the node does not have. */
    public Single<List<String>> missingPlugins(List<String> plugins) {
        return evaluate("plugins", Json.trees(plugins), QUICK).map(answer -> {
            List<String> missing = strings(requireList("plugins", answer));
            return plugins.stream().filter(missing::contains).toList();
        });
    }

    public Single<Contents> contents() {
        return contents(false);
    }

    /** Sends the clients away and lets no more in, so that the count stays true until {@link #reopen}. */
    public Single<Contents> closeAndCount() {
        return contents(true);
    }

    /**
     * Undoes {@link #closeAndCount} or {@link #drain}, and a stop that followed. A node that a person has stopped stays
     * so. Returns whether there was anything to undo.
     */
    public Single<Boolean> reopen() {
        return reopen(Json.object().put("whoeverClosed", false).putNull("sizeHint"));
    }

    /** Also lets a node that waits for more members than this pass its startup probe. */
    public Single<Boolean> reopen(int sizeHint) {
        return reopen(Json.object().put("whoeverClosed", false).put("sizeHint", sizeHint));
    }

    /** Like {@link #reopen()}, whoever has drained or stopped the node. */
    public Completable revive() {
        return reopen(Json.object().put("whoeverClosed", true).putNull("sizeHint"))
                .ignoreElement();
    }

    /** What there is to do before these nodes can leave, or else before they have their share and every log is whole. */
    public Single<Placement> placement(Collection<String> nodes, Placement.Purpose purpose) {
        ObjectNode question = Json.object()
                .put("leaving", purpose == Placement.Purpose.LEAVING)
                .put("most", QUEUES_AT_ONCE)
                .set("nodes", Json.trees(nodes));
        return evaluate("inventory", question, SLOW).map(answer -> Json.bind(answer, Placement.class));
    }

    /** Tries every move, and fails if any failed. */
    public Completable move(List<Placement.Move> moves) {
        return evaluate("move", Json.trees(moves), SLOW).flatMapCompletable(failures -> {
            String first =
                    Excerpt.ofOneLine(requireList("move", failures).path(0).asString(""), LONGEST_EXPLANATION);
            return require(failures.isEmpty(), "the broker did not change the members of " + first);
        });
    }

    public Completable setUser(Credentials user) {
        String refusal = "the broker does not accept the new credentials; its log says why";
        return evaluate("set-user", Json.tree(user), QUICK)
                .flatMapCompletable(done -> require(done.asBoolean(false), refusal));
    }

    /** Makes these the only plugins that run. */
    public Completable setPlugins(List<String> plugins) {
        Stream<String> words = Stream.concat(Stream.of("rabbitmq-plugins", "set"), plugins.stream());
        return command(words.toArray(String[]::new));
    }

    /** This cannot be undone. */
    public Completable enableFlags(List<String> flags) {
        return Observable.fromIterable(flags)
                .concatMapCompletable(flag -> command("rabbitmqctl", "enable_feature_flag", flag));
    }

    public Completable rebalanceQueues() {
        return command("rabbitmq-queues", "rebalance", "all");
    }

    /** Sends the node's clients away, and keeps new queues off it. */
    public Completable drain() {
        return evaluate("drain", Json.object(), SLOW).ignoreElement();
    }

    /**
     * Has every node stop RabbitMQ until {@link #resume}, or for that long at most. It does not wait for them. Returns
     * false, and stops none, unless that many nodes are in the cluster and all run.
     */
    public Single<Boolean> stopAll(String backupId, String marker, int nodes, Duration longest) {
        ObjectNode arguments = Json.object().put("id", backupId).put("marker", marker);
        arguments.put("nodes", nodes).put("seconds", longest.toSeconds());
        return evaluate("stop-all", arguments, QUICK).map(answer -> answer.asBoolean(false));
    }

    /** Gives how long this node was stopped for the backup, or nothing if it is still starting. */
    public Single<Optional<Duration>> resume(String backupId, String marker) {
        return evaluate("resume", Json.object().put("id", backupId).put("marker", marker), QUICK)
                .map(answer -> Optional.of(
                                Duration.ofMillis(answer.path("stoppedMillis").asLong(0)))
                        .filter(unused -> answer.path("running").asBoolean(false)));
    }

    public Completable stopApp() {
        return command("rabbitmqctl", "stop_app");
    }

    /** Takes the stopped node out of its cluster, if it can reach that, and erases all that it holds. */
    public Completable reset() {
        return command("rabbitmqctl", "reset");
    }

    public Completable join(String node) {
        return command("rabbitmqctl", "join_cluster", node);
    }

    /** Removes another node, which must be stopped, from the cluster and from every queue. */
    public Completable forget(String node) {
        return command("rabbitmqctl", "forget_cluster_node", node);
    }

    /** Removes another node, which must be stopped, from the cluster, but keeps its seats in queues for its return. */
    public Completable unlist(String node) {
        return evaluate("unlist", Json.object().put("node", node), SLOW).ignoreElement();
    }

    /** Keeps this node from taking its vhosts for deleted until those nodes run, or for that long at most. */
    public Completable guardVhosts(List<String> emptyNodes, Duration longest) {
        ObjectNode arguments = Json.object().put("seconds", longest.toSeconds()).set("nodes", Json.trees(emptyNodes));
        return evaluate("guard-vhosts", arguments, QUICK).ignoreElement();
    }

    public Completable touch(String file) {
        return run(List.of("touch", file), QUICK).ignoreElement();
    }

    /** Completes once the file holds something, and fails if that takes long. */
    public Completable awaitContent(String file) {
        String script = "for try in $(seq 20); do [ -s \"$1\" ] && exit; sleep 1; done; exit 1";
        return run(List.of("sh", "-c", script, "await", file), QUICK).ignoreElement();
    }

    public Single<String> read(String file) {
        return run(List.of("cat", file), QUICK);
    }

    private Single<Boolean> reopen(ObjectNode arguments) {
        return evaluate("reopen", arguments, SLOW).map(answer -> answer.asBoolean(false));
    }

    private Single<Contents> contents(boolean close) {
        ObjectNode arguments = Json.object().put("close", close);
        return evaluate("contents", arguments, SLOW).map(answer -> Json.bind(answer, Contents.class));
    }

    private Completable command(String... words) {
        return run(List.of(words), SLOW).ignoreElement();
    }

    /** An exec's standard input cannot be closed, so {@code head} supplies the end of file. */
    private Single<JsonNode> evaluate(String script, JsonNode arguments, Duration timeout) {
        String program = Scripts.program(script, arguments);
        String length = Integer.toString(program.getBytes(UTF_8).length);
        List<String> command = List.of("sh", "-c", "head -c \"$1\" | rabbitmqctl eval", script, length);
        return exec.run(pod, CONTAINER, command, program, timeout).map(result -> {
            // An error from the tool may quote the program, and with it the password.
            String cause = TAKE_CREDENTIALS.contains(script) ? result.failure() : explanation(result);
            return Scripts.result(result.output()).orElseThrow(() -> failure(script, cause));
        });
    }

    private Single<String> run(List<String> command, Duration timeout) {
        return exec.run(pod, CONTAINER, command, "", timeout).map(result -> {
            if (!result.succeeded()) {
                throw failure(command.stream().limit(2).collect(joining(" ")), explanation(result));
            }
            return result.output();
        });
    }

    /** Any other value would read as an empty list, which means success. */
    private JsonNode requireList(String script, JsonNode answer) {
        if (!answer.isArray()) {
            throw failure(script, "its answer is not a list");
        }
        return answer;
    }

    private static Completable require(boolean succeeded, String otherwise) {
        return succeeded ? Completable.complete() : Completable.error(new BrokerException(otherwise));
    }

    private BrokerException failure(String what, String said) {
        return new BrokerException(
                BrokerException.Fault.COMMAND_FAILED,
                "%s failed in %s: %s".formatted(what, pod.label(), Excerpt.ofOneLine(said, LONGEST_EXPLANATION)));
    }

    private static String explanation(Exec.Result result) {
        return result.errors().isBlank() ? result.failure() : result.errors();
    }

    private static Optional<JsonNode> list(JsonNode answer, String name) {
        return answer.optional(name).filter(JsonNode::isArray);
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).sorted().toList();
    }
}
