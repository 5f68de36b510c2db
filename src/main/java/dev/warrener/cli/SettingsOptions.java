package dev.warrener.cli;

import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator's settings that affect a plan. A flag wins over the running operator, and that over the default. */
@Command
final class SettingsOptions {
    /** @param pointer where the value is in {@link ClusterSettings} */
    private record Flag(String name, String label, String pointer) {}

    private static final List<Flag> FLAGS = List.of(
            new Flag("--default-rabbitmq-image", "IMAGE", "/defaults/image"),
            new Flag("--default-user-updater-image", "IMAGE", "/defaults/userUpdaterImage"),
            new Flag("--default-image-pull-secrets", "NAMES", "/defaults/imagePullSecrets"),
            new Flag("--control-rabbitmq-image", "BOOL", "/controlImages"),
            new Flag("--openshift", "BOOL", "/defaults/platformAssignsIds"),
            new Flag("--allowed-privileged-overrides", "NAMES", "/allowedPrivileges"));

    private final Map<Flag, OptionSpec> options = new LinkedHashMap<>();

    @Spec
    void addTo(CommandSpec command) {
        for (Flag flag : FLAGS) {
            OptionSpec.Builder option =
                    OptionSpec.builder(flag.name()).type(String.class).paramLabel(flag.label());
            if (flag.label().equals("BOOL")) {
                option.arity("0..1").fallbackValue("true");
            }
            options.put(flag, option.description("As the operator's flag.").build());
        }
        options.values().forEach(command::addOption);
    }

    /** The operator's own parser reads the flags, so that they mean the same and are checked alike. */
    ClusterSettings parse(Function<List<String>, ClusterSettings> settingsOf) {
        return settingsOf.apply(options.values().stream()
                .flatMap(option -> option.stringValues().stream().map(value -> option.longestName() + "=" + value))
                .toList());
    }

    /** The running operator's settings, but for those that were given. */
    ClusterSettings overlay(ClusterSettings parsed, ClusterSettings running) {
        ObjectNode flags = Json.tree(parsed);
        ObjectNode merged = Json.tree(running);
        options.forEach((flag, option) -> {
            JsonPointer pointer = JsonPointer.compile(flag.pointer());
            if (!option.stringValues().isEmpty()) {
                // A switch that is off may be left out of the tree, and null reads as off too.
                JsonNode value = flags.at(pointer).asOptional().orElse(null);
                ((ObjectNode) merged.at(pointer.head())).set(pointer.last().getMatchingProperty(), value);
            }
        });
        return Json.bind(merged, ClusterSettings.class);
    }
}
