package dev.warrener.api.crd;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The upstream operators' CRDs and examples. A test that asks for them is skipped unless UPSTREAM_DIR is set. */
final class Upstream {
    private Upstream() {}

    static ObjectNode definition(Kind kind) {
        return (ObjectNode) Trees.YAML.readTree(
                directory().resolve("crds").resolve(kind.file().getFileName()));
    }

    /** Each example of a kind, by file and name. */
    static Map<String, ObjectNode> examples(Kind kind) throws IOException {
        var examples = new LinkedHashMap<String, ObjectNode>();
        var root = directory().resolve("examples");
        try (var files = Files.walk(root)) {
            for (var file : files.filter(path -> path.toString().matches(".*\\.ya?ml"))
                    .sorted()
                    .toList()) {
                for (var document : Trees.YAML
                        .readerFor(JsonNode.class)
                        .<JsonNode>readValues(Files.readString(file))
                        .readAll()) {
                    if (document.path("kind").asString("").equals(kind.name())) {
                        examples.put(
                                root.relativize(file) + " "
                                        + document.at("/metadata/name").asString(),
                                (ObjectNode) document);
                    }
                }
            }
        }
        return examples;
    }

    private static Path directory() {
        var directory = System.getenv().getOrDefault("UPSTREAM_DIR", "");
        assumeTrue(!directory.isEmpty(), "UPSTREAM_DIR is not set");
        return Path.of(directory);
    }
}
