package dev.warrener.cli;

import dev.warrener.cli.forecast.Redaction;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.client.ApiException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Chooses a command, runs it, and turns whatever stops it into one line and an exit code. */
@Command(name = "warrener")
public final class Cli {
    private static final Set<String> COMMANDS = Set.of("plan", "why", "takeover");
    private static final Pattern COMMON_FLAG = Pattern.compile("(-n|-o|--namespace|--output|--context|--kubeconfig)");

    /**
     * What the commands need of the process.
     *
     * @param settingsOf the operator's settings, given its flags
     */
    public record Context(
            String version,
            Function<List<String>, ClusterSettings> settingsOf,
            InputStream in,
            PrintWriter out,
            PrintWriter err) {}

    private Cli() {}

    /** The arguments with the command first, as kubectl's flags may stand before it; empty if they name none. */
    public static Optional<List<String>> commandIn(List<String> arguments) {
        int at = 0;
        while (at < arguments.size() && COMMON_FLAG.matcher(arguments.get(at)).lookingAt()) {
            at += COMMON_FLAG.matcher(arguments.get(at)).matches() ? 2 : 1;
        }
        if (at >= arguments.size() || !COMMANDS.contains(arguments.get(at))) {
            return Optional.empty();
        }
        List<String> ordered = new ArrayList<>(arguments);
        ordered.add(0, ordered.remove(at));
        return Optional.of(ordered);
    }

    /** Returns the exit code. */
    public static int run(List<String> arguments, Context context) {
        // A call that has timed out may still fail later, when nobody is listening any more.
        RxJavaPlugins.setErrorHandler(error -> {});
        CommandLine commandLine = new CommandLine(new Cli())
                .addSubcommand(new PlanCommand(context))
                .addSubcommand(new WhyCommand(context))
                .addSubcommand(new TakeoverCommand(context));
        commandLine
                .getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec()
                        .mixinStandardHelpOptions(true)
                        .version("warrener " + context.version())
                        .usageMessage()
                        .sortOptions(false)
                        .abbreviateSynopsis(true)
                        .width(110)
                        .exitCodeListHeading("%nExit codes:%n"));
        int code = commandLine
                .setOut(context.out())
                .setErr(context.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(
                        (error, args) -> report(CommandException.usage(String.valueOf(error.getMessage())), context))
                .setExecutionExceptionHandler((error, command, parsed) -> report(explain(error), context))
                .execute(arguments.toArray(String[]::new));
        context.out().flush();
        context.err().flush();
        return code;
    }

    private static CommandException explain(Exception error) {
        if (error instanceof CommandException stop) {
            return stop;
        }
        if (error instanceof ApiException failure && failure.getMessage().contains("\"system:anonymous\"")) {
            return CommandException.failed(
                    "the kubeconfig gave no credentials. Its plugin may have failed or printed a warning,"
                            + " and a tokenFile is not read");
        }
        if (error instanceof ApiException failure) {
            return CommandException.failed(
                    switch (failure.code()) {
                        case 401 -> "the API server does not accept the kubeconfig's credentials. Log in again";
                        case 403 -> "a right is missing: " + Redaction.message(failure.getMessage());
                        case 409 -> "something changed while it was being read. Try again";
                        default -> Redaction.message(failure.getMessage());
                    });
        }
        if (error instanceof KubernetesClientException) {
            return CommandException.failed("the kubeconfig's keys or certificates are not usable");
        }
        // The message of an unforeseen error may quote a secret.
        String place = Stream.of(error.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.warrener"))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        return CommandException.failed("internal error: " + error.getClass().getName() + place);
    }

    private static int report(CommandException stop, Context context) {
        context.err()
                .println("warrener: "
                        + Printer.printable(String.valueOf(stop.getMessage()).replaceAll("\\s+", " ")));
        return stop.exitCode;
    }
}
