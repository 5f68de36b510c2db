package dev.warrener.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The upstream operators' CRDs and examples. A test that asks for them is skipped unless UPSTREAM_DIR is set. */
public final class UpstreamFiles {
    private UpstreamFiles() {}

    public static Path directory() {
        String directory = System.getenv().getOrDefault("UPSTREAM_DIR", "");
        assumeTrue(!directory.isEmpty(), "UPSTREAM_DIR is not set");
        return Path.of(directory);
    }

    /** Every example of a kind, by the path of its file and its name. */
    public static Map<String, ObjectNode> examples(String kind) throws IOException {
        Map<String, ObjectNode> examples = new TreeMap<>();
        Path root = directory().resolve("examples");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file :
                    files.filter(path -> path.toString().matches(".*\\.ya?ml")).toList()) {
                Manifests.parse(Manifests.read(file)).stream()
                        .filter(document -> document.path("kind").asString("").equals(kind))
                        .forEach(example -> examples.put(
                                root.relativize(file) + " "
                                        + example.at("/metadata/name").asString(),
                                example));
            }
        }
        return examples;
    }
}
