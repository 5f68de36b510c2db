package dev.warrener.install;

import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.List;

/** One of the rules that are shipped. */
record AlertRule(String name, String expression, String runbook) {
    static final List<Path> FILES =
            List.of(Path.of("dashboards/alerts.yaml"), Path.of("dashboards/broker-alerts.yaml"));

    static List<AlertRule> all() {
        return FILES.stream()
                .flatMap(file ->
                        Manifests.parseOne(Manifests.read(file)).get("groups").valueStream())
                .flatMap(group -> group.get("rules").valueStream())
                .map(rule -> new AlertRule(
                        rule.get("alert").asString(),
                        rule.get("expr").asString(),
                        rule.at("/annotations/runbook_url").asString("")))
                .toList();
    }

    static AlertRule named(String name) {
        return all().stream()
                .filter(rule -> rule.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Looks back over seconds where the rule takes minutes. */
    String hastened() {
        return expression.replaceAll("\\[(\\d+)m]", "[$1s]");
    }
}
