package dev.warrener.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The shipped dashboard on a Prometheus, with its variables filled in as Grafana documents it. */
record Dashboard(Prometheus prometheus, Map<String, String> chosen) {
    record Query(String panel, String expression, String legend) {
        List<String> labelsInLegend() {
            return LABEL.matcher(legend).results().map(label -> label.group(1)).toList();
        }
    }

    private static final Pattern LABEL = Pattern.compile("\\{\\{(\\w+)}}");
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    private static final Map<String, String> BUILT_IN = Map.of("__rate_interval", "10s", "__range", "1h");
    private static final JsonNode MODEL =
            Json.parse(Manifests.read(Path.of("dashboards/warrener.json")).getBytes(UTF_8));

    /** With every variable at All. */
    static Dashboard on(Prometheus prometheus) {
        return new Dashboard(prometheus, BUILT_IN);
    }

    static List<Query> queries() {
        return MODEL.get("panels")
                .valueStream()
                .flatMap(panel -> panel.path("targets")
                        .valueStream()
                        .map(target -> new Query(
                                panel.get("title").asString(),
                                target.get("expr").asString(),
                                target.path("legendFormat").asString(""))))
                .toList();
    }

    Dashboard choose(String variable, String value) {
        Map<String, String> choices = new HashMap<>(chosen);
        choices.put(variable, value);
        return new Dashboard(prometheus, choices);
    }

    List<String> options(String variable) {
        Matcher query =
                LABEL_VALUES.matcher(fill(definition(variable).get("query").asString()));
        assertThat(query.matches()).isTrue();
        return prometheus.labelValues(query.group(1), query.group(2));
    }

    List<Prometheus.Series> history(Query query) {
        return prometheus.history(fill(query.expression()));
    }

    /** What a panel with one query shows now: for each series, the given labels and its value. */
    List<String> shows(String panel, String... labels) {
        List<Query> queries =
                queries().stream().filter(query -> query.panel().equals(panel)).toList();
        assertThat(queries).as(panel).hasSize(1);
        return prometheus.now(fill(queries.get(0).expression())).stream()
                .map(series -> {
                    StringBuilder row = new StringBuilder();
                    List.of(labels).forEach(label -> row.append(series.label(label) + " "));
                    return row.append(Math.round(series.last())).toString();
                })
                .toList();
    }

    private String fill(String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> Matcher.quoteReplacement(valueOf(variable.group(1))));
    }

    private String valueOf(String variable) {
        if (chosen.containsKey(variable)) {
            return chosen.get(variable);
        }
        return definition(variable)
                .path("allValue")
                .stringValueOpt()
                .orElseGet(() -> "(" + String.join("|", options(variable)) + ")");
    }

    private static JsonNode definition(String variable) {
        return MODEL.at("/templating/list")
                .valueStream()
                .filter(defined -> defined.get("name").asString().equals(variable))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The dashboard has no variable " + variable));
    }
}
