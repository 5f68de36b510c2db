package dev.warrener.runtime;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Writer;
import dev.warrener.limit.Excerpt;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.reactivex.rxjava3.core.Completable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Records Kubernetes events. One that repeats a recent one is dropped, and a failure to record holds up nothing. */
public final class Events {
    /** What happened. */
    public record Notice(boolean warning, String reason, String message) {
        public static Notice normal(String reason, String message) {
            return new Notice(false, reason, message);
        }

        public static Notice warning(String reason, String message) {
            return new Notice(true, reason, message);
        }
    }

    private record Occurrence(String uid, long generation, Notice notice) {}

    private record Routine(String namespace, Instant at) {}

    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final Duration REPEAT_WINDOW = Duration.ofMinutes(10);
    private static final int MOST_REMEMBERED = 4096;
    private static final int LONGEST_MESSAGE = 1024;
    public static final int MOST_ROUTINE_A_MINUTE = 200;

    /** What a namespace may record in a minute, however much the others have. */
    private static final int OWN_ROUTINE_A_MINUTE = 10;

    private final Writer writer;
    private final Clock clock;
    private final String source;
    private final Map<Occurrence, Instant> recent = new LinkedHashMap<>();
    private final Deque<Routine> routine = new ArrayDeque<>();
    private final Map<String, Integer> routineCounts = new HashMap<>();

    public Events(Writer writer, Clock clock, String source) {
        this.writer = writer;
        this.clock = clock;
        this.source = source;
    }

    public Completable record(KubeObject subject, Notice notice) {
        return Completable.defer(() -> {
            Instant now = clock.instant();
            forgetOld(now);
            Occurrence occurrence =
                    new Occurrence(subject.meta().uid(), subject.meta().generation(), notice);
            if (recent.putIfAbsent(occurrence, now) != null) {
                writer.suppressed(Kind.EVENT);
                return Completable.complete();
            }
            return writer.create(Kind.EVENT, event(subject, notice, now))
                    .ignoreElement()
                    .doOnError(error -> LOG.debug("{}: event not recorded: {}", subject, error.getMessage()))
                    .onErrorComplete();
        });
    }

    /** For good news that may come by the thousand, when it would double the API server's work and be read by nobody. */
    public Completable recordUnlessFlooding(KubeObject subject, Notice notice) {
        return Completable.defer(() -> {
            Instant now = clock.instant();
            while (!routine.isEmpty()
                    && !routine.getFirst().at().plusSeconds(60).isAfter(now)) {
                routineCounts.computeIfPresent(
                        routine.removeFirst().namespace(), (name, count) -> count == 1 ? null : count - 1);
            }
            String namespace = subject.ref().namespace();
            if (routine.size() >= MOST_ROUTINE_A_MINUTE
                    && routineCounts.getOrDefault(namespace, 0) >= OWN_ROUTINE_A_MINUTE) {
                writer.suppressed(Kind.EVENT);
                return Completable.complete();
            }
            routine.addLast(new Routine(namespace, now));
            routineCounts.merge(namespace, 1, Integer::sum);
            return record(subject, notice);
        });
    }

    /** Logs the notice too, since a namespace that is being deleted takes no events. Only warnings are recorded without limit. */
    public Completable logAndRecord(KubeObject subject, Notice notice) {
        return Completable.defer(() -> {
            (notice.warning() ? LOG.atWarn() : LOG.atInfo()).log("{}: {}", subject, notice.message());
            return notice.warning() ? record(subject, notice) : recordUnlessFlooding(subject, notice);
        });
    }

    private void forgetOld(Instant now) {
        Iterator<Instant> oldestFirst = recent.values().iterator();
        while (oldestFirst.hasNext()) {
            if (oldestFirst.next().plus(REPEAT_WINDOW).isAfter(now) && recent.size() < MOST_REMEMBERED) {
                return;
            }
            oldestFirst.remove();
        }
    }

    private ObjectNode event(KubeObject subject, Notice notice, Instant now) {
        Ref ref = subject.ref();
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        return Json.tree(new EventBuilder()
                .withNewMetadata()
                .withGenerateName(ref.name() + "-")
                .withNamespace(ref.namespace())
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(ref.kind().apiVersion())
                .withKind(ref.kind().name())
                .withNamespace(ref.namespace())
                .withName(ref.name())
                .withUid(subject.meta().uid())
                .endInvolvedObject()
                .withType(notice.warning() ? "Warning" : "Normal")
                .withReason(notice.reason())
                .withMessage(Excerpt.of(notice.message(), LONGEST_MESSAGE))
                .withNewSource(source, null)
                .withFirstTimestamp(time)
                .withLastTimestamp(time)
                .withCount(1)
                .build());
    }
}
