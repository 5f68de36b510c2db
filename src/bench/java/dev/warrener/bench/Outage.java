package dev.warrener.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** The longest time without a confirm that a client sees, which connects anew for each message. */
final class Outage {
    /** The caller declares it. */
    static final String QUEUE = "probe";

    private Outage() {}

    /** In seconds, while the work runs and until the next confirm. */
    static double longest(ConnectionFactory factory, Work work) throws Exception {
        List<Instant> confirms = new CopyOnWriteArrayList<>();
        ScheduledExecutorService client = Executors.newSingleThreadScheduledExecutor();
        var unused = client.scheduleWithFixedDelay(
                () -> probe(factory).ifPresent(confirms::add), 0, 200, TimeUnit.MILLISECONDS);
        Wait.until("a message is confirmed", () -> !confirms.isEmpty());
        work.run();
        Instant end = Instant.now();
        Wait.until(
                "a message is confirmed again",
                () -> confirms.get(confirms.size() - 1).isAfter(end));
        client.shutdown();
        return IntStream.range(1, confirms.size())
                .mapToDouble(index -> Figures.seconds(confirms.get(index - 1), confirms.get(index)))
                .max()
                .orElseThrow();
    }

    private static Optional<Instant> probe(ConnectionFactory factory) {
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            channel.basicPublish("", QUEUE, MessageProperties.PERSISTENT_BASIC, new byte[1]);
            channel.waitForConfirmsOrDie(1_000);
            return Optional.of(Instant.now());
        } catch (IOException | TimeoutException | ShutdownSignalException | InterruptedException stopped) {
            return Optional.empty();
        }
    }
}
