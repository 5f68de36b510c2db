package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.LongScenario;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Edits of the replicas that come at a bad moment, or cannot be carried out. */
@LongScenario
class ReplicaEditsIT extends WithRealBrokers {
    private static final String LEAVING = "warrener.dev/leaving-node";

    @Test
    void flippedBackAndForthTheyEndWhereTheLastOneSays() throws Exception {
        Mq mq = create(3, "4.2.5");
        IdleQueue idle = IdleQueue.fill(brokers);

        mq.edit("replicas: 1");
        await("a node is leaving", () -> mq.get().at("/metadata/annotations").has(LEAVING));
        awaitReady(mq.edit("replicas: 3"));
        idle.assertWholeOn(3);

        mq.edit("replicas: 1");
        await("a node has left", () -> mq.statefulSet().at("/spec/replicas").asInt() == 2);
        awaitReady(mq.edit("replicas: 0").edit("replicas: 3"));
        assertThat(eval(0, "length(rabbit_nodes:list_running()).")).isEqualTo("3");
        idle.assertWholeOn(3);

        replace(0);
        awaitStatus("ScaledToZero");
        await("all pods have gone", () -> mq.podUids().isEmpty());
        replace(1);
        awaitReady(mq);
        assertThat(eval(0, "length(rabbit_nodes:list_members()).")).isEqualTo("1");
        idle.assertNothingLost();
    }

    @Test
    void nothingIsRemovedUnlessTheEndCanBeReached() throws Exception {
        Mq mq = awaitReady(Mq.create(namespace, "{replicas: 3, rabbitmq: {additionalPlugins: [rabbitmq_mqtt]}}"));
        IdleQueue idle = IdleQueue.fill(brokers);
        List<String> pods = mq.podUids();

        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {%s: '0'}}".formatted(LEAVING));
        await(
                "the copied annotation is dropped",
                () -> !mq.get().at("/metadata/annotations").has(LEAVING));

        brokers.management("PUT", "queues/%2F/only-copy", """
                {"durable": true, "node": "%s", "arguments": {"x-queue-leader-locator": "client-local"}}
                """.formatted(node(1)));
        retain(1);
        assertThat(mq.edit("replicas: 1").awaitReason("Stalled", "ScaleDownBlocked"))
                .contains("only-copy", node(1));
        awaitWarning("ScaleDownBlocked");

        brokers.exec(0, "rabbitmqctl", "delete_queue", "only-copy");
        awaitStatus("retained MQTT messages");
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(namespace.find("PodDisruptionBudget", "mq-server")).isPresent();
        idle.assertWholeOn(3);

        String token = mq.awaitReason("Stalled", "ScaleDownBlocked").replaceFirst(".* to (\\S+)\\.$", "$1");
        namespace.patch(
                Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/accept-message-loss: '%s'}}".formatted(token));
        awaitReady(mq);
        assertThat(mq.podUids()).containsExactly(pods.get(0));
        idle.assertNothingLost();
    }

    @Test
    void aNodeThatIsCutOffIsNotTakenForEmpty() throws Exception {
        Mq mq = awaitReady(Mq.create(namespace, "{replicas: 3, rabbitmq: {additionalPlugins: [rabbitmq_mqtt]}}"));
        retain(2);
        List<String> pods = mq.podUids();
        eval(2, "[{erlang:set_cookie(Peer, another), erlang:disconnect_node(Peer)} || Peer <- nodes()].");

        mq.edit("replicas: 2");
        awaitStatus("Will try again");
        eval(2, "[erlang:set_cookie(Peer, erlang:get_cookie()) || Peer <- ['%s', '%s']].".formatted(node(0), node(1)));

        awaitStatus("retained MQTT messages");
        awaitReady(mq.edit("replicas: 3"));
        assertThat(mq.podUids()).isEqualTo(pods);
        assertThat(eval(2, "dets:info(rabbit_mqtt_util:vhost_name_to_table_name(<<\"/\">>), size)."))
                .isEqualTo("1");
    }

    /** A removal that is cut short can leave the stream coordinator running on a node that has lost its seat. */
    @Test
    void aCoordinatorThatHasOutlivedItsSeatIsReplaced() throws Exception {
        Mq mq = create(3, "4.2.5");
        Keepsakes keepsakes = Keepsakes.leftWith(brokers, "stream");
        operator.stop();
        eval(2, """
                Me = {rabbit_stream_coordinator, node()},
                Others = [{rabbit_stream_coordinator, Node} || Node <- rabbit_nodes:list_running() -- [node()]],
                ok = ra:stop_server(coordination, Me),
                Remove = fun Again() ->
                    case ra:remove_member(Others, Me) of {ok, _, _} -> ok; _ -> timer:sleep(200), Again() end
                end,
                Remove(),
                ok = ra:restart_server(coordination, Me).
                """);
        String seats = "length(element(2, ra:members({rabbit_stream_coordinator, node()}))).";
        assertThat(eval(0, seats)).isEqualTo("2");

        operator.start();

        await("the operator has added a member", () -> operator.log().contains("to the stream coordinator"));
        awaitReady(mq);
        assertThat(eval(0, seats)).isEqualTo("3");
        assertThat(brokers.exec(0, "rabbitmq-streams", "stream_status", Keepsakes.QUEUE))
                .contains("writer");
        keepsakes.assertAllThere();
    }

    /** As {@code kubectl replace} does with a manifest that has no annotations. */
    private void replace(int replicas) {
        namespace.edit(Mq.KIND, "mq", cluster -> {
            cluster.withObjectProperty("metadata").remove("annotations");
            cluster.withObjectProperty("spec").put("replicas", replicas);
        });
        namespace.awaitObserved("mq");
    }

    /** Publishes a retained message to that very node, over MQTT 3.1.1, and waits for its acknowledgement. */
    private void retain(int ordinal) throws IOException {
        brokers.management("PUT", "users/u", "{\"password\": \"p\", \"tags\": \"\"}");
        brokers.management("PUT", "permissions/%2F/u", "{\"configure\": \".*\", \"write\": \".*\", \"read\": \".*\"}");
        String address =
                namespace.get("Pod", "mq-server-" + ordinal).at("/status/podIP").asString();
        HexFormat hex = HexFormat.ofDelimiter(" ");
        try (Socket socket = new Socket(address, 1883)) {
            socket.setSoTimeout(60_000);
            OutputStream out = socket.getOutputStream();
            // CONNECT as client c, user u with password p.
            out.write(hex.parseHex("10 13 00 04 4d 51 54 54 04 c2 00 3c 00 01 63 00 01 75 00 01 70"));
            assertThat(hex.formatHex(socket.getInputStream().readNBytes(4))).isEqualTo("20 02 00 00");
            // PUBLISH m to topic t, retained and at least once.
            out.write(hex.parseHex("33 06 00 01 74 00 01 6d"));
            assertThat(hex.formatHex(socket.getInputStream().readNBytes(4))).isEqualTo("40 02 00 01");
        }
    }
}
