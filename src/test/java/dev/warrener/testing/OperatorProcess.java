package dev.warrener.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The operator's jar as a child process, with the rights that {@code k8s/rbac} gives, in one namespace. */
public final class OperatorProcess {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** {@code WARRENER_JAR} names another, such as that of an earlier release. */
    public static final String JAR = System.getenv().getOrDefault("WARRENER_JAR", "target/warrener.jar");

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    // Below the nodePorts and the ephemeral range. Test runs that share a kept cluster start at different ports.
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(20_000 + 100 * (int) (ProcessHandle.current().pid() % 80));

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
    }

    private final TestNamespace namespace;
    private final OperatorAccount account;
    private final Path folder;
    private final int metricsPort = freePort();
    private final int healthPort = freePort();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private final Map<String, String> flags = new LinkedHashMap<>();
    private String classArchiveFlag = "-XX:SharedArchiveFile=" + ClassArchive.FILE;
    private String jar = JAR;
    private Process process;
    private volatile boolean expectedToRun;

    OperatorProcess(TestNamespace namespace, int number) {
        this.namespace = namespace;
        account = new OperatorAccount(namespace, number);
        folder = Path.of("target/operators", namespace.name(), account.name()).toAbsolutePath();
        env("KUBECONFIG", account.writeKubeconfig(folder).toString());
        env("OPERATOR_NAMESPACE", namespace.name());
        env("OPERATOR_SCOPE_NAMESPACE", namespace.name());
        env("POD_NAME", account.name());
        env("DEFAULT_RABBITMQ_IMAGE", Brokers.IMAGE);
        flag("--leader-elect", "false");
        flag("--metrics-bind-address", "127.0.0.1:" + metricsPort);
        flag("--health-probe-bind-address", "127.0.0.1:" + healthPort);
    }

    private static int freePort() {
        while (true) {
            int port = NEXT_PORT.getAndIncrement();
            try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                // Another test run has it, so the next one is tried.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Takes effect at the next start. */
    public OperatorProcess env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Takes effect at the next start. Leader election is off unless this turns it on. */
    public OperatorProcess flag(String name, String value) {
        flags.put(name, value);
        return this;
    }

    /** Takes effect at the next start. */
    public OperatorProcess jar(String path) {
        jar = path;
        return this;
    }

    OperatorProcess listingClassesIn(String file) {
        classArchiveFlag = "-XX:DumpLoadedClassList=" + file;
        return this;
    }

    public OperatorProcess withVolumeRights() {
        account.grantVolumeRights();
        return this;
    }

    public OperatorProcess alsoWatching(TestNamespace other) {
        account.grantOperatorRights(other);
        return env("OPERATOR_SCOPE_NAMESPACE", environment.get("OPERATOR_SCOPE_NAMESPACE") + "," + other.name());
    }

    /** Reaches the API server at another URL, such as an {@link ApiProxy}'s. */
    public OperatorProcess apiServer(String url) {
        return env("KUBECONFIG", account.writeKubeconfig(folder, url).toString());
    }

    /** The user name in the audit log. Each operator of a namespace has its own. */
    public String user() {
        return account.user();
    }

    /** Starts it and waits until it is ready. */
    public OperatorProcess start() {
        launch();
        expectedToRun = true;
        Wait.patiently("the operator is ready")
                .failFast(this::checkNotCrashed)
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(() -> probe("/readyz") == HttpURLConnection.HTTP_OK);
        return this;
    }

    /** Starts it and waits for nothing, for a test of a start that should fail. */
    public OperatorProcess launch() {
        List<String> command = java();
        flags.forEach((name, value) -> command.add(name + "=" + value));

        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Runs one of the jar's commands under this account, in place of the operator. */
    public Commands.Result runCommand(String... arguments) {
        List<String> command = java();
        command.addAll(List.of("--kubeconfig", environment.get("KUBECONFIG")));
        command.addAll(List.of(arguments));
        return Commands.run(command.toArray(String[]::new));
    }

    private List<String> java() {
        List<String> command = new ArrayList<>();
        command.add(JAVA);
        command.addAll(List.of("-XX:+UseSerialGC", "-Xmx256m", "-Xss512k", "-XX:+ExitOnOutOfMemoryError"));
        // An operator of a test lives for seconds, so compiling its code would cost more than running it.
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-Inline", "-XX:CICompilerCount=1"));
        command.addAll(List.of(classArchiveFlag, "-Xlog:disable"));
        command.addAll(List.of("-Djava.io.tmpdir=" + folder, "-jar", jar));
        return command;
    }

    /** Sends SIGTERM and returns the exit status. */
    public int stop() {
        expectedToRun = false;
        process.destroy();
        return awaitExit();
    }

    public void kill() {
        expectedToRun = false;
        if (process != null) {
            process.destroyForcibly();
            awaitExit();
        }
    }

    /** Sends a signal, such as {@code STOP}. */
    public void signal(String name) {
        Commands.succeed("bash", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(process.pid()));
    }

    public OperatorProcess restart() {
        stop();
        return start();
    }

    public int awaitExit() {
        expectedToRun = false;
        Wait.until("the operator has ended", () -> !process.isAlive());
        return process.exitValue();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    void checkNotCrashed() {
        if (expectedToRun && !isAlive()) {
            throw new AssertionError("The operator ended with status " + process.exitValue());
        }
    }

    /** Everything that it printed, over all its starts. */
    public String log() {
        return Files.exists(logFile()) ? Manifests.read(logFile()) : "";
    }

    Path logFile() {
        return folder.resolve("operator.log");
    }

    /** The HTTP status of {@code /healthz} or {@code /readyz}. */
    public int probe(String path) {
        return get(healthPort, path).statusCode();
    }

    public String metricsAddress() {
        return "127.0.0.1:" + metricsPort;
    }

    public int metricsPort() {
        return metricsPort;
    }

    public Metrics metrics() {
        return new Metrics(get(metricsPort, "/metrics").body());
    }

    /** Returns once it has seen every change so far and has nothing left to do. A pending retry is something to do. */
    public void awaitQuiet() {
        new Quiescence(namespace, this).await();
    }

    private static HttpResponse<String> get(int port, String path) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Duration.ofSeconds(30))
                .build();
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
