package dev.warrener.kube.client;

import static java.util.Objects.requireNonNull;

import dev.warrener.kube.Json;
import dev.warrener.limit.Excerpt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The API server said no, or could not be reached. The message is one line, fit for a status. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int NO_ANSWER = 0;
    private static final int UNREADABLE = -1;
    private static final int LONGEST_MESSAGE = 700;
    private static final Pattern NOT_ABOUT_THE_OBJECT = Pattern.compile("cannot \\w+ resource|is being terminated");

    /** The server reports these mistakes in an object as failures of its own. */
    private static final Pattern MISREPORTED_AS_FAILURE =
            Pattern.compile("failed to create typed patch object|duplicate nodePort");

    private static final Pattern UPSTREAM_WEBHOOK_DOWN =
            Pattern.compile("failed calling webhook \"([\\w.-]+)\".*/(?:mutate|validate)-rabbitmq-com-");

    private final int code;
    private final Duration retryAfter;
    private final transient List<String> invalidFields;

    private ApiException(int code, String message, Duration retryAfter, List<String> invalidFields) {
        super(Excerpt.ofOneLine(message, LONGEST_MESSAGE), null, false, false);
        this.code = code;
        this.retryAfter = retryAfter;
        this.invalidFields = invalidFields;
    }

    /** From the {@code Status} object that the server sends with an error. */
    static ApiException of(int code, JsonNode status, Duration retryAfter) {
        List<String> fields = status.at("/details/causes")
                .valueStream()
                .map(cause -> Json.text(cause, "/field"))
                .toList();
        String message = status.path("message").asString("HTTP status " + code);
        Matcher orphan = UPSTREAM_WEBHOOK_DOWN.matcher(message);
        if (orphan.find()) {
            message = "the upstream operator's webhook " + orphan.group(1)
                    + " does not answer. Delete that operator's mutating and validating webhook configurations";
        }
        return new ApiException(code, message, retryAfter, fields);
    }

    public static ApiException noAnswer(String message) {
        return new ApiException(NO_ANSWER, message, Duration.ZERO, List.of());
    }

    /** The server answered, but with more than the operator takes in. */
    static ApiException unreadable(String message) {
        return new ApiException(UNREADABLE, message, Duration.ZERO, List.of());
    }

    public static ApiException stale(String message) {
        return new ApiException(409, message, Duration.ZERO, List.of());
    }

    /** The server calls a write invalid if it names the UID of an object that has been replaced. That is a conflict. */
    public static Throwable staleIfReplaced(Throwable error) {
        if (error instanceof ApiException failure
                && (failure.code == 404 || failure.invalidFields.contains("metadata.uid"))) {
            return stale(failure.getMessage());
        }
        return error;
    }

    /** Whether we acted on a view that is out of date, so that a fresh read will help. */
    public static boolean isConflict(Throwable error) {
        return hasCode(error, 409);
    }

    public static boolean hasCode(Throwable error, int code) {
        return error instanceof ApiException failure && failure.code == code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** Whether the cause lies in an object's size, so that only a change to the namespace's objects will help. */
    public boolean isUnreadable() {
        return code == UNREADABLE;
    }

    public int code() {
        return code;
    }

    public Optional<String> firstInvalidField() {
        return invalidFields.stream()
                .filter(field -> field.contains(".") || field.equals("spec"))
                .findFirst();
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    /** Whether validation, admission or a quota objects to what was sent, so that sending it again will not help. */
    public boolean isRejection() {
        return switch (code) {
            case 400, 413, 422 -> true;
            case 403 -> !NOT_ABOUT_THE_OBJECT.matcher(getMessage()).find();
            case 500 -> MISREPORTED_AS_FAILURE.matcher(getMessage()).find();
            default -> false;
        };
    }

    public boolean blamesOnlyTheSpec() {
        return code == 422
                && !invalidFields.isEmpty()
                && invalidFields.stream().allMatch(field -> field.startsWith("spec"));
    }
}
