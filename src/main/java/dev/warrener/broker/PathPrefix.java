package dev.warrener.broker;

import dev.warrener.kube.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the path prefix of the management API, wherever a cluster's spec sets it. */
public final class PathPrefix {
    private static final String PATH = "([\\w./~-]{0,200}+)";
    private static final Pattern AS_TERM = Pattern.compile("\\{\\s*+path_prefix\\s*+,\\s*+(?:<<)?\"" + PATH + "\"");
    private static final Pattern AS_ARGUMENT = Pattern.compile("(?<!\\w)path_prefix\\h++['\\\\]{0,4}+\"" + PATH);
    private static final Pattern ERLANG_COMMENT = Pattern.compile("%[^\\n]*+");
    private static final Pattern SHELL_COMMENT = Pattern.compile("(?<!\\S)#[^\\n]*+");
    private static final Pattern OUTER_SLASHES = Pattern.compile("^/++|(?<!/)/++\\z");
    private static final String CONTAINERS = "/override/statefulSet/spec/template/spec/containers";

    private PathPrefix() {}

    /** As {@code /prefix}, or "". The settings are those of the spec's {@code additionalConfig}. */
    public static String of(ConfFile settings, JsonNode spec) {
        String advanced = ERLANG_COMMENT
                .matcher(Json.text(spec, "/rabbitmq/advancedConfig"))
                .replaceAll("");
        String prefix = firstIn(advanced, AS_TERM)
                .or(() -> settings.value("management.path_prefix"))
                .or(() -> inArguments(spec))
                .orElse("");
        String bare = OUTER_SLASHES.matcher(prefix).replaceAll("");
        return bare.isEmpty() ? "" : "/" + bare;
    }

    private static Optional<String> inArguments(JsonNode spec) {
        Stream<String> variables = Json.named(spec.at(CONTAINERS), NodeShell.CONTAINER).stream()
                .flatMap(broker -> broker.path("env").valueStream())
                .map(variable -> Json.text(variable, "/value"));
        String file =
                SHELL_COMMENT.matcher(Json.text(spec, "/rabbitmq/envConfig")).replaceAll("");
        return Stream.concat(variables, Stream.of(file))
                .filter(text -> text.contains("-rabbitmq_management"))
                .flatMap(text -> firstIn(text, AS_ARGUMENT).stream())
                .findFirst();
    }

    private static Optional<String> firstIn(String text, Pattern pattern) {
        return pattern.matcher(text).results().map(found -> found.group(1)).findFirst();
    }
}
