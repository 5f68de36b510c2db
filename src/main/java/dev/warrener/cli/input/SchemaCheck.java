package dev.warrener.cli.input;

import dev.warrener.cli.lint.Spelling;
import dev.warrener.kube.Json;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Does to an object what the API server would: drops the nulls, fills in the defaults, and finds what is invalid. */
record SchemaCheck(Document document, JsonNode root, List<Mistake> mistakes) {
    /** Any other key is more likely a line of configuration that has slipped out of its block, and is not shown. */
    private static final Pattern FIELD_NAME = Pattern.compile("[\\w./-]{1,80}");

    /** A hint takes a search of the schema, and nobody reads this many. */
    private static final int MOST_WITH_HINTS = 200;

    /** Returns the object as it would be stored, and adds to the mistakes. */
    static ObjectNode complete(Document document, JsonNode schema, List<Mistake> mistakes) {
        ObjectNode object = document.object().without("status");
        new SchemaCheck(document, schema, mistakes).check("", object, schema);
        return object;
    }

    private void check(String path, JsonNode value, JsonNode schema) {
        int before = mistakes.size();
        if (!hasItsType(path, value, schema)) {
            return;
        }
        if (value instanceof ObjectNode object && schema.has("type")) {
            checkObject(path, object, schema);
        } else if (value.isArray() && schema.has("items")) {
            checkArray(path, value, schema);
        } else if (value.isString()) {
            checkText(path, value.stringValue(), schema);
        } else if (value.isNumber()) {
            checkNumber(path, value.doubleValue(), schema);
        }
        if (mistakes.size() == before) {
            for (JsonNode rule : schema.path("x-kubernetes-validations")) {
                require(!CrossFieldRules.isBroken(Json.text(rule, "/rule"), value), path, Json.text(rule, "/message"));
            }
        }
    }

    private boolean hasItsType(String path, JsonNode value, JsonNode schema) {
        String quote = value.isContainer() || value.isNull() ? "" : ". Put it in quotes";
        if (schema.has("x-kubernetes-int-or-string")) {
            return require(
                    value.isIntegralNumber() || value.isString(), path, "must be a whole number or text" + quote);
        }
        String found = ", not " + describe(value);
        return switch (Json.text(schema, "/type")) {
            case "object" -> require(value.isObject(), path, "must be a map" + found);
            case "array" -> require(value.isArray(), path, "must be a list" + found);
            case "string" -> require(value.isString(), path, "must be text" + found + quote);
            case "integer" -> require(value.isIntegralNumber(), path, "must be a whole number" + found);
            case "number" -> require(value.isNumber(), path, "must be a number" + found);
            case "boolean" -> require(value.isBoolean(), path, "must be true or false" + found);
            default -> true;
        };
    }

