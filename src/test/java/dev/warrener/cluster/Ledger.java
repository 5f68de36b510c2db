package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;

/** Publishes numbered messages to a quorum queue without pause, and remembers those that the brokers confirmed. */
final class Ledger implements AutoCloseable {
    static final String QUEUE = "ledger";

    private final Brokers brokers;
    private final Set<String> confirmed = ConcurrentHashMap.newKeySet();
    private final Thread publisher = new Thread(this::publish);
    private volatile boolean publishing = true;

    Ledger(Brokers brokers, int members) {
        this.brokers = brokers;
        brokers.management(
                "PUT",
                "queues/%2F/" + QUEUE,
                "{\"durable\": true, \"arguments\": {\"x-queue-type\": \"quorum\", \"x-quorum-initial-group-size\": "
                        + members + "}}");
        publisher.setDaemon(true);
        publisher.start();
        awaitProgress();
    }

    void awaitProgress() {
        int before = confirmed.size();
        Wait.until("more messages are confirmed", () -> confirmed.size() > before + 2);
    }

    Set<String> confirmedSoFar() {
        return Set.copyOf(confirmed);
    }

    void assertNothingLost() throws IOException {
        awaitProgress();
        close();
        assertHolds(brokers, QUEUE, confirmed);
    }

    /** Consumes the queue. */
    static void assertHolds(Brokers brokers, String queue, Set<String> confirmed) throws IOException {
        Set<String> consumed = ConcurrentHashMap.newKeySet();
        try (Connection connection = brokers.connect()) {
            connection
                    .createChannel()
                    .basicConsume(
                            queue,
                            true,
                            (tag, message) -> consumed.add(new String(message.getBody(), UTF_8)),
                            tag -> {});
            Wait.untilAsserted(() -> assertThat(consumed).containsAll(confirmed));
        }
    }

    @Override
    public void close() {
        publishing = false;
        Wait.until("the publisher has stopped", () -> !publisher.isAlive());
    }

    private void publish() {
        ConnectionFactory factory = brokers.connectionFactory();
        factory.setChannelRpcTimeout(5_000);
        int number = 0;
        while (publishing) {
            Connection connection = null;
            try {
                pace();
                connection = factory.newConnection();
                Channel channel = connection.createChannel();
                channel.confirmSelect();
                while (publishing) {
                    String body = Integer.toString(number++);
                    channel.basicPublish("", QUEUE, MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
                    channel.waitForConfirmsOrDie(5_000);
                    confirmed.add(body);
                    pace();
                }
            } catch (IOException | TimeoutException | ShutdownSignalException e) {
                // A node went away. That message was not confirmed, so nothing is owed for it.
            } catch (InterruptedException e) {
                return;
            } finally {
                Optional.ofNullable(connection).ifPresent(open -> open.abort(1_000));
            }
        }
    }

    /** The rate of the load, and no wait for anything. */
    private static void pace() throws InterruptedException {
        Thread.sleep(200);
    }
}
