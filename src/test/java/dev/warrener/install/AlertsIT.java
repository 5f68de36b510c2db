package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The rules on made-up series, with promtool. {@link DashboardIT} has them on an operator's. */
@OnApiServer
class AlertsIT {
    private static final List<Path> CASES = Stream.of("alert-cases.yaml", "broker-alert-cases.yaml")
            .map(Path.of("src/test/resources/dev/warrener/install")::resolve)
            .toList();

    @Test
    void theRulesAreValid() {
        AlertRule.FILES.forEach(
                file -> Commands.succeed("promtool", "check", "rules", "--lint=all", "--lint-fatal", file.toString()));
    }

    @Test
    void eachAlertFiresWhenItShouldAndOnlyThen() {
        CASES.forEach(file -> Commands.succeed("promtool", "test", "rules", file.toString()));

        List<JsonNode> checks = CASES.stream()
                .flatMap(file -> Manifests.parseOne(Manifests.read(file)).findParents("alertname").stream())
                .toList();
        for (AlertRule rule : AlertRule.all()) {
            assertThat(checks)
                    .as("%s is shown both firing and silent", rule.name())
                    .filteredOn(check -> check.get("alertname").asString().equals(rule.name()))
                    .extracting(check -> check.path("exp_alerts").isEmpty())
                    .contains(true, false);
        }
    }

    @Test
    void eachAlertLinksToItsRunbook() {
        String runbooks = Manifests.read(Path.of("docs/alerts.md"));

        assertThat(AlertRule.all()).isNotEmpty().allSatisfy(rule -> {
            assertThat(rule.runbook()).isEqualTo("docs/alerts.md#" + rule.name().toLowerCase(Locale.ROOT));
            assertThat(runbooks).contains("\n## " + rule.name() + "\n");
        });
    }
}
