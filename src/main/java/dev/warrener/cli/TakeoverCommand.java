package dev.warrener.cli;

import dev.warrener.cli.forecast.Forecast;
import dev.warrener.cli.forecast.Forecaster;
import dev.warrener.cli.forecast.TopologyCheck;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.inspect.Inspector;
import dev.warrener.upstream.UpstreamDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "takeover",
        description = "Shows what adopting each existing RabbitmqCluster would do. It writes nothing.",
        exitCodeList = {
            "0:Every cluster would be adopted whole, with no restart",
            "1:A pod would restart, or something would be held",
            Stop.USAGE_HELP,
            Stop.UNANSWERED_HELP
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
    private final PlanningOptions options = new PlanningOptions();

    private final Cli.Surroundings surroundings;

    TakeoverCommand(Cli.Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        if (!check) {
            throw Stop.usage("takeover needs --check. It only reports: starting the operator is what takes over");
        }
        KubectlOptions.Connection connection = options.kubectl.connect(surroundings.version());
        Inspector server = connection.server();
        Setups setups = options.setups(Optional.of(server), surroundings);
        connection.requireCrd(Kind.RABBITMQ_CLUSTER);
        Forecaster forecaster = new Forecaster(Optional.of(server), setups::of);
        List<KubeObject> setAside = new ArrayList<>();
        List<Forecast> clusters = server
                .listReadable(Kind.RABBITMQ_CLUSTER, allNamespaces ? "" : connection.namespace(), "", setAside::add)
                .stream()
                .map(forecaster::ofStored)
                .toList();
        List<String> notes = new ArrayList<>(setups.notes);
        setAside.forEach(cluster -> notes.add(cluster + " would be set aside: "
                + cluster.setAside().orElseThrow().message()));
        if (clusters.isEmpty() && setAside.isEmpty() && !allNamespaces) {
            notes.add("Namespace " + connection.namespace() + " has no RabbitmqCluster. -A looks in all of them");
        }
        notes.addAll(new TopologyCheck(server).notesOnStored(allNamespaces ? "" : connection.namespace()));
        UpstreamDetector predecessors = server.detector(connection.namespace());
        List<String> running = Stream.of(UpstreamDetector.Upstream.values())
                .flatMap(upstream -> predecessors.running(upstream).blockingGet().stream())
                .map(UpstreamDetector.Running::advice)
                .toList();
        Stream<String> webhooks = predecessors.webhooks().blockingGet().stream().map(UpstreamDetector.Webhooks::advice);
        if (predecessors.wasKeptOut()) {
            notes.add(
                    "Without the right to list all Leases and webhook configurations, an upstream operator may be missed");
        }
        Report report = new Report(
                clusters,
                !running.isEmpty(),
                Stream.concat(running.stream(), webhooks).toList(),
                notes);

        options.kubectl.print(surroundings.out(), report, page -> print(page, report));
        return !setAside.isEmpty()
                        || clusters.stream()
                                .anyMatch(cluster -> cluster.restart().isPresent()
                                        || !cluster.refusals().isEmpty())
                ? 1
                : 0;
    }

    private static void print(Page page, Report report) {
        ForecastText text = new ForecastText(page, false);
        report.clusters().forEach(cluster -> text.print("", cluster, field -> ""));
        if (!report.upstreamRunning()) {
            page.line(0, "No upstream operator was found holding its Lease.");
        }
        page.labelled(0, "Upstream", report.upstream());
        page.labelled(0, "Note", report.notes());
        page.line(
                0,
                Page.count(report.clusters().size(), "cluster") + " checked: " + ForecastText.tally(report.clusters()));
    }
}
