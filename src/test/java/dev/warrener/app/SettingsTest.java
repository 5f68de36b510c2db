package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.testing.Manifests;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SettingsTest {
    private final Main main = new Main();
    private final StringWriter printed = new StringWriter();

    @ParameterizedTest
    @ValueSource(strings = {"a,b", " a , b ", "a,b,", ",a,,b", "a,b\n", "a\r\nb\r\n", "a b", "a,b,a"})
    void listsAreTakenAsPeopleTypeThem(String list) {
        String privileges = list.replace("a", "hostPID").replace("b", "hostpath");
        Settings settings = accept(
                Map.of("OPERATOR_SCOPE_NAMESPACE", list, "ALLOWED_PRIVILEGED_OVERRIDES", privileges),
                "--default-image-pull-secrets=" + list);

        assertThat(settings.namespaces()).containsExactly("a", "b");
        assertThat(settings.clusterSettings().defaults().imagePullSecrets()).containsExactly("a", "b");
        assertThat(settings.clusterSettings().allowedPrivileges())
                .containsExactlyInAnyOrder(Privilege.HOST_PID, Privilege.HOST_PATH);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "\n"})
    void anEmptyValueIsNoValue(String blank) {
        Settings settings = accept(
                Map.of("OPERATOR_SCOPE_NAMESPACE", blank, "LEASE_DURATION", blank, "CONTROL_RABBITMQ_IMAGE", blank),
                "--default-rabbitmq-image=" + blank,
                "--retry-period=" + blank);

        assertThat(settings.namespaces()).isEmpty();
        assertThat(settings.leaseTiming()).isEqualTo(new Settings().leaseTiming());
        assertThat(settings.clusterSettings()).isEqualTo(new Settings().clusterSettings());
    }

    @ParameterizedTest
    @CsvSource({"true, true", "' True ', true", "1, true", "t, true", "FALSE, false", "0, false"})
    void switchesAreSpeltAsUpstream(String text, boolean value) {
        Settings settings = accept(Map.of("CONTROL_RABBITMQ_IMAGE", text, "LEADER_ELECT", text));

        assertThat(settings.clusterSettings().controlImages()).isEqualTo(value);
        assertThat(settings.leaderElect).isEqualTo(value);
    }

    @Test
    void aFlagBeatsItsVariableAndTheLastFlagCounts() {
        Settings settings = accept(
                Map.of("DEFAULT_RABBITMQ_IMAGE", "a", "LEASE_DURATION", "30\n"),
                "--default-rabbitmq-image=b",
                "--default-rabbitmq-image= mirror:5000/c@sha256:0f\n",
                "--metrics-bind-address=[::1]:9",
                "--leader-elect");
        ClusterSettings policy = settings.clusterSettings();

        assertThat(policy.defaults().image()).isEqualTo("mirror:5000/c@sha256:0f");
        assertThat(settings.leaseTiming().leaseDuration()).hasSeconds(30);
        assertThat(settings.metricsAddress).isEqualTo(new BindAddress("::1", 9));
        assertThat(settings.leaderElect).isTrue();
        assertThat(settings.ignored()).isEmpty();
    }

    @Test
    void upstreamSettingsWithNoCounterpartAreNamedAndIgnored() {
        Settings settings = accept(
                Map.of("ENABLE_WEBHOOKS", "false"), "--zap-devel", "--zap-log-level", "2", "--metrics-secure=false");

        assertThat(settings.ignored()).containsExactly("--enable-webhooks", "--zap-devel", "--zap-log-level");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LEASE_DURATION                     | 15s          | 15s
            LEASE_DURATION                     | 10           | must be longer than RENEW_DEADLINE
            RETRY_PERIOD                       | 0            | at least 1
            DEPRECATED_FEATURES_CHECK_INTERVAL | -1           | at least 1
            CONTROL_RABBITMQ_IMAGE             | maybe        | not true or false
            OPERATOR_SCOPE_NAMESPACE           | a;b          | not a namespace
            OPERATOR_NAMESPACE                 | Rabbit       | not a namespace
            UPSTREAM_NAMESPACES                | a;b          | not a namespace
            DEFAULT_IMAGE_PULL_SECRETS         | [a]          | not a Secret
            DEFAULT_RABBITMQ_IMAGE             | rabbitmq: 4  | not an image
            DEFAULT_USER_UPDATER_IMAGE         | "updater"    | not an image
            ALLOWED_PRIVILEGED_OVERRIDES       | root         | one of hostPID
            METRICS_BIND_ADDRESS               | 8080         | not host:port
            HEALTH_PROBE_BIND_ADDRESS          | :99999       | not host:port
            LOG_FORMAT                         | xml          | JSON
            LOG_LEVEL                          | loud         | DEBUG
            """)
    void aBadSettingGivesOneLineThatNamesIt(String variable, String value, String cause) {
        assertThat(execute(Map.of(variable, value))).isEqualTo(2);
        assertThat(printed.toString()).hasLineCount(1).contains(variable, cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--metrics-secure", "--no-such-flag", "--lease-duration"})
    void aBadFlagGivesOneLineThatNamesIt(String flag) {
        assertThat(execute(Map.of(), flag)).isEqualTo(2);
        assertThat(printed.toString()).hasLineCount(1).contains(flag);
    }

    @Test
    void theManualHasExactlyTheFlagsOfTheHelp() {
        String manual = Manifests.read(Path.of("docs/settings.md"));
        String help = Main.commandLine(main, Map.of()).getUsageMessage(CommandLine.Help.Ansi.OFF);
        List<String> flags = firstGroups("(?m)^ {6}(?:--[\\w-]+, )?(--[\\w-]+)", help);

        assertThat(firstGroups("(?m)^\\| `(--[\\w-]+)` \\| `[A-Z_]+` \\|", manual))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(flags);
        for (String flag : flags) {
            String variable = flag.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
            assertThat(manual).contains("| `" + flag + "` | `" + variable + "` |");
        }
        assertThat(manual).contains(UpstreamSettings.WITHOUT_EFFECT);
    }

    @Test
    void theChartKnowsExactlyTheseFlags() {
        List<String> flags = Main.commandLine(main, Map.of()).getCommandSpec().options().stream()
                .filter(option -> !option.usageHelp() && !option.versionHelp())
                .flatMap(option -> Stream.of(option.names()))
                .map(name -> name.substring("--".length()))
                .toList();

        assertThat(Manifests.read(Path.of("k8s/chart/settings.txt")).lines())
                .containsExactlyInAnyOrderElementsOf(flags);
    }

    private static List<String> firstGroups(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private Settings accept(Map<String, String> variables, String... flags) {
        assertThat(execute(variables, flags)).as(printed::toString).isZero();
        return main.settings;
    }

    /** As far as the check of the settings: no operator starts. */
    private int execute(Map<String, String> variables, String... flags) {
        return Main.commandLine(main, variables)
                .setErr(new PrintWriter(printed, true))
                .setExecutionStrategy(parsed -> {
                    main.settings.check();
                    return 0;
                })
                .execute(Main.tidied(flags));
    }
}
