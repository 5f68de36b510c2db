package dev.warrener.topology.delete;

import dev.warrener.broker.Call;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.GuardTimers;
import dev.warrener.topology.schedule.GuardTimers.GuardedQueue;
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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks whether guarded queues may be deleted. The broker enforces a guard only for classic queues: it refuses one for
 * a quorum queue, ignores it for a stream, and has none for a vhost. Its counts lag by some seconds, so they must meet
 * the guard for a while.
 */
record QueueGuard(ReconcileContext context, BrokerApi api) {
    static final String CHECKING = "CheckingQueue";

    /** This is more than two of the broker's default statistics intervals. */
    private static final Duration SETTLING = Duration.ofSeconds(12);

    private static final List<String> COLUMNS = List.of("vhost", "name", "type", "state", "messages", "consumers");
    private static final String COUNTS = "enable_queue_totals=true&columns=" + String.join(",", COLUMNS);
    private static final int LONGEST_VALUE = 1_024;
    private static final Set<String> ANSWERING = Set.of("running", "idle", "flow");
    private static final String UNCOUNTED_CONSUMERS =
            "has no count of its consumers, as when the broker's metrics collector is off. Turn that on, or make sure"
                    + " with rabbitmqctl list_consumers that it has none, and remove deleteIfUnused";

    private static final String WHY_PROTECTED =
            "; spec.deletionProtection of the cluster keeps it until it is empty, or that is set to false";

    /** The guard that every queue of the broker has. */
    Guard ofCluster() {
        return context.guardsEveryQueue() ? Guard.EMPTY : Guard.NONE;
    }

    /** The queue's counts, if it exists. */
    Maybe<JsonNode> readCounts(ObjectKey queue) {
        Call call = Call.get(queue.path(), COUNTS);
        return api.withRows(call, queue, rows -> rows.isEmpty() ? Maybe.empty() : Maybe.just(trimmed(rows.get(0))));
    }

    /** Keeps only the requested columns, because the row is used after its memory has been released. */
    private static JsonNode trimmed(JsonNode row) {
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

    /** Takes a missing count of consumers for 0. That is safe where the broker itself refuses to delete a queue in use. */
    static JsonNode leavingConsumersToBroker(JsonNode counts) {
        boolean counted = counts.path("consumers").isNumber();
        return !counted && counts instanceof ObjectNode row ? row.deepCopy().put("consumers", 0) : counts;
    }

    /** Why the counts do not meet the guard, as the end of a sentence about the queue. */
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
        boolean answering = ANSWERING.contains(counts.path("state").asString("running"));
        return counted && answering ? Optional.empty() : Optional.of("has no current counts in the broker");
    }

    /**
     * Updates the queues' timers. Throws a {@link Problem} that names a queue, unless all have met their guards for long enough.
     *
     * @param label how a message names a queue
     * @param suffix what follows an objection
     */
    void requireGuardsMet(Map<GuardedQueue, JsonNode> queues, Function<ObjectKey, String> label, String suffix) {
        GuardTimers timers = context.queue.guardTimers;
        Instant now = context.now();
        SortedSet<String> objections = new TreeSet<>();
        SortedSet<String> unsettled = new TreeSet<>();
        queues.forEach((guarded, counts) -> {
            Optional<String> objection = objection(counts, guarded.guard());
            if (objection.isPresent()) {
                timers.reset(guarded);
                objections.add(label.apply(guarded.queue()) + " " + objection.get());
            } else if (now.isBefore(timers.start(guarded, now).plus(SETTLING))) {
                unsettled.add(label.apply(guarded.queue()));
            }
        });
        timers.charge(context.budget(), context.queue.ref().namespace());
        if (!objections.isEmpty()) {
            throw inUse(objections.first() + (context.guardsEveryQueue() ? WHY_PROTECTED : suffix));
        }
        if (!unsettled.isEmpty()) {
            throw Problem.waiting(CHECKING, "making sure that " + unsettled.first() + " is not in use");
        }
    }

    /**
     * Catches a message that is newer than the counts, by fetching one and putting it back. That counts as a delivery,
     * so it is done only just before a delete. Some queues refuse the fetch, and then their counts alone decide.
     */
    Completable requireNoMessage(GuardedQueue guarded, JsonNode counts) {
        if (!guarded.guard().empty() || Json.text(counts, "/type").equals("stream")) {
            return Completable.complete();
        }
        ObjectKey queue = guarded.queue();
        ObjectNode fetch = Json.object().put("count", 1).put("ackmode", "ack_requeue_true");
        fetch.put("encoding", "base64").put("truncate", 1);
        return api.write(Call.post(queue.path("get"), fetch)).flatMapCompletable(reply -> {
            if (reply.isSuccess() && !reply.body().isEmpty()) {
                context.queue.guardTimers.reset(guarded);
                throw inUse(queue + " is not empty");
            }
            if (!reply.isSuccess() && !reply.isRejection() && !reply.isNotFound()) {
                throw api.failure("check " + queue, reply, List.of());
            }
            return Completable.complete();
        });
    }

    static Problem inUse(String message) {
        return Problem.waiting("QueueInUse", message);
    }
}
