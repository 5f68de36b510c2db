package dev.warrener.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.cli.Cli;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.topology.access.VaultPaths;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The command line: the operator, unless it names one of the commands of {@link Cli}. */
@Command(
        name = "warrener",
        description = "Runs the RabbitMQ operator, in a pod or against the cluster in KUBECONFIG.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        usageHelpAutoWidth = true,
        showDefaultValues = true,
        footerHeading = "%nCommands, each with its own help:%n",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Asked to stop", "1:Could not start, or lost the Lease", "2:A bad flag or setting"})
public final class Main implements Callable<Integer> {
    @Mixin
    final Settings settings = new Settings();

    public static void main(String[] args) {
        System.exit(Cli.commandIn(List.of(args))
                .map(Main::runCommand)
                .orElseGet(() -> commandLine(new Main(), System.getenv()).execute(tidied(args))));
    }

    static int runCommand(List<String> arguments) {
        Logging.silence();
        PrintWriter out = new PrintWriter(System.out, false, UTF_8);
        PrintWriter err = new PrintWriter(System.err, false, UTF_8);
        return Cli.run(arguments, new Cli.Context(version(), Main::settingsOf, System.getenv(), System.in, out, err));
    }

    /** The cluster settings of an operator that has these flags and no variables. */
    static ClusterSettings settingsOf(List<String> flags) {
        Main operator = new Main();
        commandLine(operator, Map.of()).parseArgs(tidied(flags.toArray(String[]::new)));
        operator.settings.check();
        return operator.settings.clusterSettings();
    }

    /** Templating tools leave line ends on values, and flags with no value where none is set. */
    static String[] tidied(String... args) {
        return Stream.of(args)
                .map(argument -> argument.strip().replaceFirst("^(--[\\w-]+=)\\s+", "$1"))
                .filter(argument -> !argument.matches("(--[\\w-]+=)?"))
                .toArray(String[]::new);
    }

    static CommandLine commandLine(Object command, Map<String, String> environment) {
        Environment variables = new Environment(environment);
        CommandLine commandLine = new CommandLine(command);
        CommandSpec spec = commandLine.getCommandSpec().version("warrener " + version());
        spec.usageMessage().footer(Cli.summaries());
        for (OptionSpec option : List.copyOf(spec.options())) {
            spec.remove(option).addOption(withConventions(option));
        }
        UpstreamSettings.addTo(spec);
        return commandLine
                .registerConverter(boolean.class, Main::parseBoolean)
                .registerConverter(Boolean.class, Main::parseBoolean)
                .registerConverter(BindAddress.class, BindAddress::parse)
                .registerConverter(Duration.class, TopologyOptions::parsePeriod)
                .registerConverter(VaultPaths.class, TopologyOptions::parseVaultPaths)
                .setOverwrittenOptionsAllowed(true)
                .setDefaultValueProvider(variables)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((error, args) -> {
                    error.getCommandLine().getErr().println("warrener: " + variables.explain(error));
                    return CommandLine.ExitCode.USAGE;
                });
    }

    /** A switch may be given a value, and a list holds names that commas or white space part. */
    private static OptionSpec withConventions(OptionSpec option) {
        OptionSpec.Builder builder = option.toBuilder();
        if (option.type() == boolean.class && !option.usageHelp() && !option.versionHelp()) {
            builder.arity("0..1").fallbackValue("true").paramLabel("BOOL");
        } else if (option.type() == List.class) {
            builder.splitRegex("[\\s,]+").splitRegexSynopsisLabel(",").paramLabel("NAME");
        }
        return builder.build();
    }

    /** The spellings that the upstream operators take. */
    private static boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new CommandLine.TypeConversionException("'" + text + "' is not true or false");
        };
    }

    @Override
    public Integer call() {
        settings.check();
        Logging.configure(settings.logFormat, settings.logLevel);
        List<String> ignored = settings.ignored();
        if (!ignored.isEmpty()) {
            LoggerFactory.getLogger(Main.class).warn("These settings have no effect: {}", String.join(", ", ignored));
        }
        return Operator.run(settings);
    }

    static String version() {
        return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
    }
}
