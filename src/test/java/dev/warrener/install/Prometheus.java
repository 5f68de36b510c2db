package dev.warrener.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A real Prometheus, which scrapes every second and evaluates the alert rules as they are shipped. */
final class Prometheus implements AutoCloseable {
    /** One series of a query's result. */
    record Series(JsonNode labels, List<Double> values) {
        String label(String name) {
            return labels.path(name).asString("");
        }

        double last() {
            return values.get(values.size() - 1);
        }
    }

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    // Below the operators' ports, in a network that the tests have to themselves.
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(19_090);

    private final String address = "127.0.0.1:" + NEXT_PORT.getAndIncrement();
    private final Instant started = Instant.now();
    private final Process process;

    Prometheus(Path folder, Map<String, List<OperatorProcess>> jobs) throws IOException {
        this(folder, scrapesOf(jobs));
    }

    /** Takes Prometheus's own {@code scrape_configs}. */
    Prometheus(Path folder, List<ObjectNode> scrapes) throws IOException {
        Path config = Files.writeString(
                folder.resolve("prometheus.yaml"), config(scrapes).toString());
        Path log = folder.resolve("prometheus.log");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Wait.patiently("Prometheus is ready")
                .failFast(() -> assertThat(process.isAlive())
                        .as(() -> Manifests.read(log))
                        .isTrue())
                .ignoreExceptionsInstanceOf(CompletionException.class)
                .until(() -> get("/-/ready").statusCode() == 200);
    }

    List<Series> now(String query) {
        return api("query?query=" + encode(query))
                .get("result")
                .valueStream()
                .map(series -> new Series(series.get("metric"), List.of(number(series.get("value")))))
                .toList();
    }

    /** The query at each second since this Prometheus started. */
    List<Series> history(String query) {
        return api("query_range?step=1&start=%s&end=%s&query=%s".formatted(started, Instant.now(), encode(query)))
                .get("result")
                .valueStream()
                .map(series -> new Series(
                        series.get("metric"),
                        series.get("values")
                                .valueStream()
                                .map(Prometheus::number)
                                .toList()))
                .toList();
    }

    List<String> labelValues(String selector, String label) {
        return api("label/" + label + "/values?" + encode("match[]") + "=" + encode(selector))
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    void await(String query) {
        Wait.until("Prometheus has " + query, () -> !now(query).isEmpty());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static ObjectNode config(List<ObjectNode> scrapes) {
        ObjectNode config = Manifests.parseOne("global: {scrape_interval: 1s, evaluation_interval: 1s}");
        AlertRule.FILES.forEach(file ->
                config.withArray("/rule_files").add(file.toAbsolutePath().toString()));
        config.putArray("scrape_configs").addAll(scrapes);
        return config;
    }

    private static List<ObjectNode> scrapesOf(Map<String, List<OperatorProcess>> jobs) {
        List<ObjectNode> scrapes = new ArrayList<>();
        jobs.forEach((job, operators) -> {
            ObjectNode scrape = Json.object().put("job_name", job);
            scrape.putArray("static_configs")
                    .addObject()
                    .set(
                            "targets",
                            Json.trees(operators.stream()
                                    .map(OperatorProcess::metricsAddress)
                                    .toList()));
            scrapes.add(scrape);
        });
        return scrapes;
    }

    private JsonNode api(String path) {
        HttpResponse<String> response = get("/api/v1/" + path);
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
        return Json.parse(response.body().getBytes(UTF_8)).get("data");
    }

    private HttpResponse<String> get(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address + path))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    private static double number(JsonNode sample) {
        return Double.parseDouble(sample.get(1).asString());
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
