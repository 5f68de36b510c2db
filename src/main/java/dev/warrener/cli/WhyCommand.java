package dev.warrener.cli;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Says what a RabbitmqCluster is waiting for, what is held, and why it last restarted and ran.",
        exitCodeList = {"0:It is ready", "1:It is not", CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class WhyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The cluster.")
    private String name = "";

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
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        Inspector server = connection.server();
        Leaders leaders = new Leaders(server, operator);
        connection.requireCrd(Kind.RABBITMQ_CLUSTER);
        // As `kubectl get -o name` prints it.
        Ref ref = Kind.RABBITMQ_CLUSTER.ref(
                connection.namespace(), name.replaceFirst("(?i)^(rmq|rabbitmqcluster[\\w.]*)/", ""));
        KubeObject cluster = server.readOrSetAside(ref)
                .orElseThrow(() ->
                        CommandException.failed("there is no " + ref.label() + " in namespace " + ref.namespace()));

        List<String> notes = new ArrayList<>();
        Optional<Leaders.Response> response = leaders.about(ref);
        Optional<Diagnostics> diagnostics = response.map(Leaders.Response::diagnostics)
                .filter(found -> found.uid().equals(cluster.meta().uid()));
        if (diagnostics.isEmpty()) {
            notes.add("Recent reconciles are not known: "
                    + response.map(found -> found.leader() + "  has not reconciled this cluster")
                            .orElse("the operator could not be asked: " + leaders.failure()));
        }
        Optional<ReconcileHistory.Restart> restart = diagnostics.flatMap(Diagnostics::lastRestart);
        if (restart.isEmpty()) {
            ClusterEvents events = ClusterEvents.of(server, cluster, notes);
            restart = events.lastRestart();
            if (diagnostics.isEmpty()) {
                events.lastStandingAside().ifPresent(notes::add);
            }
        }
        Explanation explanation = Explanation.of(
                cluster, restart, diagnostics.map(Diagnostics::passes).orElse(List.of()), notes);

        kubectl.print(
                context.out(),
                explanation,
                printer -> print(printer, explanation, Explanation.waitsForRestart(cluster)));
        return explanation.ready() ? 0 : 1;
    }

    private static void print(Printer printer, Explanation why, boolean waitsForRestart) {
        printer.line(0, "RabbitmqCluster %s/%s %s.".formatted(why.namespace(), why.name(), why.state()));
        printer.labelled(0, "Held", why.held());
        printer.labelled(0, "Waiting", why.waitingFor());
        if (!waitsForRestart) {
            printer.labelled(0, "Restart pending", why.pendingRestart().stream().toList());
        }
        printer.labelled(0, "Deferred", why.deferred().stream().toList());
        printer.labelled(0, "Warning", why.warnings());
        String lastRestart = why.lastRestart()
                .map(restart -> "%s, %s, because %s.".formatted(restart.pod(), ago(restart.at()), restart.reason()))
                .orElse("none that the present leader made, or that an event still records.");
        printer.line(0, "Last restart: " + lastRestart);
        if (!why.passes().isEmpty()) {
            printer.line(0, "Recent reconciles, oldest first:");
        }
        for (ReconcileHistory.Entry entry : why.passes()) {
            String times = entry.times() > 1 ? " (" + entry.times() + " reconciles)" : "";
            String result = entry.failed() ? ": FAILED" : "";
            printer.line(1, "%-10s %s%s%s".formatted(ago(entry.at()), entry.triggers(), times, result));
            if (!entry.writes().isEmpty()) {
                printer.line(1, " ".repeat(13) + "acted on " + entry.writes());
            }
        }
        printer.labelled(0, "Note", why.notes());
    }

    private static String ago(Instant time) {
        Duration age = Duration.between(time, Instant.now());
        if (age.toMinutes() < 2) {
            return Math.max(0, age.toSeconds()) + " s ago";
        }
        if (age.toHours() < 2) {
            return age.toMinutes() + " min ago";
        }
        return age.toDays() < 2 ? age.toHours() + " h ago" : age.toDays() + " days ago";
    }
}
