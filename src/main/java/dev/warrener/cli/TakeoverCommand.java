package dev.warrener.cli;

import dev.warrener.cli.forecast.Forecast;
import dev.warrener.cli.forecast.Forecaster;
import dev.warrener.cli.forecast.TopologyCheck;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.cache.Selection;
import dev.warrener.runtime.Upstream;
import dev.warrener.upstream.UpstreamDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        description = "Shows what adopting each existing RabbitmqCluster would do. It writes nothing.",
        exitCodeList = {
            "0:Every cluster would be adopted whole, with no restart",
            "1:A pod would restart, or something would be held",
            CommandException.USAGE_HELP,
            CommandException.FAILED_HELP
        })
final class TakeoverCommand implements Callable<Integer> {
    /** @param upstream what is left of the upstream operators, and how to remove it */
    record Report(List<Forecast> clusters, boolean upstreamRunning, List<String> upstream, List<String> notes) {}

    @Option(names = "--check", description = "Required: the takeover itself is starting the operator.")
    private boolean check;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Check the clusters of every namespace.")
    private boolean allNamespaces;

    @Mixin
    private final OperatorLookup.Options options = new OperatorLookup.Options();

    private final Cli.Context context;

    TakeoverCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        if (!check) {
            throw CommandException.usage(
                    "takeover needs --check. It only reports: starting the operator is what takes over");
        }
        KubectlOptions.Connection connection = options.kubectl.connect(context.version());
        Inspector server = connection.server();
        OperatorLookup operators = options.operators(Optional.of(server), context);
        connection.requireCrd(Kind.RABBITMQ_CLUSTER);
        Forecaster forecaster = new Forecaster(Optional.of(server), operators::of);
        List<KubeObject> setAside = new ArrayList<>();
        String namespace = allNamespaces ? "" : connection.namespace();
        List<ObjectNode> stored = server.list(Selection.all(Kind.RABBITMQ_CLUSTER), namespace, setAside::add);
        List<Forecast> clusters = stored.stream().map(forecaster::ofStored).toList();

        List<String> notes = new ArrayList<>(operators.notes);
        setAside.forEach(cluster -> notes.add(cluster + " would be set aside: "
                + cluster.setAside().orElseThrow().message()));
        if (clusters.isEmpty() && setAside.isEmpty() && !allNamespaces) {
            notes.add("Namespace " + connection.namespace() + " has no RabbitmqCluster. -A looks in all of them");
        }
        notes.addAll(new TopologyCheck(Optional.of(server), Optional.empty()).notesOnStored(namespace));
        UpstreamDetector detector = server.detector(connection.namespace());
        List<String> running = Stream.of(Upstream.values())
                .flatMap(operator -> detector.running(operator).blockingGet().stream())
                .map(UpstreamDetector.Running::advice)
                .toList();
        Stream<String> webhooks = detector.webhooks().blockingGet().stream().map(UpstreamDetector.Webhooks::advice);
        if (detector.lackedRights()) {
            notes.add(
                    "Without the right to list all Leases and webhook configurations, an upstream operator may be missed");
        }
        List<String> upstream = Stream.concat(running.stream(), webhooks).toList();
        Report report = new Report(clusters, !running.isEmpty(), upstream, notes);

        options.kubectl.print(context.out(), report, printer -> print(printer, report));
        boolean isSmooth = clusters.stream()
                .allMatch(cluster ->
                        cluster.restart().isEmpty() && cluster.refusals().isEmpty());
        return isSmooth && setAside.isEmpty() ? 0 : 1;
    }

    private static void print(Printer printer, Report report) {
        ForecastText text = new ForecastText(printer, false);
        report.clusters().forEach(cluster -> text.print("", cluster, field -> ""));
        if (!report.upstreamRunning()) {
            printer.line(0, "No upstream operator was found holding its Lease.");
        }
        printer.labelled(0, "Upstream", report.upstream());
        printer.labelled(0, "Note", report.notes());
        printer.line(
                0,
                Printer.count(report.clusters().size(), "cluster") + " checked: "
                        + ForecastText.tally(report.clusters()));
    }
}
