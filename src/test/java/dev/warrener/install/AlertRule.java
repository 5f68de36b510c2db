package dev.warrener.install;

import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.List;

/** One of the rules that are shipped. */
record AlertRule(String name, String expression, String runbook) {
    static final Path FILE = Path.of("dashboards/alerts.yaml");

    static List<AlertRule> all() {
        return Manifests.parseOne(Manifests.read(FILE))
                .get("groups")
                .valueStream()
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
