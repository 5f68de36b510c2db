package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Json;
import dev.warrener.limit.TooLargeException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The Erlang scripts beside this class, as programs for {@code rabbitmqctl eval} that take and give JSON. */
final class Scripts {
    private static final String RESULT_MARK = "warrener:";

    private static final String SCRIPT_FRAME = """
            Args = rabbit_json:decode(base64:decode("%s")),
            Result = begin
            %s
            end,
            io:format("~n%s~s~n", [base64:encode(iolist_to_binary(rabbit_json:encode(Result)))]).
            """;

    /** The files that define functions for a script. */
    private static final Map<String, List<String>> DEFINITIONS =
            Map.of("inventory", List.of("replicas", "outside"), "contents", List.of("outside"));

    private static final Map<String, String> SOURCES = new ConcurrentHashMap<>();

    private Scripts() {}

    static String program(String script, JsonNode arguments) {
        return SCRIPT_FRAME.formatted(
                Base64.getEncoder().encodeToString(Json.bytes(arguments)), withDefinitions(script), RESULT_MARK);
    }

    /** Empty if the program did not get to its end. An answer that cannot be read whole is a {@link BrokerException}. */
    static Optional<JsonNode> result(String output) {
        return output.lines()
                .filter(line -> line.startsWith(RESULT_MARK))
                .findFirst()
                .map(line -> decode(line.substring(RESULT_MARK.length())))
                .filter(answer -> !answer.isMissingNode());
    }

    private static JsonNode decode(String encoded) {
        try {
            return Json.parseWithinLimits(Base64.getDecoder().decode(encoded));
        } catch (IllegalArgumentException | JacksonException | TooLargeException e) {
            throw new BrokerException("the broker's answer to a script is damaged, or is past the limit on its size");
        }
    }

    private static String withDefinitions(String script) {
        return Stream.concat(DEFINITIONS.getOrDefault(script, List.of()).stream(), Stream.of(script))
                .map(Scripts::source)
                .collect(joining());
    }

    private static String source(String script) {
        return SOURCES.computeIfAbsent(script, name -> {
            try (InputStream in = requireNonNull(Scripts.class.getResourceAsStream(name + ".erl"))) {
                return new String(in.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
