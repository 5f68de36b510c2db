package dev.warrener.bench;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.Metrics;
import io.vertx.core.http.HttpClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The operator that is measured: one or more processes, whose memory and CPU time are added up. */
final class Subject {
    /** In bytes: what a full collection leaves, and what the memory budget counts. */
    record Heap(double live, double charged) {}

    private static final int METRICS_PORT = 18_000;
    private static final int HEALTH_PORT = 19_000;

    /** Warrener's names and controller-runtime's. Only the controller of clusters is counted. */
    private static final String PASSES = "(warrener_reconciles_total|controller_runtime_reconcile_total)";

    private static final String BACKLOG =
            "(warrener_queue_depth|warrener_reconciles_running|workqueue_depth|controller_runtime_active_workers)";

    private final List<String> commands;
    private final URI server;
    private final Path log;
    private final Http api;
    private final Map<Integer, Http> ports = new HashMap<>();
    private final List<Process> processes = new ArrayList<>();
    private double earlierPeak;

    Subject(List<String> commands, URI server, Path log, Http api) {
        this.commands = new ArrayList<>(commands);
        this.server = server;
        this.log = log;
        this.api = api;
    }

    /** From the next start on, the one command runs once with each of these sets of variables. */
    void multiply(List<String> variables) {
        String command = commands.remove(0);
        variables.forEach(each -> commands.add("env " + each + " " + command));
    }

    /** Returns once every process says that it is ready. */
    void start() {
        for (int i = 0; i < commands.size(); i++) {
            ProcessBuilder process = new ProcessBuilder("bash", "-c", "exec " + commands.get(i));
            process.environment().remove("KUBECONFIG");
            process.environment().put("HOME", log.getParent().toString());
            process.environment().put("KUBERNETES_SERVICE_HOST", server.getHost());
            process.environment().put("KUBERNETES_SERVICE_PORT", Integer.toString(server.getPort()));
            process.environment().put("OPERATOR_NAMESPACE", Site.NAMESPACE);
            process.environment().put("METRICS_ADDRESS", "127.0.0.1:" + (METRICS_PORT + i));
            process.environment().put("HEALTH_ADDRESS", "127.0.0.1:" + (HEALTH_PORT + i));
            processes.add(Site.launch(process, log));
        }
        Load.until(
                "the operator is ready",
                Duration.ofMillis(50),
                () -> IntStream.range(0, commands.size()).allMatch(this::isReady));
    }

    /** Removes the Leases too, so that no operator's next start waits for its own to run out. */
    void stop() {
        earlierPeak = peakMegabytes();
        processes.forEach(Process::destroy);
        processes.forEach(process -> process.onExit().join());
        processes.clear();
        api.send("DELETE", Site.path("coordination.k8s.io/v1", "leases"), "").required();
    }

    double reconciles() {
        return sum(PASSES);
    }

    double backlog() {
        return sum(BACKLOG);
    }

    double megabytes() {
        return memory("VmRSS");
    }

    /** Over all of its starts. */
    double peakMegabytes() {
        return Math.max(earlierPeak, memory("VmHWM"));
    }

    /** Fails if a process has ended, as one does that loses its Lease. */
    List<Double> peakMegabytesOfEach() {
        return processes.stream().map(process -> memory(process, "VmHWM")).toList();
    }

    Heap heap() {
        // The last line of the histogram has the number of all live objects, and then their size.
        String histogram = Commands.succeed(
                        "jcmd", Long.toString(processes.get(0).pid()), "GC.class_histogram")
                .strip();
        Metrics metrics = new Metrics(
                at(METRICS_PORT).send("GET", "/metrics", "").required().body().toString());
        return new Heap(
                Double.parseDouble(histogram.substring(histogram.lastIndexOf(' '))),
                metrics.sum("warrener_memory_used_bytes"));
    }

    double cpuSeconds() {
        return processes.stream()
                .mapToDouble(process ->
                        process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0)
                .sum();
    }

    private double memory(String field) {
        return processes.stream().mapToDouble(process -> memory(process, field)).sum();
    }

    private static double memory(Process process, String field) {
        return Manifests.read(Path.of("/proc/" + process.pid(), "status"))
                .lines()
                .filter(line -> line.startsWith(field))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                .sum();
    }

    private double sum(String names) {
        Pattern series = Pattern.compile(names + "\\{.*controller=\"(rabbitmq)?cluster\".*} (\\S+)");
        return IntStream.range(0, commands.size())
                .mapToObj(i -> at(METRICS_PORT + i).send("GET", "/metrics", "").required())
                .flatMap(reply -> reply.body().toString().lines())
                .map(series::matcher)
                .filter(Matcher::matches)
                .mapToDouble(found -> Double.parseDouble(found.group(3)))
                .sum();
    }

    private boolean isReady(int number) {
        if (!processes.get(number).isAlive()) {
            throw new IllegalStateException("The operator has ended; see " + log);
        }
        try {
            return at(HEALTH_PORT + number).send("GET", "/readyz", "").status() == 200;
        } catch (CompletionException notListening) {
            return false;
        }
    }

    private Http at(int port) {
        return ports.computeIfAbsent(
                port, unused -> new Http("http://127.0.0.1:" + port, "", new HttpClientOptions().setKeepAlive(false)));
    }
}
