package dev.warrener.cli;

import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator's settings that affect a plan. A flag wins over the running operator, and that over the default. */
final class SettingsOptions {
    private record Given(String flag, String value, String pointer) {}

    private final List<Given> given = new ArrayList<>();

    @Option(names = "--default-rabbitmq-image", paramLabel = "IMAGE", description = "As the operator's flag.")
    void image(String value) {
        given.add(new Given("--default-rabbitmq-image", value, "/defaults/image"));
    }

    @Option(names = "--default-user-updater-image", paramLabel = "IMAGE", description = "As the operator's flag.")
    void userUpdaterImage(String value) {
        given.add(new Given("--default-user-updater-image", value, "/defaults/userUpdaterImage"));
    }

    @Option(names = "--default-image-pull-secrets", paramLabel = "NAMES", description = "As the operator's flag.")
    void imagePullSecrets(String value) {
        given.add(new Given("--default-image-pull-secrets", value, "/defaults/imagePullSecrets"));
    }

    @Option(
            names = "--control-rabbitmq-image",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "As the operator's flag.")
    void controlImages(String value) {
        given.add(new Given("--control-rabbitmq-image", value, "/controlImages"));
    }

    @Option(
            names = "--openshift",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "As the operator's flag.")
    void openshift(String value) {
        given.add(new Given("--openshift", value, "/defaults/platformAssignsIds"));
    }

    @Option(names = "--allowed-privileged-overrides", paramLabel = "NAMES", description = "As the operator's flag.")
    void allowedPrivileges(String value) {
        given.add(new Given("--allowed-privileged-overrides", value, "/allowedPrivileges"));
    }

    /** Read by the operator's own parser, so that they mean the same and are checked alike. */
    ClusterSettings parse(Function<List<String>, ClusterSettings> settingsOf) {
        return settingsOf.apply(given.stream()
                .map(option -> option.flag() + "=" + option.value())
                .toList());
    }

    /** The running operator's settings, but for those that were given. */
    ClusterSettings overlay(ClusterSettings parsed, ClusterSettings running) {
        ObjectNode flags = Json.tree(parsed);
        ObjectNode merged = Json.tree(running);
        for (Given option : given) {
            JsonPointer pointer = JsonPointer.compile(option.pointer());
            // A switch that is off may be left out of the tree, and null reads as off too.
            JsonNode value = flags.at(pointer).asOptional().orElse(null);
            ((ObjectNode) merged.at(pointer.head())).set(pointer.last().getMatchingProperty(), value);
        }
        return Json.bind(merged, ClusterSettings.class);
    }
}
