package dev.warrener.cluster;

import dev.warrener.broker.Placement;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.kube.Json;
import dev.warrener.testing.Interceptor.Answer;
import dev.warrener.testing.Manifests;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Runs the operator's commands and scripts in a simulated pod. One that it does not know fails the test. */
record SimulatedShell(SimulatedCluster cluster, String pod) {
    private static final Pattern ARGUMENTS = Pattern.compile("base64:decode\\(\"([^\"]*)\"\\)");

    Answer run(List<String> command, String input) {
        if (!cluster.exists(pod)) {
            return Answer.DROPPED;
        }
        try {
            if (input.isEmpty()) {
                command(command);
                return Answer.json(200, "");
            }
            JsonNode result = script(command.get(3), argumentsIn(input));
            return Answer.json(200, "warrener:" + Base64.getEncoder().encodeToString(Json.bytes(result)));
        } catch (IllegalStateException refused) {
            return Answer.json(500, refused.getMessage());
        }
    }

    private void command(List<String> words) {
        String last = words.get(words.size() - 1);
        switch (words.get(0) + " " + words.get(1)) {
            case "touch " + PodLifecycle.ALLOWED_FILE -> {} // It lasts only as long as the pod.
            case "touch " + PodLifecycle.SKIP_FILE -> cluster.recordFact(pod + " was released", "true");
            case "rabbitmqctl stop_app" -> cluster.setStopped(pod, true);
            case "rabbitmqctl reset" -> cluster.reset(pod);
            case "rabbitmqctl forget_cluster_node" -> running().forget(last);
            case "rabbitmq-queues rebalance" -> running().rebalance();
            case "rabbitmq-plugins set" ->
                running()
                        .recordFact(
                                "plugins of " + pod,
                                words.subList(2, words.size()).toString());
            default -> throw new UnsupportedOperationException("the command " + words);
        }
    }

    private JsonNode script(String name, JsonNode arguments) {
        return switch (name) {
            case "report" -> report();
            case "guard-vhosts" -> Json.tree(false);
            case "login" -> Manifests.parseOne("""
                        authenticators: [rabbit_auth_backend_internal]
                        authorizers: [rabbit_auth_backend_internal]
                        hasUser: true
                        """);
            case "inventory" ->
                Json.tree(running()
                        .placement(
                                arguments
                                        .path("nodes")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .toList(),
                                arguments.path("leaving").asBoolean()));
            case "move" -> {
                arguments.forEach(move -> running().move(Json.bind(move, Placement.Move.class)));
                yield Json.array();
            }
            case "drain" -> {
                running().setDrained(pod, true);
                yield JsonNodeFactory.instance.stringNode("ok");
            }
            case "reopen" ->
                JsonNodeFactory.instance.booleanNode(
                        cluster.reopen(pod, arguments.path("whoeverClosed").asBoolean()));
            case "set-user" -> {
                running().setUser(Json.text(arguments, "/username"), Json.text(arguments, "/password"));
                yield JsonNodeFactory.instance.booleanNode(true);
            }
            default -> throw new UnsupportedOperationException("the script " + name);
        };
    }

    private JsonNode report() {
        if (cluster.isStopped(pod)) {
            return Manifests.parseOne("{running: false, booting: false}");
        }
        List<String> members = cluster.members();
        return Manifests.parseOne("{running: true, partitioned: false, unmirrored: [], deprecated: []}")
                .set("alarms", Json.trees(cluster.alarms(pod)))
                .set("critical", cluster.dependingOn(pod))
                .set("flags", cluster.flags(pod))
                .put("queues", cluster.queueCount())
                .put("dataId", SimulatedCluster.DATA_ID)
                .put("version", cluster.version(pod))
                .put("erlang", SimulatedCluster.ERLANG)
                .set("members", Json.trees(members.stream().map(cluster::node).toList()))
                .set(
                        "runningMembers",
                        Json.trees(members.stream()
                                .filter(cluster::runs)
                                .map(cluster::node)
                                .toList()));
    }

    private SimulatedCluster running() {
        if (cluster.isStopped(pod)) {
            throw new IllegalStateException("RabbitMQ does not run in " + pod);
        }
        return cluster;
    }

    private static JsonNode argumentsIn(String program) {
        String encoded =
                ARGUMENTS.matcher(program).results().findFirst().orElseThrow().group(1);
        return Json.parse(Base64.getDecoder().decode(encoded));
    }
}
