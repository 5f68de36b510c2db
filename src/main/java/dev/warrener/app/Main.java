package dev.warrener.app;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command line. */
@Command(
        name = "warrener",
        description = "Runs the RabbitMQ operator, in a pod or against the cluster in KUBECONFIG.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Release.class,
        sortOptions = false,
        usageHelpAutoWidth = true,
        showDefaultValues = true,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Asked to stop", "1:Could not start, or lost the Lease", "2:A bad flag or setting"})
public final class Main implements Callable<Integer> {
    @Mixin
    private final Settings settings = new Settings();

    public static void main(String[] args) {
        System.exit(commandLine(new Main(), System.getenv()).execute(args));
    }

    static CommandLine commandLine(Object command, Map<String, String> environment) {
        Environment variables = new Environment(environment);
        return new CommandLine(command)
                .setDefaultValueProvider(variables)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((error, args) -> {
                    error.getCommandLine().getErr().println("warrener: " + variables.explain(error));
                    return CommandLine.ExitCode.USAGE;
                });
    }

    @Override
    public Integer call() {
        settings.check();
        Logging.configure(settings.logFormat, settings.logLevel);
        return Operator.run(settings);
    }

    static final class Release implements CommandLine.IVersionProvider {
        static String version() {
            return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
        }

        @Override
        public String[] getVersion() {
            return new String[] {"warrener " + version()};
        }
    }
}
