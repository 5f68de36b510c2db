package dev.warrener.topology.delete;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.GuardTimers;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides whether queues may go. The broker checks a guard only for classic queues: it refuses one for a quorum queue,
 * ignores it for a stream, and has none for a vhost. Its counts lag by some seconds, so they must stay clear for a while.
 */
public final class QueueGuard {
    /** More than two of the broker's default statistics intervals. */
    static final Duration SETTLING = Duration.ofSeconds(12);

    static final String CHECKING = "CheckingQueue";
    private static final List<String> COLUMNS = List.of("vhost", "name", "type", "state", "messages", "consumers");
    private static final String COUNTS = "enable_queue_totals=true&columns=" + String.join(",", COLUMNS);
    private static final int LONGEST_VALUE = 1_024;
    private static final Set<String> ANSWERING = Set.of("running", "idle", "flow");

    private static final String UNCOUNTED_CONSUMERS =
            "has no count of its consumers, as when the broker's metrics collector is off. Turn that on, or make sure"
                    + " with rabbitmqctl list_consumers that it has none, and remove deleteIfUnused";

    public record Watched(ObjectKey queue, Guard guard) {}

    private final ReconcileContext work;
    private final BrokerApi api;

    public QueueGuard(ReconcileContext work, BrokerApi api) {
        this.work = work;
        this.api = api;
    }

    /** The queue's counts, if it exists. */
    Maybe<JsonNode> counts(ObjectKey queue) {
        return api.withRows(
                Call.get(queue.path(), COUNTS),
                queue,
                rows -> Maybe.fromOptional(rows.stream().findFirst().map(QueueGuard::essentials)));
    }

    /** Only what was asked for, since the row is kept after its memory has been given back. */
    private static JsonNode essentials(JsonNode row) {
        ObjectNode kept = Json.object();
        for (String column : COLUMNS) {
            JsonNode value = row.path(column);
            if (value.isNumber() || (value.isString() && value.asString().length() <= LONGEST_VALUE)) {
                kept.set(column, value);
            }
        }
        return kept;
    }

    <T> Maybe<T> withCountsIn(ObjectKey vhost, Function<List<JsonNode>, Maybe<T>> use) {
        return api.withRows(Call.get(List.of("queues", vhost.name()), COUNTS), vhost, use);
    }

    /** For a delete in which the broker itself refuses a queue with consumers, so that no count of them is needed. */
    static JsonNode leavingConsumersToBroker(JsonNode counts) {
        return counts instanceof ObjectNode row && !row.path("consumers").isNumber()
                ? row.deepCopy().put("consumers", 0)
                : counts;
    }

    /** Why the counts speak against deleting the queue, as the end of a sentence about it. */
    static Optional<String> objection(JsonNode counts, Guard guard) {
        JsonNode messages = counts.path("messages");
        JsonNode consumers = counts.path("consumers");
        if (guard.empty() && messages.asLong(0) > 0) {
            return Optional.of("is not empty");
        }
        if (guard.unused() && consumers.asLong(0) > 0) {
            return Optional.of("has consumers");
        }
        if (guard.unused() && messages.isNumber() && !consumers.isNumber()) {
            return Optional.of(UNCOUNTED_CONSUMERS);
        }
        boolean counted = (!guard.empty() || messages.isNumber()) && (!guard.unused() || consumers.isNumber());
        return counted && ANSWERING.contains(counts.path("state").asString("running"))
                ? Optional.empty()
                : Optional.of("has no current counts in the broker");
    }

    /**
     * Throws a {@link Problem} that names a queue, unless all have met their guards for long enough.
     *
     * @param label how a message names a queue
     * @param note what follows an objection
     */
    void requireClear(Map<Watched, JsonNode> queues, Function<ObjectKey, String> label, String note) {
        GuardTimers clear = work.broker().clearQueues;
        Instant now = work.tools().now();
        SortedSet<String> objections = new TreeSet<>();
        SortedSet<String> unsettled = new TreeSet<>();
        queues.forEach((watched, counts) -> {
            Optional<String> objection = objection(counts, watched.guard());
            if (objection.isPresent()) {
                clear.forget(watched);
                objections.add(label.apply(watched.queue()) + " " + objection.get());
            } else if (now.isBefore(clear.seen(watched, now).plus(SETTLING))) {
                unsettled.add(label.apply(watched.queue()));
            }
        });
        clear.charge(work.tools().budget(), work.broker().ref().namespace());
        if (!objections.isEmpty()) {
            throw inUse(objections.first() + note);
        }
        if (!unsettled.isEmpty()) {
            throw new Problem(ReadyState.waiting(CHECKING, "making sure that " + unsettled.first() + " is not in use"));
        }
    }

    /**
     * Catches a message that is newer than the counts, by fetching one and putting it back. That counts as a delivery,
     * so it is done only when the alternative is to delete the queue. Some queues refuse it; their counts must do.
     */
    Completable requireNoMessage(Watched watched, JsonNode counts) {
        if (!watched.guard().empty() || Json.text(counts, "/type").equals("stream")) {
            return Completable.complete();
        }
        ObjectKey queue = watched.queue();
        ObjectNode one = Json.object()
                .put("count", 1)
                .put("ackmode", "ack_requeue_true")
                .put("encoding", "base64")
                .put("truncate", 1);
        return api.write(Call.post(
                        Stream.concat(queue.path().stream(), Stream.of("get")).toList(), one))
                .doOnSuccess(reply -> {
                    if (reply.isSuccess() && !reply.body().isEmpty()) {
                        work.broker().clearQueues.forget(watched);
                        throw inUse(queue + " is not empty");
                    }
                    if (!reply.isSuccess() && !reply.isRejection() && !reply.isNotFound()) {
                        throw api.failure("check " + queue, reply, List.of());
                    }
                })
                .ignoreElement();
    }

    /** Another queue of that name has to be watched afresh. */
    void forget(ObjectKey queue) {
        Guard.ALL_THAT_ARE_SET.forEach(guard -> work.broker().clearQueues.forget(new Watched(queue, guard)));
    }

    static Problem inUse(String message) {
        return new Problem(ReadyState.waiting("QueueInUse", message));
    }
}
