package dev.warrener.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.warrener.cli.forecast.ConflictCheck;
import dev.warrener.cli.forecast.Forecast;
import dev.warrener.cli.forecast.Forecaster;
import dev.warrener.cli.forecast.KubectlApply;
import dev.warrener.cli.forecast.TopologyCheck;
import dev.warrener.cli.input.Document;
import dev.warrener.cli.input.Input;
import dev.warrener.cli.input.Mistake;
import dev.warrener.cli.inspect.Inspector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Shows what applying manifests would change, refuse and restart. It writes nothing.",
        exitCodeList = {
            "0:Everything would be applied",
            "1:A mistake or a refusal; with --fail-on-restart, a restart too",
            CommandException.USAGE_HELP,
            CommandException.FAILED_HELP
        })
final class PlanCommand implements Callable<Integer> {
    record Planned(String file, int line, @JsonUnwrapped Forecast forecast) {}

    record Report(List<Planned> resources, List<Mistake> mistakes, int skipped, List<String> notes) {}

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "A file, a folder, or - for standard input. May be repeated.")
    private List<String> sources = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Read the folders in a folder too.")
    private boolean recursive;

    @Option(names = "--offline", description = "Validate and render with no cluster, as if everything were new.")
    private boolean offline;

    @Option(names = "--show-objects", description = "Print the objects that would be created.")
    private boolean showObjects;

    @Option(names = "--fail-on-restart", description = "Exit with 1 if a pod would restart.")
    private boolean failOnRestart;

    @Option(names = "--server-side", description = "Plan a server-side apply, as kubectl's flag.")
    private boolean serverSide;

    @Option(names = "--field-manager", paramLabel = "NAME", description = "As kubectl's flag.")
    private @Nullable String fieldManager;

    @Option(names = "--force-conflicts", description = "As kubectl's flag.")
    private boolean forceConflicts;

    @Mixin
    private final OperatorLookup.Options options = new OperatorLookup.Options();

    private final Cli.Context context;

    PlanCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        if (offline && failOnRestart) {
            throw CommandException.usage(
                    "--fail-on-restart needs a cluster: --offline cannot know which pods there are");
        }
        Optional<KubectlOptions.Connection> connection =
                offline ? Optional.empty() : Optional.of(options.kubectl.connect(context.version()));
        Optional<Inspector> server = connection.map(KubectlOptions.Connection::server);
        OperatorLookup operators = options.operators(server, context);
        Input input = read(connection
                .map(KubectlOptions.Connection::namespace)
                .or(options.kubectl::namespace)
                .orElse("default"));
        connection.ifPresent(to -> input.resources()
                .forEach(resource -> to.requireCrd(resource.ref().kind())));

        Forecaster forecaster = new Forecaster(server, operators::of);
        KubectlApply apply = new KubectlApply(
                serverSide,
                requireNonNullElse(fieldManager, serverSide ? "kubectl" : "kubectl-client-side-apply"),
                forceConflicts);
        ConflictCheck conflicts = new ConflictCheck(server, input);
        TopologyCheck topology = new TopologyCheck(server, Optional.of(input));
        List<Planned> planned = new ArrayList<>();
        for (Input.Resource resource : input.resources()) {
            Forecast forecast = forecaster.ofManifest(resource, input, apply);
            List<String> warnings = Stream.of(
                            resource.warnings(), conflicts.warningsAbout(resource), topology.warningsAbout(resource))
                    .flatMap(List::stream)
                    .map(Mistake::toString)
                    .toList();
            Document document = resource.document();
            planned.add(new Planned(document.file(), document.lineOf(""), forecast.withWarnings(warnings)));
        }
        List<String> notes = Stream.concat(input.warnings().stream().map(Mistake::toString), operators.notes.stream())
                .toList();
        Report report = new Report(planned, input.mistakes(), input.others(), notes);

        options.kubectl.print(context.out(), report, printer -> print(printer, report, input));
        boolean objectionable = planned.stream()
                .map(Planned::forecast)
                .anyMatch(forecast -> !forecast.refusals().isEmpty() || (failOnRestart && forecast.restartsPods()));
        return objectionable || !input.mistakes().isEmpty() ? 1 : 0;
    }

    private Input read(String namespace) {
        try {
            boolean askedFor = options.kubectl.namespace().isPresent();
            return Input.read(sources, recursive, context.in(), new Input.Namespace(namespace, askedFor));
        } catch (IOException e) {
            throw CommandException.usage(String.valueOf(e.getMessage()));
        }
    }

    private void print(Printer printer, Report report, Input input) {
        ForecastText text = new ForecastText(printer, showObjects);
        List<Forecast> forecasts =
                report.resources().stream().map(Planned::forecast).toList();
        for (int i = 0; i < forecasts.size(); i++) {
            Document document = input.resources().get(i).document();
            String heading = switch (forecasts.get(i).effect()) {
                case CREATE -> " is created";
                case NONE -> " is unchanged";
                case REJECT -> " is rejected";
                default -> " is updated";
            };
            text.print(heading, forecasts.get(i), field -> document.file() + ":" + document.lineOf(field) + ": ");
        }
        report.mistakes().forEach(mistake -> printer.line(0, mistake.toString()));
        printer.labelled(0, "Note", report.notes());
        String planned = Printer.count(forecasts.size(), "resource") + " planned, ";
        String skipped = Printer.count(report.skipped(), "object") + " of other kinds skipped: ";
        String mistakes = Printer.count(report.mistakes().size(), "mistake") + ", ";
        printer.line(0, planned + skipped + mistakes + ForecastText.tally(forecasts));
    }
}
