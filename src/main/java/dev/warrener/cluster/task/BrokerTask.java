package dev.warrener.cluster.task;

import static java.util.stream.Collectors.toSet;

import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Snapshot;
import io.reactivex.rxjava3.core.Completable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A call to a broker that a step asks for. It runs beside the reconciles, and its result triggers the next one. A step
 * keeps asking for a task until it has no more use for the result. Running a task twice does no harm.
 */
public interface BrokerTask {
    /** Equal for tasks of which one would do. */
    String id();

    /** Makes the call. What the task learns, besides that it has succeeded, it puts into the state. */
    Completable run(PodBrokers brokers, BrokerState state);

    /** The value of the metrics' {@code kind} label, which must not change. */
    default String label() {
        return getClass().getSimpleName();
    }

    /** Tasks in one lane run one at a time, and lanes run side by side. */
    default String lane() {
        return label();
    }

    default boolean isDone(Snapshot snapshot) {
        return snapshot.brokers().isDone(id());
    }

    default Optional<BrokerState.TaskFailure> failure(Snapshot snapshot) {
        return snapshot.brokers().failure(id());
    }

    /** The cause of the last failure, to end a message with; "" if there is none. */
    default String failureSuffix(Snapshot snapshot) {
        return failure(snapshot).map(failure -> ": " + failure.cause()).orElse("");
    }

    static Set<String> idsOf(List<BrokerTask> tasks) {
        return tasks.stream().map(BrokerTask::id).collect(toSet());
    }
}
