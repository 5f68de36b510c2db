package dev.warrener.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The shell and Erlang scripts beside this class. What users have written reaches them only as variables. */
final class JobScripts {
    /** A shell that is a container's first process passes no signal on, and restic needs one to remove its lock. */
    private static final String FRAME = """
            trap 'trap "" TERM; kill 0; sleep 2; exit 143' TERM
            (
            %s
            ) &
            wait $!
            """;

    private static final Map<String, String> SOURCES = new ConcurrentHashMap<>();

    private JobScripts() {}

    /** The named shell scripts, one after another. */
    static String shell(List<String> names) {
        Stream<String> all = Stream.concat(Stream.of("common"), names.stream());
        return FRAME.formatted(all.map(name -> source(name + ".sh")).collect(joining()));
    }

    /** A program for {@code rabbitmqctl eval}. */
    static String erlang(String name) {
        return source("definitions.erl") + source(name + ".erl");
    }

    private static String source(String file) {
        return SOURCES.computeIfAbsent(file, name -> {
            try (InputStream in = requireNonNull(JobScripts.class.getResourceAsStream(name))) {
                return new String(in.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
