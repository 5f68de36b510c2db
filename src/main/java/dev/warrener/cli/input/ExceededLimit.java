package dev.warrener.cli.input;

import dev.warrener.kube.Kind;
import dev.warrener.kube.client.ObjectAssembler;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A limit of the operator's that an object is past.
 *
 * @param field where the limit was passed, which need not be the largest field; "" if its name cannot be shown
 */
public record ExceededLimit(String field, String message) {
    public static final String REASON = "TooLarge";

    public static Optional<ExceededLimit> of(Kind kind, ObjectNode object) {
        return ObjectAssembler.excessOf(kind, object)
                .map(excess -> new ExceededLimit(
                        excess.field().matches("[\\w./-]{1,99}") ? excess.field() : "",
                        excess.limit() + ", so the operator would set it aside. Make it smaller"));
    }
}
