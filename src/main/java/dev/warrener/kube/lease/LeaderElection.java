package dev.warrener.kube.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Fence;
import dev.warrener.kube.client.Request;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.subjects.CompletableSubject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes and keeps a Lease.
 *
 * <p>No two machines' clocks are compared. A standby takes over once it has seen the Lease unchanged for its whole
 * duration. The leader counts from when it <em>sent</em> its last successful renewal: it starts no write after the renew
 * deadline, and gives each write only the time that is left of the duration.
 */
public final class LeaderElection implements Fence {
    /** Each must be longer than the next. */
    public record Timing(Duration leaseDuration, Duration renewDeadline, Duration retryPeriod) {}

    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private final ApiClient api;
    private final Scheduler loop;
    private final Ref lease;
    private final String identity;
    private final Timing timing;
    private final CompletableSubject elected = CompletableSubject.create();
    private final CompletableSubject lost = CompletableSubject.create();
    private Disposable campaign = Disposable.disposed();
    private Disposable deadline = Disposable.disposed();
    private @Nullable ObjectNode lastWritten;
    private @Nullable JsonNode lastSeen;
    private long lastSeenChangeAt;
    private boolean sawRival;
    private volatile long renewedAt;
    private volatile boolean leading;
    private String lastLogged = "";
    private final ObjectNode annotations = Json.object();

    public LeaderElection(ApiClient api, Scheduler loop, Ref lease, String identity, Timing timing) {
        this.api = api;
        this.loop = loop;
        this.lease = lease;
        this.identity = identity;
        this.timing = timing;
    }

    /** Has the Lease carry that annotation while this process holds it. Call it before {@link #campaign}. */
    public void annotate(String key, String value) {
        annotations.put(key, value);
    }

    /** Completes when this process has become the leader. */
    public Completable campaign() {
        campaign = Completable.defer(this::attempt)
                .doOnError(error -> logIfNew(Level.WARN, "Cannot take or renew " + lease + ": " + error.getMessage()))
                .onErrorComplete()
                .andThen(Completable.timer(timing.retryPeriod().toMillis(), MILLISECONDS, loop))
                .repeat()
                .subscribe();
        return elected;
    }

    /** Completes when leadership is lost. It is never regained: the process should end. */
    public Completable lost() {
        return lost;
    }

    /** Frees the Lease, so that a standby need not wait for it to expire. Call it when the last write has ended. */
    public Completable resign() {
        boolean wasLeading = leading;
        stop();
        if (!wasLeading) {
            return Completable.complete();
        }
        return Single.defer(this::read)
                .filter(this::isOurs)
                .flatMapSingle(current -> {
                    current.withObjectProperty("spec").remove("holderIdentity");
                    return send("PUT", lease.path(), current);
                })
                .ignoreElement()
                .retry(2, error -> ApiException.isConflict(error))
                .doOnError(error -> LOG.info("{} is left to expire: {}", lease, Failures.cause(error)))
                .onErrorComplete();
    }

    @Override
    public Optional<Duration> timeToWrite() {
        Duration age = since(renewedAt);
        if (!leading || age.compareTo(timing.renewDeadline()) >= 0) {
            return Optional.empty();
        }
        return Optional.of(
                Collections.min(List.of(Request.TIMEOUT, timing.leaseDuration().minus(age))));
    }

    /** The leader renews with one request, which counts when its process is short of CPU. It reads only after a conflict. */
    private Completable attempt() {
        ObjectNode ours = lastWritten;
        lastWritten = null;
        if (ours == null) {
            return readAndClaim();
        }
        return claim(ours)
                .andThen(Completable.defer(() -> lastWritten == null ? readAndClaim() : Completable.complete()));
    }

    private Completable readAndClaim() {
        return read().flatMapCompletable(current -> {
            JsonNode spec = current.path("spec");
            if (!spec.equals(lastSeen)) {
                lastSeen = spec.deepCopy();
                lastSeenChangeAt = System.nanoTime();
            }
            String holder = Json.text(spec, "/holderIdentity");
            // A deleted Lease is not a freed one: its holder goes on writing until it notices.
            if (spec.isMissingNode() && sawRival && since(lastSeenChangeAt).compareTo(timing.leaseDuration()) < 0) {
                return Completable.complete();
            }
            sawRival = !holder.isEmpty() && !isOurs(current);
            if (!sawRival) {
                return claim(current);
            }
            if (leading) {
                lose();
                return Completable.complete();
            }
            logIfNew(Level.INFO, "Standing by: " + holder + " holds " + lease);
            boolean expired = since(lastSeenChangeAt).toSeconds()
                    >= spec.path("leaseDurationSeconds").asLong(0);
            return expired ? claim(current) : Completable.complete();
        });
    }

    /** The Lease, or a blank one if there is none yet. */
    private Single<ObjectNode> read() {
        ObjectNode blank = Json.object();
        blank.putObject("metadata").put("name", lease.name());
        return api.send(Request.get(lease.path()).within(requestTimeout()))
                .onErrorResumeNext(
                        error -> ApiException.hasCode(error, 404) ? Single.just(blank) : Single.error(error));
    }

    private Completable claim(ObjectNode current) {
        String now = MICRO_TIME.format(Instant.now());
        ObjectNode spec = current.withObjectProperty("spec");
        if (!isOurs(current)) {
            spec.put("acquireTime", now)
                    .put("leaseTransitions", spec.path("leaseTransitions").asInt(-1) + 1);
        }
        spec.put("holderIdentity", identity).put("renewTime", now);
        spec.put("leaseDurationSeconds", timing.leaseDuration().toSeconds());
        current.withObject("/metadata/annotations").setAll(annotations);
        long sentAt = System.nanoTime();
        Single<ObjectNode> write = current.path("metadata").has("resourceVersion")
                ? send("PUT", lease.path(), current)
                : send("POST", Kind.LEASE.path(lease.namespace()), current);
        // A conflict means that another process wrote first. The next read finds out who leads.
        return write.doOnSuccess(written -> renewed(written, sentAt))
                .ignoreElement()
                .onErrorComplete(error -> ApiException.isConflict(error));
    }

    private void renewed(ObjectNode written, long sentAt) {
        lastWritten = written;
        renewedAt = sentAt;
        leading = true;
        deadline.dispose();
        deadline = loop.scheduleDirect(
                this::lose, timing.renewDeadline().minus(since(sentAt)).toMillis(), MILLISECONDS);
        logIfNew(Level.INFO, "Leading as " + identity);
        elected.onComplete();
    }

    private void lose() {
        stop();
        lost.onComplete();
    }

    private void stop() {
        leading = false;
        campaign.dispose();
        deadline.dispose();
    }

    private Single<ObjectNode> send(String method, String path, ObjectNode body) {
        return api.send(Request.write(method, path, body).within(requestTimeout()));
    }

    /** Short enough that one lost request leaves time for another before the deadline. */
    private Duration requestTimeout() {
        return timing.renewDeadline().dividedBy(2);
    }

    private boolean isOurs(JsonNode current) {
        return Json.text(current, "/spec/holderIdentity").equals(identity);
    }

    private void logIfNew(Level level, String line) {
        if (!line.equals(lastLogged)) {
            lastLogged = line;
            LOG.atLevel(level).log("{}", line);
        }
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
