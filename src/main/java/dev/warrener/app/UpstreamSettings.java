package dev.warrener.app;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The upstream operators' settings that have no counterpart here. A Deployment that still has them must start. */
final class UpstreamSettings {
    static final List<String> WITHOUT_EFFECT = List.of(
            "--enable-debug-pprof",
            "--enable-http2",
            "--enable-webhooks",
            "--max-concurrent-reconciles",
            "--metrics-cert-key",
            "--metrics-cert-name",
            "--metrics-cert-path",
            "--webhook-cert-key",
            "--webhook-cert-name",
            "--webhook-cert-path",
            "--zap-devel",
            "--zap-encoder",
            "--zap-log-level",
            "--zap-stacktrace-level",
            "--zap-time-encoding");
    private static final String METRICS_SECURE = "--metrics-secure";

    private UpstreamSettings() {}

    static void addTo(CommandSpec command) {
        WITHOUT_EFFECT.forEach(name -> command.addOption(hidden(name, String.class)));
        command.addOption(hidden(METRICS_SECURE, Boolean.class));
    }

    /** Ignoring this one would serve in the open what was meant to be protected. */
    static void check(CommandSpec command) {
        if (Boolean.TRUE.equals(command.findOption(METRICS_SECURE).getValue())) {
            throw new ParameterException(
                    command.commandLine(),
                    METRICS_SECURE + " is not supported: metrics are plain HTTP. Set it to false,"
                            + " and limit who reaches them with --metrics-bind-address or a NetworkPolicy");
        }
    }

    static List<String> ignoredIn(CommandSpec command) {
        return WITHOUT_EFFECT.stream()
                .filter(name -> command.findOption(name).getValue() != null)
                .toList();
    }

    private static OptionSpec hidden(String name, Class<?> type) {
        OptionSpec.Builder option = OptionSpec.builder(name).type(type).hidden(true);
        return option.arity("0..1").fallbackValue("true").build();
    }
}
