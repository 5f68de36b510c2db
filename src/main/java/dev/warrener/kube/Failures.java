package dev.warrener.kube;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;

/** Says in a few words why a call failed. */
public final class Failures {
    private Failures() {}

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
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }
}
