package dev.warrener.topology.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.topology.UserSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.runtime.Cron;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a User's rotation stands. It is stored in an annotation of the generated Secret, so one write switches the login
 * and records that.
 *
 * @param request the User's annotation, if that asks for a rotation which has not been made
 * @param nextAt when the schedule's next rotation is due
 */
public record Rotation(
        UserSpec.Rotation spec, Stored stored, Optional<String> request, Optional<Instant> nextAt, Stage stage) {
    /** On a User: any new value asks for one rotation. */
    public static final String REQUEST = "warrener.dev/rotate";

    public static final String ANNOTATION = "warrener.dev/rotation";

    private static final String SUFFIX = ".alt";

    public enum Stage {
        IDLE,
        /** A rotation is due, and the Secret still has the old login. */
        PREPARING,
        /** The Secret has the new login, and the old user is still there. */
        RETIRING
    }

    /**
     * The annotation. Its times are in seconds since 1970.
     *
     * @param request a digest of the last request that was carried out
     * @param retiring the old user, until it has gone
     * @param overlapSince when the client Secret was seen to have the new login
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Stored(
            @Nullable Long rotatedAt,
            @Nullable String request,
            @Nullable String retiring,
            @Nullable Long overlapSince) {
        private static final Stored NONE = new Stored(null, null, null, null);

        private static Stored in(KubeObject secret) {
            return secret.meta()
                    .annotation(ANNOTATION)
                    .flatMap(text -> AnnotationCodec.parse(text, Stored.class))
                    .filter(stored -> isTime(stored.rotatedAt) && isTime(stored.overlapSince))
                    .orElse(NONE);
        }

        private static boolean isTime(@Nullable Long seconds) {
            return seconds == null || (seconds >= 0 && seconds < 1L << 36);
        }
    }

    /** Empty if the User does not rotate. One that stops asking for it still finishes a rotation that has switched. */
    public static Optional<Rotation> of(
            UserSpec.@Nullable Rotation asked, Resource user, String username, KubeObject secret, Instant now) {
        Stored stored = Stored.in(secret);
        boolean isRetiring = otherName(username).equals(stored.retiring());
        if (asked == null && !isRetiring) {
            return Optional.empty();
        }
        if (!otherName(otherName(username)).equals(username)) {
            throw Problem.invalidSpec("a user whose name ends in " + SUFFIX + SUFFIX + " cannot be rotated");
        }
        UserSpec.Rotation spec = requireNonNullElse(asked, UserSpec.Rotation.DEFAULT);
        Optional<String> request = user.object()
                .meta()
                .annotation(REQUEST)
                .filter(not(String::isBlank))
                .map(value -> Json.digest(Json.array().add(value)))
                .filter(digest -> !digest.equals(stored.request()));
        Instant last = time(stored.rotatedAt()).orElse(secret.meta().createdAt());
        Optional<Instant> nextAt =
                Optional.ofNullable(spec.schedule()).map(schedule -> firstRunAfter(last, schedule, spec.timeZone()));
        boolean isDue =
                request.isPresent() || nextAt.filter(time -> !time.isAfter(now)).isPresent();
        Stage stage = isRetiring ? Stage.RETIRING : isDue ? Stage.PREPARING : Stage.IDLE;
        return Optional.of(new Rotation(spec, stored, request, nextAt, stage));
    }

    /** The user that alternates with this one. */
    public static String otherName(String username) {
        boolean isSecond = username.endsWith(SUFFIX) && username.length() > SUFFIX.length();
        return isSecond ? username.substring(0, username.length() - SUFFIX.length()) : username + SUFFIX;
    }

    /** The user that would take turns with this one. */
    public static ObjectKey twinOf(ObjectKey user) {
        return ObjectType.USERS.of(otherName(user.name()));
    }

    public Optional<Instant> rotatedAt() {
        return time(stored.rotatedAt());
    }

    public Optional<Instant> endOfOverlap() {
        return time(stored.overlapSince()).map(since -> since.plusSeconds(spec.overlapSeconds()));
    }

    /** When the old user is deleted whatever uses it. */
    public Optional<Instant> forcedAt() {
        return Optional.ofNullable(spec.forceAfterSeconds())
                .flatMap(seconds -> endOfOverlap().map(end -> end.plusSeconds(seconds)));
    }

    public Stored switched(String from, Instant now) {
        return new Stored(now.getEpochSecond(), request.orElse(stored.request()), from, null);
    }

    public Stored overlapping(Instant now) {
        return new Stored(stored.rotatedAt(), stored.request(), stored.retiring(), now.getEpochSecond() + 1);
    }

    public Stored finished() {
        return new Stored(stored.rotatedAt(), stored.request(), null, null);
    }

    private static Optional<Instant> time(@Nullable Long seconds) {
        return Optional.ofNullable(seconds).map(Instant::ofEpochSecond);
    }

    private static Instant firstRunAfter(Instant time, String schedule, String timeZone) {
        try {
            return new Cron("spec.rotation", schedule, timeZone).firstRunAfter(time);
        } catch (Cron.InvalidException invalid) {
            throw Problem.invalidSpec(String.valueOf(invalid.getMessage()));
        }
    }
}
