package dev.warrener.cli;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Says what a resource is waiting for, what is held, and what has happened to it. It writes nothing.",
        exitCodeList = {"0:It is ready", "1:It is not", CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class WhyCommand implements Callable<Integer> {

    @Parameters(
            paramLabel = "[KIND/]NAME",
            arity = "1..2",
            description = "A cluster, or another resource as in queue/orders.")
    private List<String> words = new ArrayList<>();

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final Leaders.Options operator = new Leaders.Options();

    private final Cli.Context context;

    WhyCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        String target = String.join("/", words);
        String[] parts = target.split("/", 2);
        Optional<Kind> kind = parts.length == 2 ? ResourceExplanation.kindNamed(parts[0]) : Optional.empty();
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        Inspector server = connection.server();
        if (kind.isPresent()) {
            ResourceExplanation explanation = ResourceExplanation.of(server, connection.get(kind.get(), parts[1]));
            kubectl.print(context.out(), explanation, explanation::print);
            return explanation.ready() ? 0 : 1;
        }
        Leaders leaders = new Leaders(server, operator);
        KubeObject cluster = connection.cluster(target);
        Explanation explanation = explain(server, leaders, cluster);
        kubectl.print(context.out(), explanation, printer -> print(printer, cluster, explanation));
        return explanation.ready() ? 0 : 1;
    }

    static Explanation explain(Inspector server, Leaders leaders, KubeObject cluster) {
        List<String> notes = new ArrayList<>();
        Optional<Leaders.Response> response = leaders.about(cluster.ref());
        Optional<Diagnostics> diagnostics = response.map(Leaders.Response::diagnostics)
                .filter(found -> found.uid().equals(cluster.meta().uid()));
        if (diagnostics.isEmpty()) {
            notes.add("Recent reconciles are not known: "
                    + response.map(found -> found.leader() + " has not reconciled this cluster")
                            .orElse("the operator could not be asked: " + leaders.failure()));
        }
        EventLog events = EventLog.of(server, cluster, notes);
        if (diagnostics.isEmpty()) {
            events.lastStandingAside().ifPresent(notes::add);
        }
        return Explanation.of(
                cluster,
                diagnostics.flatMap(Diagnostics::lastRestart).or(events::lastRestart),
                diagnostics.map(Diagnostics::passes).orElse(List.of()),
                events.latest(),
                notes);
    }

    static void print(Printer printer, KubeObject cluster, Explanation why) {
        printer.line(0, "RabbitmqCluster %s/%s %s.".formatted(why.namespace(), why.name(), why.state()));
        printer.labelled(0, "Held", why.held());
        printer.labelled(0, "Waiting", why.waitingFor());
        if (!Explanation.waitsForRestart(cluster)) {
            printer.labelled(0, "Restart pending", why.pendingRestart().stream().toList());
        }
        printer.labelled(0, "Deferred", why.deferred().stream().toList());
        printer.labelled(0, "Warning", why.warnings());
        String lastRestart = why.lastRestart()
                .map(restart ->
                        "%s, %s, because %s.".formatted(restart.pod(), Printer.ago(restart.at()), restart.reason()))
                .orElse("none that the present leader made, or that an event still records.");
        printer.line(0, "Last restart: " + lastRestart);
        printOperations(printer, why.operations());
        EventLog.print(printer, why.events());
        printReconciles(printer, why.passes());
        printer.labelled(0, "Note", why.notes());
    }

    private static void printOperations(Printer printer, List<OperationStatus> operations) {
        if (!operations.isEmpty()) {
            printer.line(0, "Operations, oldest first:");
        }
        for (OperationStatus operation : operations) {
            String end = requireNonNullElse(operation.endedAt(), "now");
            printer.line(
                    1, "%s to %s  %s: %s".formatted(operation.startedAt(), end, operation.type(), operation.message()));
        }
    }

    private static void printReconciles(Printer printer, List<ReconcileHistory.Entry> reconciles) {
        if (!reconciles.isEmpty()) {
            printer.line(0, "Recent reconciles, oldest first:");
        }
        for (ReconcileHistory.Entry entry : reconciles) {
            String times = entry.times() > 1 ? " (" + entry.times() + " reconciles)" : "";
            String result = entry.failed() ? ": FAILED" : "";
            printer.line(1, "%-10s %s%s%s".formatted(Printer.ago(entry.at()), entry.triggers(), times, result));
            if (!entry.writes().isEmpty()) {
                printer.line(1, " ".repeat(13) + "acted on " + entry.writes());
            }
        }
    }
}
