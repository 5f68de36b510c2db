package dev.warrener.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The jar's commands, run with the administrator's kubeconfig. */
public final class Warrener {
    /** What a command has printed on each of its outputs. */
    public record Result(int status, String out, String errors) {}

    private Warrener() {}

    /** For a command that runs until it is ended. */
    public static Process start(String... arguments) throws IOException {
        return processOf(arguments).redirectErrorStream(true).start();
    }

    private static ProcessBuilder processOf(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                OperatorProcess.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", OperatorProcess.JAR));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    public static Result run(String... arguments) throws IOException, InterruptedException {
        Path errors = Files.createTempFile("warrener", ".errors");
        try {
            Process process =
                    processOf(arguments).redirectError(errors.toFile()).start();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), out, Files.readString(errors));
        } finally {
            Files.delete(errors);
        }
    }

    public static Result succeed(String... arguments) throws IOException, InterruptedException {
        Result result = run(arguments);
        assertThat(result.status()).as("%s", result).isZero();
        return result;
    }
}
