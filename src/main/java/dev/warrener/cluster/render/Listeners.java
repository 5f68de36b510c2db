package dev.warrener.cluster.render;

import dev.warrener.broker.ConfFile;
import dev.warrener.kube.Json;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Where a broker listens, once the user's settings and the override are applied. */
final class Listeners {
    /** Text that sets up the management plugin, or names a file that may. */
    private static final Pattern ABOUT_MANAGEMENT =
            Pattern.compile("rabbitmq_management|CONFIG_FILE|CONF_ENV_FILE|-config\\b");

    private static final Pattern ERLANG_ARGUMENTS = Pattern.compile("ERL_(?:ARGS|[AZ]?FLAGS)");
    private static final Pattern MANAGEMENT_LISTENER = Pattern.compile("management\\.(?:tcp|ssl|listener)\\.");
    private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./~-]*+");
    private static final Pattern PORT = Pattern.compile("(?:(?:0\\.0\\.0\\.0|::):)?(\\d{1,5})");

    /** The port that clients connect to: by name while that name stands for it, and otherwise by number. */
    static IntOrString amqp(ClusterModel model) {
        ConfFile settings = BrokerSettings.effective(model);
        List<Integer> secure = portsUnder("listeners.ssl.", settings);
        boolean tls = model.tlsOnly()
                || (!secure.isEmpty() && settings.value("listeners.tcp").equals(Optional.of("none")));
        List<Integer> configured = tls ? secure : portsUnder("listeners.tcp.", settings);
        Protocol.Port usual = Protocol.AMQP.port(tls);
        boolean nameFits = numberNamed(usual, model)
                .filter(number -> configured.isEmpty() || configured.contains(number))
                .isPresent();
        if (nameFits) {
            return new IntOrString(usual.name());
        }
        return new IntOrString(configured.isEmpty() ? usual.number() : configured.get(0));
    }

    /** False too if that cannot be told from the spec, as with settings that come from a ConfigMap. */
    static boolean isManagementAsGenerated(ClusterModel model) {
        Protocol.Port usual = Protocol.MANAGEMENT.port(model.tlsOnly());
        return numberNamed(usual, model).equals(Optional.of(usual.number()))
                && !filesMayMoveManagement(model)
                && !overrideMayMoveManagement(model.brokerOverride());
    }

    private static boolean filesMayMoveManagement(ClusterModel model) {
        ConfFile settings = model.userConfig();
        Stream<String> keys = settings.settings().map(ConfFile.Setting::key);
        Stream<String> files =
                Stream.of(VerbatimFile.ADVANCED, VerbatimFile.ENV).map(file -> file.meaning(model));
        return settings.entries().stream().anyMatch(ConfFile.Include.class::isInstance)
                || keys.anyMatch(key -> MANAGEMENT_LISTENER.matcher(key).lookingAt())
                || !PLAIN_PATH.matcher(model.managementPathPrefix()).matches()
                || files.anyMatch(ABOUT_MANAGEMENT.asPredicate());
    }

    private static boolean overrideMayMoveManagement(JsonNode broker) {
        return Stream.of("command", "args", "envFrom")
                        .anyMatch(list -> !broker.path(list).isEmpty())
                || broker.path("env").valueStream().anyMatch(Listeners::mayMoveManagement)
                || broker.path("volumeMounts").valueStream().anyMatch(Listeners::holdsSettings);
    }

    private static boolean mayMoveManagement(JsonNode variable) {
        String name = Json.text(variable, "/name");
        String value = Json.text(variable, "/value");
        boolean isHidden = variable.has("valueFrom") || value.contains("$(");
        return ABOUT_MANAGEMENT.matcher(name + " " + value).find()
                || (isHidden && ERLANG_ARGUMENTS.matcher(name).find());
    }

    private static boolean holdsSettings(JsonNode mount) {
        String path = Json.text(mount, "/mountPath") + "/";
        return path.startsWith(PodVolumes.CONF_D + "/")
                || Stream.of("", "/", "rabbitmq.conf/", "advanced.config/", "rabbitmq-env.conf/")
                        .anyMatch(rest -> path.equals("/etc/rabbitmq/" + rest));
    }

    /** Ports are merged by number, so an override can give a name to another port, or another name to this one. */
    private static Optional<Integer> numberNamed(Protocol.Port port, ClusterModel model) {
        JsonNode given = model.brokerOverride().path("ports");
        boolean isGenerated = Protocol.openPorts(model).contains(port)
                && given.valueStream()
                        .noneMatch(other -> other.path("containerPort").asInt(0) == port.number()
                                && !Json.text(other, "/name").isEmpty());
        return Json.named(given, port.name())
                .map(named -> named.path("containerPort").asInt(0))
                .or(() -> isGenerated ? Optional.of(port.number()) : Optional.empty());
    }

    /** Leaves out a listener on one address, which the kubelet may not reach. */
    private static List<Integer> portsUnder(String prefix, ConfFile settings) {
        return settings.settings()
                .filter(setting -> setting.key().startsWith(prefix))
                .map(setting -> PORT.matcher(setting.value()))
                .filter(Matcher::matches)
                .map(port -> Integer.valueOf(port.group(1)))
                .toList();
    }
}