    private void checkObject(String path, ObjectNode object, JsonNode schema) {
        JsonNode known = schema.path("properties");
        JsonNode others = schema.path("additionalProperties");
        object.properties()
                .removeIf(field -> field.getValue().isNull() && (known.has(field.getKey()) || others.isObject()));
        for (Map.Entry<String, JsonNode> field : known.properties()) {
            field.getValue()
                    .optional("default")
                    .ifPresent(value -> object.putIfAbsent(field.getKey(), value.deepCopy()));
        }
        String keyForm = Json.text(schema, "/propertyNames/pattern");
        Set<String> misspelt = new HashSet<>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            String name = field.getKey();
            if (!keyForm.isEmpty() && !name.matches(keyForm)) {
                String fault =
                        "is not of the form NAME or DOMAIN/NAME, with up to 63 letters, digits, -, _ and . in the name";
                mistakes.add(document.badKey(path, name, fault));
            } else if (known.has(name) || others.isObject()) {
                check(within(path, name), field.getValue(), known.has(name) ? known.path(name) : others);
            } else if (!schema.has("x-kubernetes-preserve-unknown-fields")) {
                if (mistakes.size() < MOST_WITH_HINTS) {
                    Spelling.closest(name, known.propertyNames()).ifPresent(misspelt::add);
                }
                unknown(path, name, known.propertyNames());
            }
        }
        for (JsonNode required : schema.path("required")) {
            String name = required.asString();
            require(object.has(name) || misspelt.contains(name), within(path, name), "is required");
        }
    }

    private void unknown(String path, String name, Collection<String> known) {
        if (!FIELD_NAME.matcher(name).matches()) {
            String fault = "is not a field's name. Check its indentation, and for unusual characters";
            mistakes.add(document.badKey(path, name, fault));
            return;
        }
        boolean worthAHint = mistakes.size() < MOST_WITH_HINTS;
        String hint = worthAHint ? Spelling.hint(name, known) : "";
        if (worthAHint && hint.isEmpty()) {
            hint = pathsTo(name, "spec", root.at("/properties/spec"))
                    .min(Comparator.comparing(String::length))
                    .map(found -> ". Did you mean " + found + "?")
                    .orElse("");
        }
        mistakes.add(document.mistake(within(path, name), "unknown field" + hint));
    }

    /** Where else a field of that name is, for one that is indented wrongly. */
    private static Stream<String> pathsTo(String name, String path, JsonNode schema) {
        return schema.path("properties").propertyStream().flatMap(field -> {
            String inner = within(path, field.getKey());
            return field.getKey().equals(name) ? Stream.of(inner) : pathsTo(name, inner, field.getValue());
        });
    }

    private void checkArray(String path, JsonNode array, JsonNode schema) {
        int most = schema.path("maxItems").asInt(Integer.MAX_VALUE);
        require(array.size() <= most, path, "may have at most " + most + " entries");
        String listType = Json.text(schema, "/x-kubernetes-list-type");
        Set<List<JsonNode>> seen = new HashSet<>();
        for (int index = 0; index < array.size(); index++) {
            JsonNode item = array.path(index);
            String itemPath = path + "[" + index + "]";
            check(itemPath, item, schema.path("items"));
            Stream<JsonNode> keys = schema.path("x-kubernetes-list-map-keys").valueStream();
            List<JsonNode> identity = listType.equals("map")
                    ? keys.map(key -> item.path(key.asString())).toList()
                    : List.of(item);
            require(
                    !Set.of("map", "set").contains(listType) || seen.add(identity),
                    itemPath,
                    "repeats an earlier entry");
        }
    }

    private void checkText(String path, String text, JsonNode schema) {
        List<String> choices =
                schema.path("enum").valueStream().map(JsonNode::asString).toList();
        require(
                choices.isEmpty() || choices.contains(text),
                path,
                "must be one of " + String.join(", ", choices) + Spelling.hint(text, choices));
        int length = text.codePointCount(0, text.length());
        int most = schema.path("maxLength").asInt(Integer.MAX_VALUE);
        int least = schema.path("minLength").asInt(0);
        require(length >= least, path, "must have at least " + least + " characters");
        String pattern = Json.text(schema, "/pattern");
        if (require(length <= most, path, "may have at most " + most + " characters") && !pattern.isEmpty()) {
            // In Java, unlike Go, $ also matches before a final line end.
            Pattern form = Pattern.compile(pattern.replaceFirst("\\$$", "\\\\z"));
            boolean isQuantity = schema.has("x-kubernetes-int-or-string");
            String fault = isQuantity ? "must be a quantity, such as 500m or 10Gi" : "must match " + pattern;
            require(form.matcher(text).find(), path, fault);
        }
    }

    private void checkNumber(String path, double number, JsonNode schema) {
        boolean narrow = Json.text(schema, "/format").equals("int32");
        long least = schema.path("minimum").asLong(narrow ? Integer.MIN_VALUE : Long.MIN_VALUE);
        long most = schema.path("maximum").asLong(narrow ? Integer.MAX_VALUE : Long.MAX_VALUE);
        require(number >= (double) least, path, "must be at least " + least);
        require(number <= (double) most, path, "must be at most " + most);
    }

    private boolean require(boolean holds, String path, String otherwise) {
        if (!holds) {
            mistakes.add(document.mistake(path, otherwise));
        }
        return holds;
    }

    private static String within(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static String describe(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> "a map";
            case ARRAY -> "a list";
            case STRING -> "text";
            case BOOLEAN -> "a word that YAML reads as true or false";
            case NUMBER -> value.isIntegralNumber() ? "a number" : "a fraction or a huge number";
            default -> "empty";
        };
    }
}
