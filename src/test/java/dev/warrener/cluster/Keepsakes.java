package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Confirmed messages in a durable queue or a stream that nothing else touches. */
record Keepsakes(Brokers brokers, String queueType) {
    static final String QUEUE = "keepsakes";

    private static final List<String> BODIES = List.of("one", "two", "three", "four", "five");

    static Keepsakes leftWith(Brokers brokers, String queueType) throws Exception {
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare(QUEUE, true, false, false, Map.of("x-queue-type", queueType));
            channel.confirmSelect();
            for (String body : BODIES) {
                channel.basicPublish("", QUEUE, MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
            }
            channel.waitForConfirmsOrDie(60_000);
        }
        return new Keepsakes(brokers, queueType);
    }

    /** None is acknowledged, so all stay in the queue. */
    void assertAllThere() throws IOException {
        Set<String> read = ConcurrentHashMap.newKeySet();
        Map<String, Object> arguments = queueType.equals("stream") ? Map.of("x-stream-offset", "first") : Map.of();
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            // A stream needs a prefetch count. This one is large, so that a message too many still arrives.
            channel.basicQos(1000);
            channel.basicConsume(
                    QUEUE,
                    false,
                    arguments,
                    (tag, message) -> read.add(new String(message.getBody(), UTF_8)),
                    tag -> {});
            Wait.untilAsserted(() -> assertThat(read).containsExactlyInAnyOrderElementsOf(BODIES));
        }
    }
}
