package dev.warrener.cli.redact;

import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The annotations that copy the spec or hash a secret, and say nothing to a reader. */
public final class Bookkeeping {
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private static final Pattern KEYS = Pattern.compile(Pattern.quote(LAST_APPLIED)
            + "|warrener\\.dev/(accepted|replacing-statefulset|kept-template|.*-(hash|intent))");

    private Bookkeeping() {}

    public static void removeFrom(ObjectNode object) {
        for (JsonNode annotations :
                List.of(object.at("/metadata/annotations"), object.at("/spec/template/metadata/annotations"))) {
            if (annotations instanceof ObjectNode map) {
                map.properties()
                        .removeIf(
                                annotation -> KEYS.matcher(annotation.getKey()).matches());
            }
        }
    }
}
