package dev.warrener.scenario;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;

/** One AMQP connection to one queue. Every call has a time limit, since the broker may be frozen or blocked. */
final class Client implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 20_000;

    private final Queue queue;
    private final Connection connection;
    private final Channel channel;
    private final AtomicBoolean returned = new AtomicBoolean();

    Client(ConnectionFactory factory, Queue queue) throws IOException, TimeoutException {
        this.queue = queue;
        factory.setVirtualHost(queue.vhost());
        factory.setChannelRpcTimeout(TIMEOUT_MILLIS);
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            protected void log(String message, Throwable e) {
                // Broken connections are the rule here, and the next call reports them.
            }
        });
        connection = factory.newConnection();
        try {
            channel = connection.createChannel();
            channel.confirmSelect();
            channel.addReturnListener(message -> returned.set(true));
        } catch (IOException | RuntimeException e) {
            connection.abort(1_000);
            throw e;
        }
    }

    void declare() throws IOException {
        boolean usesOldName = queue.type() == Queue.Type.CLASSIC
                && connection.getServerProperties().get("version").toString().startsWith("3.");
        String locator = usesOldName ? "x-queue-master-locator" : "x-queue-leader-locator";
        Map<String, Object> arguments = Map.of("x-queue-type", queue.type().argument(), locator, "client-local");
        channel.queueDeclare(queue.name(), true, false, false, arguments);
    }

    /** Returns whether the queue took the message. A broker also confirms one that it could not route and returned. */
    boolean publish(long number) throws IOException, TimeoutException {
        returned.set(false);
        byte[] body = Long.toString(number).getBytes(StandardCharsets.UTF_8);
        channel.basicPublish("", queue.name(), true, MessageProperties.PERSISTENT_BASIC, body);
        try {
            return channel.waitForConfirms(TIMEOUT_MILLIS) && !returned.get();
        } catch (InterruptedException e) {
            throw Time.cancelled();
        }
    }

    void consume(LongConsumer receiver) throws IOException {
        Map<String, Object> arguments =
                queue.type() == Queue.Type.STREAM ? Map.of("x-stream-offset", "first") : Map.of();
        channel.basicQos(500);
        channel.basicConsume(
                queue.name(),
                false,
                arguments,
                (tag, delivery) -> {
                    receiver.accept(Long.parseLong(new String(delivery.getBody(), StandardCharsets.UTF_8)));
                    channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                },
                tag -> {});
    }

    void delete() throws IOException {
        channel.queueDelete(queue.name());
    }

    @Override
    public void close() {
        connection.abort(1_000);
    }
}
