package dev.warrener.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** For {@code scripts/test dev}: sends a message through a quorum queue of the broker at {@code AMQP_URL}. */
public final class RoundTrip {
    private static final String QUEUE = "round-trip";

    private RoundTrip() {}

    public static void main(String[] args) throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri(System.getenv("AMQP_URL"));
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare(QUEUE, true, false, false, Map.of("x-queue-type", "quorum"));
            channel.basicPublish("", QUEUE, null, "hello".getBytes(UTF_8));

            var received = new CompletableFuture<String>();
            channel.basicConsume(
                    QUEUE, true, (tag, message) -> received.complete(new String(message.getBody(), UTF_8)), tag -> {});
            assertThat(received.get(60, SECONDS)).isEqualTo("hello");
        }
    }
}
