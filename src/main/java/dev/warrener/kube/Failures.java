package dev.warrener.kube;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.warrener.limit.Excerpt;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Says in a few words why a call failed. */
public final class Failures {
    private static final int LONGEST_CAUSE = 2_000;

    private Failures() {}

    /** For a fault of our own: what was thrown and where, without the message, which may quote a secret. */
    public static String origin(Throwable error) {
        Stream<StackTraceElement> ours = Stream.of(error.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.warrener."));
        return ours.limit(4)
                .map(frame -> " at " + frame)
                .collect(joining("", error.getClass().getName(), ""));
    }

    public static String cause(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof TimeoutException) {
            return "no answer in time";
        }
        // A parser's message quotes its input, which may be secret.
        if (root instanceof JacksonException) {
            return "the answer is not the JSON that was expected";
        }
        return Excerpt.of(requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()), LONGEST_CAUSE);
    }
}
