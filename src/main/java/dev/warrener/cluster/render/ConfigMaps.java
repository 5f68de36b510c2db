package dev.warrener.cluster.render;

import dev.warrener.broker.ConfFile;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The brokers' configuration files and their list of plugins. */
public final class ConfigMaps {
    public static final String PLUGINS_KEY = "enabled_plugins";
    static final String DEFAULTS_KEY = "operatorDefaults.conf";
    static final String USER_DEFINED_KEY = "userDefinedConfiguration.conf";

    private static final Pattern SIZE_HINT_LINE =
            Pattern.compile("(?m)^(" + Pattern.quote(BrokerSettings.SIZE_HINT) + " *= *)\\d+$");

    public static Desired plugins(ClusterModel model) {
        String term = "[" + String.join(",", model.plugins()) + "].";
        return configMap(model, model.names().pluginsConf(), Map.of(PLUGINS_KEY, term));
    }

    /** The files of a kept template replace ours of the same name, and are added to the others. */
    public static Desired server(ClusterModel model, Map<String, String> kept) {
        Map<String, String> files = files(model);
        files.putAll(withSizeHint(kept, model));
        return configMap(model, model.names().serverConf(), files);
    }

    public static Map<String, String> files(ClusterModel model) {
        Map<String, String> files = new TreeMap<>();
        files.put(DEFAULTS_KEY, BrokerSettings.operatorDefaults(model).text());
        files.put(USER_DEFINED_KEY, BrokerSettings.userDefinedFile(model).text());
        VerbatimFile.present(model).forEach(file -> files.put(file.fileName(), file.text(model)));
        return files;
    }

    /** Updates the size hint in kept files, since a node fails its startup probe while the hint is too high. */
    public static Map<String, String> withSizeHint(Map<String, String> files, ClusterModel model) {
        Map<String, String> current = new TreeMap<>(files);
        int hint = model.sizeHint();
        current.computeIfPresent(
                DEFAULTS_KEY, (key, text) -> SIZE_HINT_LINE.matcher(text).replaceAll(line -> line.group(1) + hint));
        return current;
    }

    /** The settings, or else the files, that mean something else in these files than in ours. */
    public static List<String> changes(Map<String, String> kept, ClusterModel model) {
        Map<String, String> ours = files(model);
        List<String> changes = new ArrayList<>();
        withSizeHint(kept, model).forEach((name, text) -> {
            if (name.equals(DEFAULTS_KEY) || name.equals(USER_DEFINED_KEY)) {
                changes.addAll(changedSettings(name, text, ours.getOrDefault(name, "")));
            } else {
                changes.add(name);
            }
        });
        return changes;
    }

    /** The settings, or else the files, in which two versions of the server's ConfigMap differ. */
    public static List<String> changesBetween(Map<String, String> before, Map<String, String> after) {
        Set<String> names = new TreeSet<>(before.keySet());
        names.addAll(after.keySet());
        return names.stream()
                .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                .flatMap(name -> name.equals(DEFAULTS_KEY) || name.equals(USER_DEFINED_KEY)
                        ? changedSettings(name, before.getOrDefault(name, ""), after.getOrDefault(name, "")).stream()
                        : Stream.of(name))
                .toList();
    }

    /** Gives that name in place of the keys if a text cannot be read. */
    public static List<String> changedSettings(String name, String before, String after) {
        try {
            Map<String, String> earlier = ConfFile.parse(before).values();
            Map<String, String> later = ConfFile.parse(after).values();
            return Stream.concat(earlier.keySet().stream(), later.keySet().stream())
                    .distinct()
                    .filter(key -> !Objects.equals(earlier.get(key), later.get(key)))
                    .toList();
        } catch (ConfFile.SyntaxException e) {
            return List.of(name);
        }
    }

    /**
     * Changes exactly when a node must restart to get the configuration: not for comments, layout or order, and not for
     * the size hint, which only a booting node reads.
     */
    static String restartHash(ClusterModel model) {
        ObjectNode meaning = Json.object();
        ObjectNode settings = meaning.putObject("settings");
        for (ConfFile.Entry entry : BrokerSettings.effective(model).entries()) {
            if (entry instanceof ConfFile.Setting setting) {
                settings.put(setting.key(), setting.value());
            } else if (entry instanceof ConfFile.Include include) {
                // What comes after an include wins over it, so from here on the place of a setting matters.
                settings = settings.putObject("include " + include.pattern());
            }
        }
        meaning.withObjectProperty("settings").remove(BrokerSettings.SIZE_HINT);
        VerbatimFile.present(model).forEach(file -> meaning.put(file.fileName(), file.meaning(model)));
        return Json.digest(meaning);
    }

    private static Desired configMap(ClusterModel model, Ref ref, Map<String, String> data) {
        ObjectNode configMap = Json.object().set("metadata", Json.tree(ChildMetadata.of(model, ref)));
        return Desired.of(Kind.CONFIG_MAP, configMap.set("data", Json.tree(data)));
    }
}
