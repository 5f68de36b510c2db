package dev.warrener.cli;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.cache.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Shows a cluster's nodes, and what is under way. It writes nothing.",
        exitCodeList = {
            "0:Every cluster is ready",
            "1:One is not",
            CommandException.USAGE_HELP,
            CommandException.FAILED_HELP
        })
final class StatusCommand implements Callable<Integer> {

    record Report(List<Overview> clusters) {}

    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The cluster. By default all in the namespace.")
    private String name = "";

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Show the clusters of every namespace.")
    private boolean allNamespaces;

    @Mixin
    private final FollowOptions follow = new FollowOptions();

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    private final Cli.Context context;

    StatusCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (allNamespaces && !name.isEmpty()) {
            throw CommandException.usage("give a name or -A, not both");
        }
        if (follow.isAsked() && name.isEmpty()) {
            throw CommandException.usage("--follow needs the name of a cluster");
        }
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        boolean hasEnded =
                !follow.isAsked() || follow.await(context.err(), () -> Progress.of(connection.cluster(name)));

        List<Overview> clusters = clusters(connection).stream()
                .map(cluster -> Overview.of(connection.server(), cluster))
                .toList();
        kubectl.print(context.out(), new Report(clusters), printer -> {
            for (int place = 0; place < clusters.size(); place++) {
                printer.out().print(place == 0 ? "" : System.lineSeparator());
                clusters.get(place).print(printer);
            }
            if (clusters.isEmpty()) {
                printer.line(
                        0,
                        allNamespaces
                                ? "There is no RabbitmqCluster."
                                : "Namespace " + connection.namespace()
                                        + " has no RabbitmqCluster. -A looks in all of them.");
            }
        });
        return hasEnded && clusters.stream().allMatch(Overview::ready) ? 0 : 1;
    }

    private List<KubeObject> clusters(KubectlOptions.Connection connection) {
        if (!name.isEmpty()) {
            return List.of(connection.cluster(name));
        }
        connection.requireCrd(Kind.RABBITMQ_CLUSTER);
        List<KubeObject> clusters = new ArrayList<>();
        connection
                .server()
                .list(Selection.all(Kind.RABBITMQ_CLUSTER), allNamespaces ? "" : connection.namespace(), clusters::add)
                .forEach(cluster -> clusters.add(KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster)));
        return clusters;
    }
}
