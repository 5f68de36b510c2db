package dev.warrener.scenario;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;

/** The applications: they publish with confirms through the Service, with the Secret's password, and read back. */
final class Load {
    private static final int FIRST_MESSAGES = 5;
    private static final Duration BETWEEN_MESSAGES = Duration.ofMillis(500);
    private static final Duration BETWEEN_CONNECTIONS = Duration.ofSeconds(2);
    private static final Duration ONE_READ = Duration.ofSeconds(20);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TestNamespace namespace;
    private final Brokers brokers;
    private final Scenario scenario;
    private final Tasks tasks;
    private final Map<Queue, Ledger> ledgers = new LinkedHashMap<>();
    private final Set<Queue> publishing = ConcurrentHashMap.newKeySet();

    Load(TestNamespace namespace, Scenario scenario, Tasks tasks) {
        this.namespace = namespace;
        this.scenario = scenario;
        this.tasks = tasks;
        brokers = namespace.brokers(Resource.NAME);
        Queue.ALL.forEach(queue -> ledgers.put(queue, new Ledger()));
    }

    void start() {
        brokers.management("PUT", "vhosts/" + Queue.SECOND_VHOST, "{}");
        for (Queue queue : Queue.ALL) {
            Wait.patiently(queue + " has its first messages").ignoreExceptions().until(() -> declareAndFill(queue));
            if (queue.busy()) {
                publishing.add(queue);
                tasks.start(() -> keepPublishing(queue));
            }
        }
    }

    private boolean declareAndFill(Queue queue) throws IOException, TimeoutException {
        String pod = Pod.PREFIX + queue.home(scenario);
        ConnectionFactory home = brokers.connectionFactory();
        home.setHost(namespace.get("Pod", pod).at("/status/podIP").asString());
        try (Client client = new Client(home, queue)) {
            client.declare();
            for (int i = 0; i < FIRST_MESSAGES; i++) {
                publish(client, queue);
            }
        }
        return ledgers.get(queue).confirmed() >= FIRST_MESSAGES;
    }

    private void keepPublishing(Queue queue) {
        while (publishing.contains(queue)) {
            try (Client client = connect(queue)) {
                while (publishing.contains(queue)) {
                    publish(client, queue);
                    Time.pause(BETWEEN_MESSAGES);
                }
            } catch (IOException | TimeoutException | ShutdownSignalException | KubernetesClientException e) {
                Time.pause(BETWEEN_CONNECTIONS);
            }
        }
    }

    private void publish(Client client, Queue queue) throws IOException, TimeoutException {
        Ledger ledger = ledgers.get(queue);
        long number = ledger.nextNumber();
        if (client.publish(number)) {
            ledger.confirm(number);
        }
    }

    long confirmed() {
        return ledgers.values().stream().mapToLong(Ledger::confirmed).sum();
    }

    /** A classic queue has one copy, so what it held on that node is rightly lost. */
    void volumeIsLost(int ordinal) {
        for (Queue queue : Queue.ALL) {
            if (!queue.isReplicated() && queue.home(scenario) == ordinal) {
                ledgers.get(queue).writeOff();
            }
        }
    }

    /** Saves the messages of an idle classic queue and deletes it. Returns what went wrong, if it must be tried again. */
    Optional<String> readBackAndDelete(Queue queue) {
        readBack(queue).ifPresent(tasks::fail);
        ledgers.get(queue).writeOff();
        try (Client client = connect(queue)) {
            client.delete();
            return Optional.empty();
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            return Optional.of(describe(e));
        }
    }

    /** Ends the load, and returns what is wrong. Only now may idle queues be read: a consumer appends to their logs. */
    List<String> finish() {
        for (Queue queue : Queue.ALL) {
            if (queue.busy() && queue.isReplicated()) {
                requireAnotherConfirm(queue);
            }
        }
        publishing.clear();
        return Queue.ALL.stream().flatMap(queue -> readBack(queue).stream()).toList();
    }

    private void requireAnotherConfirm(Queue queue) {
        Ledger ledger = ledgers.get(queue);
        long before = ledger.confirmed();
        if (!tasks.await(PATIENCE, () -> ledger.confirmed() > before)) {
            throw new AssertionError(
                    "The cluster is Ready, but %s confirmed nothing in %d s".formatted(queue, PATIENCE.toSeconds()));
        }
    }

    private Optional<String> readBack(Queue queue) {
        Ledger ledger = ledgers.get(queue);
        Set<Long> received = ConcurrentHashMap.newKeySet();
        String trouble = "";
        Instant start = Instant.now();
        SortedSet<Long> missing = ledger.missingFrom(received);
        while (!missing.isEmpty()) {
            if (Time.hasPassed(PATIENCE, start)) {
                return Optional.of("%d of %d confirmed messages are missing from %s, numbers %d to %d%s"
                        .formatted(
                                missing.size(), ledger.confirmed(), queue, missing.first(), missing.last(), trouble));
            }
            try (Client client = connect(queue)) {
                client.consume(received::add);
                tasks.await(ONE_READ, () -> ledger.missingFrom(received).isEmpty());
                trouble = "";
            } catch (IOException | TimeoutException | ShutdownSignalException e) {
                trouble = ". It cannot be read: " + describe(e);
                Time.pause(BETWEEN_CONNECTIONS);
            }
            missing = ledger.missingFrom(received);
        }
        return Optional.empty();
    }

    private Client connect(Queue queue) throws IOException, TimeoutException {
        return new Client(brokers.connectionFactory(), queue);
    }

    private static String describe(Exception e) {
        return String.valueOf(e.getCause() == null ? e : e.getCause());
    }
}
