package dev.warrener.cli.redact;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.ConfFile;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides what may be printed. Text whose structure we do not know, and that often holds credentials, is hidden whole:
 * Erlang terms, shell, commands and the values of variables.
 */
public final class Redaction {
    public static final String HIDDEN = "(hidden)";

    private static final Set<String> OPAQUE =
            Set.of("advancedConfig", "envConfig", "erlangInetConfig", "command", "args", "stringData", "binaryData");
    private static final Set<String> SETTINGS_FILES =
            Set.of("additionalConfig", "operatorDefaults.conf", "userDefinedConfiguration.conf");
    private static final Set<String> OUR_VARIABLES = Set.of(
            "HOSTNAME_DOMAIN",
            "K8S_HOSTNAME_SUFFIX",
            "K8S_SERVICE_NAME",
            "RABBITMQ_ENABLED_PLUGINS_FILE",
            "RABBITMQ_NODENAME",
            "RABBITMQ_USE_LONGNAME");

    private static final String GZIP_IN_BASE64 = "H4sI";
    private static final String CREDENTIAL =
            "pass|pwd|secret|token|cookie|credential|authoriz|(api|access|private|licen[sc]e|signing).?key";
    private static final Pattern SECRET_SETTING =
            Pattern.compile("(?i)" + CREDENTIAL + "|key|salt|psk|default_user$|username");
    private static final Pattern SECRET_FIELD = Pattern.compile("(?i)" + CREDENTIAL);
    private static final Pattern NAMES_A_SECRET = Pattern.compile("[a-zA-Z]*(Name|Path)");
    private static final Pattern ASSIGNS_A_SECRET =
            Pattern.compile("(?i)(" + CREDENTIAL + ")\\w{0,20}+[\\\\\"']{0,3}+ ?[:=]");

    /** In a log a comma counts too, as in Erlang's {@code {password,<<"x">>}}. */
    private static final Pattern GIVES_A_SECRET =
            Pattern.compile("(?i)(" + CREDENTIAL + ")[\\w ]{0,20}+[\\\\\"'>]{0,4}+ {0,20}+[:=,]");

    /** In a longer text, looking ahead from each URI would take long, so all from the first is hidden. */
    private static final int LONGEST_WITH_URIS = 10_000;

    private static final Pattern USER_INFO = Pattern.compile("://[^\\n]{0,2000}@");
    private static final Pattern QUERY = Pattern.compile("(://[^\\s?]{0,1000}+\\?)\\S++");

    /** The API server quotes what it rejects, sometimes the whole object. Numbers and short words are let through. */
    private static final Pattern QUOTED_BY_SERVER = Pattern.compile("((?:Invalid|Duplicate|Unsupported) value: )"
            + "(?!-?\\d+\\b|\"[-\\w./]{0,63}\")"
            + "(?:\"(?:[^\"\\\\]|\\\\.)*+\"|.*[}\\]](?=: )|.*)");

    /** What is known of a value from where it stands. */
    public record Position(Kind kind, List<String> keys) {
        public Position then(String key) {
            return new Position(
                    kind, Stream.concat(keys.stream(), Stream.of(key)).toList());
        }

        String last(int back) {
            return back < keys.size() ? keys.get(keys.size() - 1 - back) : "";
        }

        public boolean isSettingsFile() {
            return SETTINGS_FILES.contains(last(0)) && !kind.equals(Kind.SECRET);
        }
    }

    private Redaction() {}

    /** For what the planner or the API server says. */
    public static String message(String text) {
        return withoutUriSecrets(QUOTED_BY_SERVER.matcher(text).replaceAll("$1" + HIDDEN));
    }

    /** A stored object with its status, but without the annotations that copy its spec or hash a secret. */
    public static JsonNode whole(Kind kind, ObjectNode object) {
        ObjectNode copy = kind.newObject().setAll(object.deepCopy());
        copy.withObjectProperty("metadata").remove("managedFields");
        Bookkeeping.removeFrom(copy);
        // A deployment tool may keep its own copy of the manifest there.
        for (JsonNode annotations : copy.findValues("annotations")) {
            annotations.properties().stream()
                    .filter(annotation -> annotation.getValue().asString("").matches("(?s)\\s*[{\\[].*"))
                    .forEach(annotation -> annotation.setValue(text(HIDDEN)));
        }
        copy.findParents("message")
                .forEach(parent -> ((ObjectNode) parent)
                        .put("message", message(parent.path("message").asString(""))));
        return of(new Position(kind, List.of()), copy);
    }

    /** Hides the rest of a line from where it seems to give a credential. */
    public static String logLine(String line) {
        Matcher credential = GIVES_A_SECRET.matcher(line);
        return message(credential.find() ? line.substring(0, credential.end()) + " " + HIDDEN : line);
    }

    public static JsonNode of(Position position, JsonNode value) {
        if (value.isMissingNode() || value.isNull() || value.isBoolean()) {
            return value;
        }
        if (position.isSettingsFile()) {
            Function<ConfFile.Setting, String> line = setting -> setting.key() + " = " + setting(setting) + "\n";
            return text(settingsIn(value)
                    .map(file -> file.settings().map(line).collect(joining()))
                    .orElse(HIDDEN));
        }
        if (value.isObject()) {
            ObjectNode shown = Json.object();
            value.forEachEntry((key, part) -> shown.set(key, of(position.then(key), part)));
            return shown;
        }
        if (isSecret(position)) {
            return text(HIDDEN);
        }
        if (value.isArray()) {
            return Json.trees(value.valueStream()
                    .map(item -> of(position.then(item.path("name").asString("")), item))
                    .toList());
        }
        return value.isString() ? text(freeText(value.stringValue())) : value;
    }

    public static Optional<ConfFile> settingsIn(JsonNode text) {
        try {
            return Optional.of(ConfFile.parse(text.asString("")));
        } catch (ConfFile.SyntaxException e) {
            // The caller hides such a file whole, and the planner reports its syntax.
            return Optional.empty();
        }
    }

    public static String setting(ConfFile.Setting setting) {
        return SECRET_SETTING.matcher(setting.key()).find() ? HIDDEN : freeText(setting.written());
    }

    private static boolean isSecret(Position position) {
        String key = position.last(0);
        if (position.keys().size() > 1 && position.keys().get(0).equals("data")) {
            return !(position.kind().equals(Kind.CONFIG_MAP) && key.equals(ConfigMaps.PLUGINS_KEY));
        }
        if (key.equals("value")) {
            return !OUR_VARIABLES.contains(position.last(1))
                    && !position.last(2).equals("tolerations");
        }
        boolean refersToSecrets = NAMES_A_SECRET.matcher(key).matches() || key.equals("imagePullSecrets");
        return OPAQUE.contains(key) || (SECRET_FIELD.matcher(key).find() && !refersToSecrets);
    }

    private static String freeText(String text) {
        boolean isOpaque = text.strip().contains("\n") || text.startsWith(GZIP_IN_BASE64);
        return isOpaque || ASSIGNS_A_SECRET.matcher(text).find() ? HIDDEN : withoutUriSecrets(text);
    }

    public static String withoutUriSecrets(String text) {
        int firstUri = text.indexOf("://");
        if (firstUri >= 0 && text.length() > LONGEST_WITH_URIS) {
            return text.substring(0, firstUri) + "://" + HIDDEN;
        }
        return QUERY.matcher(USER_INFO.matcher(text).replaceAll("://" + HIDDEN + "@"))
                .replaceAll("$1" + HIDDEN);
    }

    private static JsonNode text(String text) {
        return JsonNodeFactory.instance.stringNode(text);
    }
}
