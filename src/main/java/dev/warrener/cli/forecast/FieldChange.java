package dev.warrener.cli.forecast;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.broker.ConfFile;
import dev.warrener.cli.redact.Bookkeeping;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cli.redact.Redaction.Position;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One field that would change. The values are redacted, so the two may look alike.
 *
 * @param from null if the field is new
 * @param to null if it is removed
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FieldChange(
        String field, @Nullable JsonNode from, @Nullable JsonNode to) {

    static List<FieldChange> between(Kind kind, ObjectNode before, ObjectNode after) {
        List<FieldChange> changes = new ArrayList<>();
        compare("", new Position(kind, List.of()), content(before), content(after), changes);
        return changes;
    }

    /** A whole object, as it may be printed. */
    static JsonNode shown(Kind kind, ObjectNode object) {
        ObjectNode shown = kind.newObject();
        return Redaction.of(new Position(kind, List.of()), shown.setAll(content(object)));
    }

    private static ObjectNode content(ObjectNode object) {
        ObjectNode content = object.deepCopy().remove(List.of("apiVersion", "kind", "status"));
        ObjectNode metadata =
                content.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        metadata.withObjectProperty("labels");
        metadata.withObjectProperty("annotations");
        Bookkeeping.removeFrom(content);
        return content;
    }

    private static void compare(String path, Position position, JsonNode from, JsonNode to, List<FieldChange> changes) {
        if (from.equals(to)) {
            return;
        }
        if (position.isSettingsFile() && compareSettings(path, from, to, changes)) {
            return;
        }
        boolean maps = Stream.of(from, to).allMatch(side -> side.isObject() || side.isMissingNode());
        boolean isEntry = path.endsWith("]") && (from.isMissingNode() || to.isMissingNode());
        if (maps && !isEntry && from.size() + to.size() > 0) {
            for (String key : union(from.propertyNames(), to.propertyNames())) {
                String step = key.matches("[\\w-]+") ? (path.isEmpty() ? "" : ".") + key : "[" + key + "]";
                compare(path + step, position.then(key), from.path(key), to.path(key), changes);
            }
        } else if (isNamedList(from) && isNamedList(to)) {
            compareByName(path, position, from, to, changes);
        } else {
            changes.add(
                    new FieldChange(path, present(Redaction.of(position, from)), present(Redaction.of(position, to))));
        }
    }

    private static void compareByName(
            String path, Position position, JsonNode from, JsonNode to, List<FieldChange> changes) {
        List<String> before = namesIn(from);
        List<String> after = namesIn(to);
        for (String name : union(before, after)) {
            JsonNode old = from.path(before.indexOf(name));
            compare(path + "[" + name + "]", position.then(name), old, to.path(after.indexOf(name)), changes);
        }
        if (!before.stream()
                .filter(after::contains)
                .toList()
                .equals(after.stream().filter(before::contains).toList())) {
            changes.add(new FieldChange(path + " (order)", Json.trees(before), Json.trees(after)));
        }
    }

    /** Setting by setting, if both sides can be read. */
    private static boolean compareSettings(String path, JsonNode from, JsonNode to, List<FieldChange> changes) {
        Optional<ConfFile> before = Redaction.settingsIn(from);
        Optional<ConfFile> after = Redaction.settingsIn(to);
        if (before.isEmpty() || after.isEmpty()) {
            return false;
        }
        Map<String, ConfFile.Setting> old = byKey(before.get());
        Map<String, ConfFile.Setting> now = byKey(after.get());
        for (String key : union(old.keySet(), now.keySet())) {
            if (!Objects.equals(old.get(key), now.get(key))) {
                changes.add(new FieldChange(path + "[" + key + "]", valueOf(old.get(key)), valueOf(now.get(key))));
            }
        }
        if (old.equals(now)) {
            JsonNode hidden = JsonNodeFactory.instance.stringNode(Redaction.HIDDEN);
            changes.add(new FieldChange(path + " (comments, layout or includes)", hidden, hidden));
        }
        return true;
    }

    private static Map<String, ConfFile.Setting> byKey(ConfFile file) {
        Map<String, ConfFile.Setting> settings = new LinkedHashMap<>();
        file.settings().forEach(setting -> settings.put(setting.key(), setting));
        return settings;
    }

    private static @Nullable JsonNode valueOf(ConfFile.@Nullable Setting setting) {
        return setting == null ? null : JsonNodeFactory.instance.stringNode(Redaction.setting(setting));
    }

    private static boolean isNamedList(JsonNode list) {
        List<String> names = namesIn(list);
        return list.isArray() && !names.contains("") && Set.copyOf(names).size() == names.size();
    }

    private static List<String> namesIn(JsonNode list) {
        return list.valueStream().map(FieldChange::nameOf).toList();
    }

    private static String nameOf(JsonNode entry) {
        Stream<String> names =
                Stream.of("/mountPath", "/name", "/metadata/name").map(at -> Json.text(entry, at));
        return names.filter(name -> !name.isEmpty()).findFirst().orElse("");
    }

    private static List<String> union(Collection<String> one, Collection<String> other) {
        return Stream.concat(one.stream(), other.stream()).distinct().toList();
    }

    private static @Nullable JsonNode present(JsonNode value) {
        return value.isMissingNode() ? null : value;
    }
}
