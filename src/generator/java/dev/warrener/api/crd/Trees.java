package dev.warrener.api.crd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Reading, building and writing JSON trees. */
final class Trees {
    static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(YAMLWriteFeature.MINIMIZE_QUOTES, YAMLWriteFeature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
            .build();

    private Trees() {}

    static ObjectNode object() {
        return YAML.createObjectNode();
    }

    static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    static void putUnlessEmpty(ObjectNode parent, String name, List<?> values) {
        if (!values.isEmpty()) {
            parent.set(name, YAML.valueToTree(values));
        }
    }

    static JsonNode resource(String name) {
        try (var yaml = Trees.class.getResourceAsStream(name)) {
            return YAML.readTree(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
