package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Wait;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Confirmed messages in a quorum queue, a stream and a classic queue on each node, and a user who may read them. */
record Stock(int nodes, int messages) {
    private static final String USER = "reader";
    private static final String PASSWORD = "reads-it-all";

    static Stock leftWith(Brokers brokers, int nodes, int messages) throws Exception {
        Stock stock = new Stock(nodes, messages);
        brokers.management("PUT", "users/" + USER, "{\"password\": \"" + PASSWORD + "\", \"tags\": \"\"}");
        brokers.management(
                "PUT", "permissions/%2F/" + USER, "{\"configure\": \"\", \"write\": \"\", \"read\": \".*\"}");
        for (int ordinal = 0; ordinal < nodes; ordinal++) {
            brokers.exec(ordinal, "rabbitmqctl", "eval", """
                    {new, _} = rabbit_amqqueue:declare(rabbit_misc:r(<<"/">>, queue, <<"classic-%d">>), true, false,
                        [{<<"x-queue-type">>, longstr, <<"classic">>}, {<<"x-queue-master-locator">>, longstr, <<"client-local">>}], none, <<"test">>), ok.
                    """.formatted(ordinal));
        }
        try (Connection connection = brokers.connect()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (String type : List.of("quorum", "stream")) {
                channel.queueDeclare(type, true, false, false, Map.of("x-queue-type", type));
            }
            for (String queue : stock.queues()) {
                for (String body : stock.bodies()) {
                    channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
                }
            }
            channel.waitForConfirmsOrDie(120_000);
        }
        return stock;
    }

    /** Reads as the stock's own user. None is acknowledged, so all stay in their queues. */
    void assertAllThere(Brokers brokers) throws Exception {
        ConnectionFactory factory = brokers.connectionFactory();
        factory.setUsername(USER);
        factory.setPassword(PASSWORD);
        try (Connection connection = Wait.patiently("the user logs in")
                .ignoreExceptionsInstanceOf(SocketException.class)
                .until(factory::newConnection, Connection::isOpen)) {
            for (String queue : queues()) {
                Set<String> read = ConcurrentHashMap.newKeySet();
                Channel channel = connection.createChannel();
                channel.basicQos(messages + 1);
                Map<String, Object> arguments = queue.equals("stream") ? Map.of("x-stream-offset", "first") : Map.of();
                channel.basicConsume(
                        queue,
                        false,
                        arguments,
                        (tag, message) -> read.add(new String(message.getBody(), UTF_8)),
                        tag -> {});
                Wait.untilAsserted(() -> assertThat(read).as(queue).isEqualTo(Set.copyOf(bodies())));
            }
        }
    }

    private List<String> queues() {
        return Stream.concat(
                        Stream.of("quorum", "stream"),
                        IntStream.range(0, nodes).mapToObj(ordinal -> "classic-" + ordinal))
                .toList();
    }

    private List<String> bodies() {
        return IntStream.range(0, messages)
                .mapToObj(number -> "message " + number)
                .toList();
    }
}
