package dev.warrener.cluster.validate;

import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.Excerpt;
import dev.warrener.runtime.AnnotationCodec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Says which settings an edit has changed. Any value but those of a few fields may be secret, and is left out. */
public final class SpecChanges {

    private static final int MOST_NAMED = 10;
    private static final int LONGEST_VALUE = 200;
    private static final int DEEPEST = 3;
    private static final String CONFIG = "spec.rabbitmq.additionalConfig";
    private static final Set<String> SHOWN =
            Set.of("spec.image", "spec.persistence.storage", "spec.persistence.storageClassName", "spec.service.type");

    private SpecChanges() {}

    /** Empty unless the patch replaces the cluster's last good spec with another. */
    public static Optional<String> storedBy(KubeObject cluster, JsonNode metadataPatch) {
        Optional<LastGoodSpec> next = metadataPatch
                .path("annotations")
                .path(LastGoodSpec.ANNOTATION)
                .stringValueOpt()
                .flatMap(text -> AnnotationCodec.unpack(text, LastGoodSpec.class));
        return next.flatMap(after -> LastGoodSpec.storedOn(cluster)
                .filter(before -> before.isFor(cluster))
                .flatMap(before -> between(before.spec(), after.spec())));
    }

    static Optional<String> between(JsonNode before, JsonNode after) {
        List<String> changes =
                changes("spec", 0, before, after).limit(MOST_NAMED + 1).toList();
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of("The edit changes " + Excerpt.ofNames(changes, MOST_NAMED));
    }

    private static Stream<String> changes(String path, int depth, JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return Stream.empty();
        }
        boolean areObjects = Stream.of(before, after).allMatch(side -> side.isObject() || side.isMissingNode());
        if (areObjects && depth < (path.startsWith("spec.override") ? 2 * DEEPEST : DEEPEST)) {
            Set<String> names = new TreeSet<>(before.propertyNames());
            names.addAll(after.propertyNames());
            return names.stream()
                    .flatMap(name -> changes(path + "." + name, depth + 1, before.path(name), after.path(name)));
        }
        if (path.equals(CONFIG)) {
            List<String> keys = ConfigMaps.changedSettings("its syntax", before.asString(""), after.asString(""));
            return Stream.of(
                    path + " (" + (keys.isEmpty() ? "comments or layout" : Excerpt.ofNames(keys, MOST_NAMED)) + ")");
        }
        boolean isHarmless =
                SHOWN.contains(path) || Stream.of(before, after).anyMatch(side -> side.isNumber() || side.isBoolean());
        return Stream.of(isHarmless ? "%s from %s to %s".formatted(path, shown(before), shown(after)) : path);
    }

    private static String shown(JsonNode value) {
        return value.isMissingNode() ? "unset" : Excerpt.of(value.asString(""), LONGEST_VALUE);
    }
}
