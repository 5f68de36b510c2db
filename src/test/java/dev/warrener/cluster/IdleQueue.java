package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.Brokers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A quorum queue that gets a few confirmed messages and then nothing, since any traffic would repair an empty member. */
record IdleQueue(Brokers brokers) {
    static final String NAME = "idle";
    private static final List<String> MESSAGES = List.of("one", "two", "three");

    static IdleQueue fill(Brokers brokers) throws Exception {
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            channel.queueDeclare(NAME, true, false, false, Map.of("x-queue-type", "quorum"));
            for (String message : MESSAGES) {
                channel.basicPublish("", NAME, MessageProperties.PERSISTENT_BASIC, message.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie(60_000);
        }
        return new IdleQueue(brokers);
    }

    /** How far each member has written its log, by RabbitMQ's own tool. */
    List<Long> written() {
        return status().valueStream()
                .map(member -> member.path("Last Written").asLong(-1))
                .toList();
    }

    void assertWholeOn(int members) {
        JsonNode status = status();
        long committed = status.valueStream()
                .mapToLong(member -> member.path("Commit Index").asLong(0))
                .max()
                .orElseThrow();
        assertThat(committed).as("%s", status).isGreaterThan(MESSAGES.size());
        assertThat(status)
                .as("%s", status)
                .hasSize(members)
                .allMatch(member -> member.path("Last Written").asLong(-1) >= committed);
    }

    void assertNothingLost() throws Exception {
        List<String> read = new ArrayList<>();
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            for (GetResponse next = channel.basicGet(NAME, true); next != null; next = channel.basicGet(NAME, true)) {
                read.add(new String(next.getBody(), UTF_8));
            }
        }
        assertThat(read).isEqualTo(MESSAGES);
    }

    private JsonNode status() {
        return JsonMapper.shared()
                .readTree(brokers.exec(0, "rabbitmq-queues", "quorum_status", NAME, "--formatter", "json"));
    }
}
