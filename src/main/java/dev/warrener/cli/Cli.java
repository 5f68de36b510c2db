package dev.warrener.cli;

import dev.warrener.broker.BrokerException;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.kube.Failures;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.BackgroundErrors;
import dev.warrener.topology.model.Problem;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** Chooses a command, runs it, and turns whatever stops it into one line and an exit code. */
@Command(name = "warrener")
public final class Cli {
    private record Subcommand(String name, String summary, Function<Context, Callable<Integer>> create) {}

    private static final List<Subcommand> COMMANDS = List.of(
            new Subcommand("plan", "What applying manifests would change, refuse and restart", PlanCommand::new),
            new Subcommand("status", "A cluster's nodes, and what is under way", StatusCommand::new),
            new Subcommand("why", "What a resource is waiting for, and what has happened to it", WhyCommand::new),
            new Subcommand("report", "A support bundle with no secret in it", ReportCommand::new),
            new Subcommand("credentials", "The default user's name and password", CredentialsCommand::new),
            new Subcommand("manage", "The management UI, on a local port", ManageCommand::new),
            new Subcommand("takeover", "What adopting the existing clusters would do", TakeoverCommand::new),
            new Subcommand("export", "A broker's topology as manifests", ExportCommand::new),
            new Subcommand("restart", "Writes: asks for a rolling restart", RestartCommand::new),
            new Subcommand("pause", "Writes: has the operator leave a cluster as it is", PauseCommand::new),
            new Subcommand("resume", "Writes: undoes pause", ResumeCommand::new),
            new Subcommand("backup", "Writes: takes a backup now", BackupCommand::new));
    private static final Pattern COMMON_FLAG = Pattern.compile("(-n|-o|--namespace|--output|--context|--kubeconfig)");

    /**
     * What the commands need of the process.
     *
     * @param settingsOf the operator's settings, given its flags
     */
    public record Context(
            String version,
            Function<List<String>, ClusterSettings> settingsOf,
            Map<String, String> environment,
            InputStream in,
            PrintWriter out,
            PrintWriter err) {}

    private Cli() {}

    /** One line for each command, for the operator's help. */
    public static String[] summaries() {
        return COMMANDS.stream()
                .map(command -> "  %-12s %s".formatted(command.name(), command.summary()))
                .toArray(String[]::new);
    }

    /** The arguments with the command first, as kubectl's flags may stand before it; empty if they name none. */
    public static Optional<List<String>> commandIn(List<String> arguments) {
        int at = 0;
        while (at < arguments.size() && COMMON_FLAG.matcher(arguments.get(at)).lookingAt()) {
            at += COMMON_FLAG.matcher(arguments.get(at)).matches() ? 2 : 1;
        }
        if (at >= arguments.size() || COMMANDS.stream().map(Subcommand::name).noneMatch(arguments.get(at)::equals)) {
            return Optional.empty();
        }
        List<String> ordered = new ArrayList<>(arguments);
        ordered.add(0, ordered.remove(at));
        return Optional.of(ordered);
    }

    /** Returns the exit code. */
    public static int run(List<String> arguments, Context context) {
        RxJavaPlugins.setErrorHandler(error -> BackgroundErrors.faultIn(error)
                .ifPresent(fault -> context.err().println("warrener: internal error: " + fault)));
        CommandLine commandLine = new CommandLine(new Cli());
        for (Subcommand command : COMMANDS) {
            CommandSpec spec = CommandSpec.forAnnotatedObject(command.create().apply(context));
            spec.mixinStandardHelpOptions(true).version("warrener " + context.version());
            spec.usageMessage().sortOptions(false).abbreviateSynopsis(true).width(110);
            spec.usageMessage().exitCodeListHeading("%nExit codes:%n");
            commandLine.addSubcommand(command.name(), spec);
        }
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

    static CommandException explain(Exception error) {
        if (error instanceof KubernetesClientException failure && failure.getStatus() != null) {
            String said = Redaction.message(String.valueOf(failure.getStatus().getMessage()));
            return CommandException.failed(failure.getCode() == 403 ? "a right is missing: " + said : said);
        }
        if (error instanceof KubernetesClientException && error.getCause() instanceof IOException cause) {
            return CommandException.failed("the API server has not answered: " + Failures.cause(cause));
        }
        if (error instanceof CommandException failure) {
            return failure;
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
        if (error instanceof Problem || error instanceof BrokerException) {
            return CommandException.failed(
                    Redaction.message(Problem.stateOf(error).message()));
        }
        if (error instanceof KubernetesClientException) {
            return CommandException.failed("the kubeconfig's keys or certificates are not usable");
        }
        return CommandException.failed("internal error: " + Failures.origin(error));
    }

    private static int report(CommandException failure, Context context) {
        String line = String.valueOf(failure.getMessage()).replaceAll("\\s+", " ");
        context.err().println("warrener: " + Printer.printable(line));
        return failure.exitCode;
    }
}
