package dev.warrener.kube;

import dev.warrener.limit.BoundedTree;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The one JSON mapper, and the few tree operations that Jackson lacks. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();
    private static final ObjectWriter SORTED = MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
    private static final int DIGEST_BYTES = 12;

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    public static JsonNode parse(byte[] json) {
        return MAPPER.readTree(json);
    }

    public static JsonNode parseAt(byte[] json, String pointer) {
        return MAPPER.reader().at(pointer).readTree(json);
    }

    /**
     * For text that users can write, such as an annotation. Throws a {@code JacksonException} or a
     * {@code TooLargeException}.
     */
    public static JsonNode parseWithinLimits(byte[] json) {
        return BoundedTree.parse(json, ObjectLimits.BUILT_IN);
    }

    /** For a value that is written as a JSON object. */
    public static ObjectNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static ArrayNode trees(Collection<?> value) {
        return MAPPER.valueToTree(value);
    }

    public static <T> T bind(JsonNode tree, Class<T> type) {
        return MAPPER.treeToValue(tree, type);
    }

    public static byte[] bytes(Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    /** The text at a JSON pointer, or "" if there is none. */
    public static String text(JsonNode tree, String pointer) {
        return tree.at(pointer).asString("");
    }

    /** The entries of an array that are objects; none if it is no array. */
    public static List<ObjectNode> objects(JsonNode array) {

        Stream<JsonNode> objects = array.valueStream().filter(JsonNode::isObject);
        return array.isArray() ? objects.map(ObjectNode.class::cast).toList() : List.of();
    }

    /** The entry of an array that has this {@code name}. */
    public static Optional<ObjectNode> named(JsonNode array, String name) {
        return objects(array).stream()
                .filter(entry -> text(entry, "/name").equals(name))
                .findFirst();
    }

    /** The keys are interned, since thousands of cached objects have the same few. */
    public static Map<String, String> strings(JsonNode object) {
        Map<String, String> strings = new HashMap<>();
        object.properties()
                .forEach(entry ->
                        strings.put(entry.getKey().intern(), entry.getValue().asString("")));
        return Map.copyOf(strings);
    }

    /** A short hash that does not depend on the order of keys. */
    public static String digest(JsonNode tree) {
        return digest(SORTED.writeValueAsBytes(tree));
    }

    static String digest(byte[] json) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(json), 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
