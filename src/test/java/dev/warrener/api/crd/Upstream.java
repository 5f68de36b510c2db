package dev.warrener.api.crd;

import dev.warrener.testing.UpstreamFiles;
import java.io.IOException;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The upstream operators' files for one of our kinds. */
final class Upstream {
    private Upstream() {}

    static ObjectNode definition(Kind kind) {
        return (ObjectNode) Trees.YAML.readTree(
                UpstreamFiles.directory().resolve("crds").resolve(kind.file().getFileName()));
    }

    static Map<String, ObjectNode> examples(Kind kind) throws IOException {
        return UpstreamFiles.examples(kind.name());
    }
}
