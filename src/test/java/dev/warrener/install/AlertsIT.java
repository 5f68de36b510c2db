package dev.warrener.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OnApiServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The rules on made-up series, with promtool. {@link DashboardIT} has them on an operator's. */
@OnApiServer
class AlertsIT {
    private static final Path CASES = Path.of("src/test/resources/dev/warrener/install/alert-cases.yaml");

    @Test
    void theRulesAreValid() {
        Commands.succeed("promtool", "check", "rules", "--lint=all", "--lint-fatal", AlertRule.FILE.toString());
    }

    @Test
    void eachAlertFiresWhenItShouldAndOnlyThen() {
        Commands.succeed("promtool", "test", "rules", CASES.toString());

        List<JsonNode> checks = Manifests.parseOne(Manifests.read(CASES)).findParents("alertname");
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
