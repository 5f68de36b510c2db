package dev.warrener.cli;

import dev.warrener.api.cluster.OperationStatus;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.status.Node;
import dev.warrener.cli.status.NodeReader;
import dev.warrener.cluster.status.Operations;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code status} shows of one cluster. */
record Overview(
        String namespace,
        String name,
        boolean ready,
        String state,
        List<OperationStatus> underWay,
        List<String> waitingFor,
        List<String> held,
        List<String> warnings,
        List<Node> nodes,
        List<String> notes) {

    private static final double GIB = 1L << 30;

    static Overview of(Inspector server, KubeObject cluster) {
        List<String> notes = new ArrayList<>();
        List<Node> nodes = NodeReader.read(server, cluster, notes);
        Explanation why = Explanation.of(cluster);
        List<OperationStatus> underWay =
                why.operations().stream().filter(Operations::isUnderWay).toList();
        return new Overview(
                why.namespace(),
                why.name(),
                why.ready(),
                why.state(),
                underWay,
                why.waitingFor(),
                why.held(),
                why.warnings(),
                nodes,
                notes);
    }

    void print(Printer printer) {
        printer.line(0, "RabbitmqCluster %s/%s %s.".formatted(namespace, name, state));
        underWay.forEach(operation ->
                printer.line(0, "Under way: %s, since %s".formatted(operation.type(), operation.startedAt())));
        printer.labelled(0, "Waiting", waitingFor);
        printer.labelled(0, "Held", held);
        printer.labelled(0, "Warning", warnings);
        if (!nodes.isEmpty()) {
            printer.table(
                    List.of("POD", "STATE", "VERSION", "ALARMS", "DISK FREE", "MEMBERS", "LEADERS", "CLASSIC"),
                    nodes.stream().map(Overview::row).toList());
        }
        printer.labelled(0, "Note", notes);
    }

    private static List<String> row(Node node) {
        return List.of(
                node.pod(),
                node.state(),
                cell(node.version(), version -> version),
                cell(node.alarms(), alarms -> alarms.isEmpty() ? "none" : String.join(",", alarms)),
                cell(node.diskFreeBytes(), bytes -> String.format(Locale.ROOT, "%.1f GiB", bytes / GIB)),
                cell(node.members(), Object::toString),
                cell(node.leaders(), Object::toString),
                cell(node.classicQueues(), Object::toString));
    }

    private static <T> String cell(@Nullable T value, Function<T, String> text) {
        return value == null ? "?" : text.apply(value);
    }
}
