package dev.warrener.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The scripts against a stand-in for Docker, as on a Mac with none of our tools, from a path with spaces behind a symbolic
 * link. It shows what they ask of Docker, and nothing about k3s. {@code TEST_BASH} names another bash to run them with.
 */
class DockerBackEndTest {

    private static final Path STAND_IN =
            Path.of("src/test/resources/dev/warrener/scripts/stand-in").toAbsolutePath();

    private Path record;
    private Path checkout;
    private Path link;

    @BeforeEach
    void copyTheScripts(@TempDir Path folder) throws IOException {
        record = folder.toRealPath();
        checkout = Files.createDirectories(record.resolve("my projects/warrener"));
        link = Files.createSymbolicLink(record.resolve("link"), checkout);
        Commands.succeed("cp", "-R", "scripts", checkout.toString());
        Path bin = Files.createDirectory(record.resolve("bin"));
        for (String program : List.of("docker", "mvn", "java", "uname")) {
            Files.copy(STAND_IN, bin.resolve(program), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.createSymbolicLink(bin.resolve("bash"), Path.of(System.getenv().getOrDefault("TEST_BASH", "/bin/bash")));
    }

    @Test
    void everyTierRunsOnK3sAndNamesWhatItLeavesOut() throws IOException {
        String output = run("scripts/test");

        assertThat(output).contains("All passed", "api left out what needs the lab: SomeIT");
        assertThat(calls("docker\trun\t--detach"))
                .hasSize(3)
                .allMatch(call -> call.contains("\t--cgroupns\tprivate\t") && !call.contains("/sys/fs/cgroup"))
                .filteredOn(call -> !call.endsWith("\tnodes"))
                .hasSize(2)
                .allMatch(call -> call.contains("\t--network\tnone\t"));
        String user = Commands.succeed("sh", "-c", "echo $(id -u):$(id -g)").strip();
        assertThat(calls("docker\trun\t--rm"))
                .hasSize(3)
                .allSatisfy(call -> assertThat(call)
                        .contains(
                                "\t--user\t" + user + "\t",
                                "\t--workdir\t" + checkout + "\t",
                                "resolv.conf:/etc/resolv.conf:ro\t")
                        .contains("\t--env\tWAIT_SECONDS\t", "\t--env\tWARRENER_HELM\t", "\t--exclude-tag\tlab")
                        .contains("\t%1$s/maven repo:%1$s/maven repo:ro\t".formatted(record)));
        assertThat(calls("micromamba"))
                .anyMatch(call -> call.contains("\t--platform\tlinux-aarch64\t") && call.contains("kubernetes-helm"))
                .anyMatch(call -> !call.contains("--platform") && call.contains("shellcheck"))
                .anyMatch(call -> call.contains("openjdk=17"));
        assertThat(calls("mvn")).anyMatch(call -> call.contains("/micromamba-osx-arm64\t"));
        assertThat(record).isDirectoryNotContaining("glob:**/warrener-*");
    }

    @Test
    void theDevLoopPublishesOnLoopbackAndBuildsForDockersArchitecture() throws IOException {
        assertThat(run("scripts/dev", "up", "--monitoring"))
                .contains("http://127.0.0.1:9090/", "http://127.0.0.1:3000/");

        assertThat(calls("docker\trun"))
                .singleElement()
                .asString()
                .contains("\t127.0.0.1:5672:30672\t", "\t127.0.0.1:3000:30300\t");
        assertThat(calls("mvn")).anyMatch(call -> call.endsWith("-Djib.from.platforms=linux/arm64"));
        assertThat(calls("docker\texec"))
                .filteredOn(call -> call.contains("\tkubectl\t"))
                .isNotEmpty()
                .allMatch(call -> call.contains("\t--workdir\t" + checkout + "\t"));

        run("scripts/dev", "down");
        assertThat(record).isDirectoryNotContaining("glob:**/warrener-*");
    }

    private String run(String script, String... arguments) {
        Stream<String> command = Stream.of(
                "env",
                "-i",
                "PATH=" + record.resolve("bin") + ":/usr/bin:/bin",
                "HOME=" + record.resolve("my home"),
                "RECORD=" + record,
                "SYSTEM=Darwin",
                "WAIT_SECONDS=5",
                link.resolve(script).toString());
        return Commands.succeed(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new));
    }

    /** Each with tabs between its arguments. */
    private List<String> calls(String start) throws IOException {
        return Files.readAllLines(record.resolve("calls")).stream()
                .filter(call -> call.startsWith(start + "\t"))
                .toList();
    }
}
