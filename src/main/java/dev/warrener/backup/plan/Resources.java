package dev.warrener.backup.plan;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.Conditions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Reads the backup kinds, and writes the three conditions that both have. */
final class Resources {
    /** Where a resource stands, as Flux and {@code kubectl wait} read it. */
    enum Standing {
        READY,
        RECONCILING,
        STALLED
    }

    private static final int LONGEST_MESSAGE = 2000;

    private Resources() {}

    static <S, T, R> Optional<R> read(KubeObject object, Class<S> spec, Class<T> status, BiFunction<S, T, R> make) {
        if (object.meta().deleting() || object.setAside().isPresent()) {
            return Optional.empty();
        }
        ObjectNode tree = object.tree();
        try {
            return Optional.of(make.apply(
                    Json.bind(tree.withObjectProperty("spec"), spec),
                    Json.bind(tree.withObjectProperty("status"), status)));
        } catch (JacksonException e) {
            // The CRDs let nothing of the kind be stored.
            return Optional.empty();
        }
    }

    static List<Condition> conditions(
            List<Condition> before, Standing standing, String reason, String message, KubeObject object, Instant now) {
        return List.of(
                condition(before, "Ready", standing == Standing.READY, reason, message, object, now),
                condition(
                        before,
                        "Reconciling",
                        standing == Standing.RECONCILING,
                        reason,
                        standing == Standing.RECONCILING ? message : "",
                        object,
                        now),
                condition(
                        before,
                        "Stalled",
                        standing == Standing.STALLED,
                        reason,
                        standing == Standing.STALLED ? message : "",
                        object,
                        now));
    }

    static Condition condition(
            List<Condition> before,
            String type,
            boolean holds,
            String reason,
            String message,
            KubeObject object,
            Instant now) {
        Condition.Status status = Condition.Status.of(holds);
        String since = Conditions.transitionTime(Conditions.find(before, type), status, now);
        return new Condition(
                type,
                status,
                reason,
                Excerpt.of(message, LONGEST_MESSAGE),
                since,
                object.meta().generation());
    }

    static String text(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The API server has checked the format. */
    static Optional<Instant> time(@Nullable String text) {
        return Optional.ofNullable(text).map(Instant::parse);
    }
}
