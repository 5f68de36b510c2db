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
     * @param policyOf the operator's settings, given its flags
     */
    public record Surroundings(
            String version,
            Function<List<String>, ClusterSettings> policyOf,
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
    public static int run(List<String> arguments, Surroundings surroundings) {
        // A call that has timed out may still fail later, when nobody is listening any more.
        RxJavaPlugins.setErrorHandler(error -> {});
        CommandLine commandLine = new CommandLine(new Cli())
                .addSubcommand(new PlanCommand(surroundings))
                .addSubcommand(new WhyCommand(surroundings))
                .addSubcommand(new TakeoverCommand(surroundings));
        commandLine
                .getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec()
                        .mixinStandardHelpOptions(true)
                        .version("warrener " + surroundings.version())
                        .usageMessage()
                        .sortOptions(false)
                        .abbreviateSynopsis(true)
                        .width(110)
                        .exitCodeListHeading("%nExit codes:%n"));
        int code = commandLine
                .setOut(surroundings.out())
                .setErr(surroundings.err())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(
                        (error, args) -> report(Stop.usage(String.valueOf(error.getMessage())), surroundings))
                .setExecutionExceptionHandler((error, command, parsed) -> report(explain(error), surroundings))
                .execute(arguments.toArray(String[]::new));
        surroundings.out().flush();
        surroundings.err().flush();
        return code;
    }

    private static Stop explain(Exception error) {
        if (error instanceof Stop stop) {
            return stop;
        }
        if (error instanceof ApiException failure && failure.getMessage().contains("\"system:anonymous\"")) {
            return Stop.unanswered(
                    "the kubeconfig gave no credentials. Its plugin may have failed or printed a warning,"
                            + " and a tokenFile is not read");
        }
        if (error instanceof ApiException failure) {
            return Stop.unanswered(
                    switch (failure.code()) {
                        case 401 -> "the API server does not accept the kubeconfig's credentials. Log in again";
                        case 403 -> "a right is missing: " + Redaction.message(failure.getMessage());
                        case 409 -> "something changed while it was being read. Try again";
                        default -> Redaction.message(failure.getMessage());
                    });
        }
        if (error instanceof KubernetesClientException) {
            return Stop.unanswered("the kubeconfig's keys or certificates are not usable");
        }
        // The message of an unforeseen error may quote a secret.
        String place = Stream.of(error.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.warrener"))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        return Stop.unanswered("internal error: " + error.getClass().getName() + place);
    }

    private static int report(Stop stop, Surroundings surroundings) {
        surroundings
                .err()
                .println("warrener: "
                        + Page.printable(String.valueOf(stop.getMessage()).replaceAll("\\s+", " ")));
        return stop.exitCode;
    }
}
