package dev.warrener.scenario;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The files of one run, under {@code target/scenarios}. Each line is written at once, so that a run can be followed. */
final class Transcript {
    private static final Path ROOT = Path.of("target/scenarios");

    private final Instant start = Instant.now();
    private final Path folder;

    Transcript(String name) {
        folder = ROOT.resolve(name);
    }

    Path folder() {
        return folder;
    }

    Duration elapsed() {
        return Duration.between(start, Instant.now());
    }

    void note(String text) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        append(
                folder.resolve("run.log"),
                "%s %4d s  %s\n".formatted(now, elapsed().toSeconds(), text));
    }

    /** The last line of a run, which also goes to the console and to the list of all runs. */
    void conclude(String line) {
        note(line);
        append(ROOT.resolve("results.log"), line + "\n");
        System.out.println(line);
    }

    void save(String file, String content) {
        append(folder.resolve(file), content);
    }

    private static synchronized void append(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
