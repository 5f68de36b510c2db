package dev.warrener.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A MinIO server inside the lab's network, where pods can reach it. */
public final class S3Server implements AutoCloseable {
    public static final String ACCESS_KEY = "the-access-key";
    public static final String SECRET_KEY = "the-secret-key";
    public static final String PASSWORD = "the-restic-password";

    /** The address of the lab's first node. */
    private static final String HOST = "10.200.0.10";

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Path folder;
    private final int port;
    private Process process;

    /** Skips the test outside the lab. */
    public S3Server() throws IOException {
        assumeTrue(System.getenv("WARRENER_MINIO") != null, "this test needs the lab");
        folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/s3")), "")
                .toAbsolutePath();
        try (var socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            port = socket.getLocalPort();
        }
        // A file system of its own, so that a test can fill it.
        Commands.succeed(
                "mount",
                "-t",
                "tmpfs",
                "-o",
                "size=8g",
                "tmpfs",
                Files.createDirectory(data()).toString());
        start();
    }

    public void start() throws IOException {
        var server = new ProcessBuilder(
                System.getenv("WARRENER_MINIO"),
                "server",
                "--quiet",
                "--address",
                HOST + ":" + port,
                data().toString());
        server.environment()
                .putAll(Map.of(
                        "HOME",
                        folder.toString(),
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        process = server.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        var health = HttpRequest.newBuilder(URI.create("http://%s:%d/minio/health/cluster".formatted(HOST, port)))
                .build();
        Wait.patiently("the S3 server answers")
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> HTTP.send(health, HttpResponse.BodyHandlers.discarding())
                                .statusCode()
                        == 200);
    }

    public void stop() {
        process.destroyForcibly().onExit().join();
    }

    /** While it is frozen, requests get no answer. */
    public void freeze(boolean frozen) {
        Commands.succeed("bash", "-c", "kill -s \"$0\" \"$1\"", frozen ? "STOP" : "CONT", Long.toString(process.pid()));
    }

    /** Creates the Secret {@code store}. Its values have the line breaks and marks that echo and editors add. */
    public void createSecret(RawApi namespace) {
        namespace.apply("""
                apiVersion: v1
                kind: Secret
                metadata: {name: store}
                stringData:
                  RESTIC_REPOSITORY: "\\uFEFFs3:http://%s:%d/backups\\n"
                  RESTIC_PASSWORD: "%s\\r\\n"
                  RESTIC_HOST: another-host
                  AWS_ACCESS_KEY_ID: " %s \\n"
                  AWS_SECRET_ACCESS_KEY: "%s\\n"
                """.formatted(HOST, port, PASSWORD, ACCESS_KEY, SECRET_KEY));
    }

    /** Runs the restic that {@code WARRENER_RESTIC} names on the repository. */
    public String restic(String... arguments) {
        Stream<String> command = Stream.of(
                "env",
                "RESTIC_REPOSITORY=s3:http://%s:%d/backups".formatted(HOST, port),
                "RESTIC_PASSWORD=" + PASSWORD,
                "AWS_ACCESS_KEY_ID=" + ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY=" + SECRET_KEY,
                System.getenv("WARRENER_RESTIC"));
        return Commands.succeed(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new));
    }

    /** The names of the repository's files of one sort, such as {@code snapshots}. */
    public List<String> files(String sort) throws IOException {
        try (Stream<Path> paths = Files.walk(data().resolve("backups").resolve(sort))) {
            return paths.map(path -> path.getFileName().toString())
                    .filter(name -> name.matches("\\p{XDigit}{64}"))
                    .toList();
        }
    }

    /** Takes the largest pack out of the repository. What it returns puts that back. */
    public Runnable hideLargestPack() {
        String largest = Commands.succeed(
                        "sh",
                        "-c",
                        "du -s \"$0\"/*/* | sort -n | tail -n 1 | cut -f 2",
                        data().resolve("backups/data").toString())
                .strip();
        String aside = folder.resolve("hidden-pack").toString();
        Commands.succeed("mv", largest, aside);
        return () -> Commands.succeed("mv", aside, largest);
    }

    /** Adds a snapshot's file that restic cannot read. */
    public void addDamagedSnapshot() throws IOException {
        Path snapshots = data().resolve("backups/snapshots");
        Commands.succeed(
                "cp",
                "-a",
                snapshots.resolve(files("snapshots").get(0)).toString(),
                snapshots.resolve("0".repeat(64)).toString());
    }

    public void losePack(String name) {
        Commands.succeed(
                "rm",
                "-r",
                data().resolve("backups/data")
                        .resolve(name.substring(0, 2))
                        .resolve(name)
                        .toString());
    }

    /** Leaves the store no room, or gives the room back. */
    public void fill(boolean full) throws IOException {
        FileStore store = Files.getFileStore(data());
        String size = full ? Long.toString(store.getTotalSpace() - store.getUsableSpace()) : "8g";
        Commands.succeed("mount", "-o", "remount,size=" + size, data().toString());
    }

    @Override
    public void close() {
        stop();
        Commands.succeed("umount", data().toString());
    }

    private Path data() {
        return folder.resolve("data");
    }
}
