package dev.warrener.topology.model;

import dev.warrener.broker.Call;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How a broker departs from a declaration, and the calls that end that.
 *
 * @param differences phrases for an event, so with no secret in them; none for an object that does not exist
 */
public record Drift(List<String> differences, List<Call> calls) {
    public static final Drift NONE = new Drift(List.of(), List.of());
    public static final String PASSWORD_DIFFERS = "the password differs";
    public static final String PASSWORD_HIDDEN =
            "this broker does not show the password's hash, so the password may differ";

    /** The call, if the row is absent or departs. */
    public static Drift of(Optional<JsonNode> row, Function<JsonNode, List<String>> compare, Call call) {
        List<String> differences = row.map(compare).orElse(List.of());
        return row.isPresent() && differences.isEmpty() ? NONE : new Drift(differences, List.of(call));
    }

    /** Whether all that it would do is to set a password that may well be right. */
    public boolean onlySetsHiddenPassword() {
        return differences.equals(List.of(PASSWORD_HIDDEN));
    }

    public Drift and(Drift other) {
        return new Drift(
                Stream.concat(differences.stream(), other.differences.stream()).toList(),
                Stream.concat(calls.stream(), other.calls.stream()).toList());
    }
}
