package dev.warrener.cluster.render;

import dev.warrener.broker.ConfFile;
import dev.warrener.kube.Desired;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** The brokers' configuration files and their list of plugins. */
public final class ConfigMaps {
    public static final String PLUGINS_KEY = "enabled_plugins";
    static final String DEFAULTS_KEY = "operatorDefaults.conf";
    static final String USER_DEFINED_KEY = "userDefinedConfiguration.conf";

    private ConfigMaps() {}

    public static Desired plugins(Blueprint blueprint) {
        String term = "[" + String.join(",", blueprint.plugins()) + "].";
        return configMap(blueprint, blueprint.names().pluginsConf(), Map.of(PLUGINS_KEY, term));
    }

    public static Desired server(Blueprint blueprint) {
        Map<String, String> files = new TreeMap<>();
        files.put(DEFAULTS_KEY, BrokerSettings.operatorDefaults(blueprint).text());
        files.put(USER_DEFINED_KEY, BrokerSettings.userDefined(blueprint).text());
        VerbatimFile.present(blueprint).forEach(file -> files.put(file.fileName(), file.text(blueprint)));
        return configMap(blueprint, blueprint.names().serverConf(), files);
    }

    /**
     * Changes exactly when a node must restart to get the configuration: not for comments, layout or order, and not for
     * the size hint, which only a booting node reads.
     */
    static String restartHash(Blueprint blueprint) {
        ObjectNode meaning = Json.object();
        ObjectNode settings = meaning.putObject("settings");
        for (ConfFile.Entry entry : BrokerSettings.effective(blueprint).entries()) {
            if (entry instanceof ConfFile.Setting setting) {
                settings.put(setting.key(), setting.value());
            } else if (entry instanceof ConfFile.Include include) {
                // What comes after an include wins over it, so from here on the place of a setting matters.
                settings = settings.putObject("include " + include.pattern());
            }
        }
        meaning.withObjectProperty("settings").remove(BrokerSettings.SIZE_HINT);
        VerbatimFile.present(blueprint).forEach(file -> meaning.put(file.fileName(), file.meaning(blueprint)));
        return Json.digest(meaning);
    }

    private static Desired configMap(Blueprint blueprint, Ref ref, Map<String, String> data) {
        ConfigMap configMap = new ConfigMapBuilder()
                .withMetadata(ChildMetadata.of(blueprint, ref))
                .withData(data)
                .build();
        return Desired.of(Kind.CONFIG_MAP, Json.tree(configMap));
    }
}
