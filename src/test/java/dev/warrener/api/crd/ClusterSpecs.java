package dev.warrener.api.crd;

import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import tools.jackson.databind.JsonNode;

/** Good and bad specs: those of {@code cluster-specs.yaml}, and one on each side of every size limit. */
final class ClusterSpecs {
    private static final JsonNode TABLE = Trees.resource("cluster-specs.yaml");

    private static final List<Limit> LIMITS = List.of(
            new Limit("additionalConfig", 100_000, "é"::repeat),
            new Limit("advancedConfig", 100_000, "x"::repeat),
            new Limit("envConfig", 100_000, "x"::repeat),
            new Limit("erlangInetConfig", 2_000, "🐇"::repeat),
            new Limit("additionalPlugins", 100, size -> Collections.nCopies(size, "plugin")),
            new Limit("additionalPlugins", 100, size -> List.of("x".repeat(size))));

    private ClusterSpecs() {}

    private record Limit(String field, int size, IntFunction<Object> valueOfSize) {
        JsonNode spec(int excess) {
            return Trees.YAML.valueToTree(Map.of("rabbitmq", Map.of(field, valueOfSize.apply(size + excess))));
        }
    }

    static Stream<Arguments> accepted() {
        return Stream.concat(
                TABLE.required("accepted").propertyStream().map(row -> argumentSet(row.getKey(), row.getValue())),
                LIMITS.stream().map(limit -> argumentSet(limit.field() + " at its limit", limit.spec(0))));
    }

    /** Each spec comes with the field that the error must name. */
    static Stream<Arguments> refused() {
        return Stream.concat(
                TABLE.required("refused").propertyStream().map(row -> refusal(row.getKey(), row.getValue())),
                LIMITS.stream()
                        .map(limit -> argumentSet(limit.field() + " past its limit", limit.spec(1), limit.field())));
    }

    private static Arguments refusal(String name, JsonNode row) {
        return argumentSet(name, row.required("spec"), row.required("field").asString());
    }
}
