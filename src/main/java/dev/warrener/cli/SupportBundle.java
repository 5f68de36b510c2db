package dev.warrener.cli;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.warrener.broker.NodeShell;
import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Resource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Collects what somebody would need to tell what is wrong with a cluster. It lists no Secret, and redacts all else. */
final class SupportBundle {

    private static final int LOG_LINES = 5000;
    private static final List<Kind> CHILDREN = List.of(
            Kind.STATEFUL_SET,
            Kind.POD,
            Kind.CLAIM,
            Kind.SERVICE,
            Kind.CONFIG_MAP,
            Kind.DISRUPTION_BUDGET,
            Kind.NETWORK_POLICY);

    private final Inspector server;
    private final Leaders leaders;
    private final KubeObject cluster;
    private final String namespace;
    private final Map<String, String> entries = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> uids = new HashSet<>();

    SupportBundle(Inspector server, Leaders leaders, KubeObject cluster) {
        this.server = server;
        this.leaders = leaders;
        this.cluster = cluster;
        this.namespace = cluster.ref().namespace();
    }

    /** The text of each file, by its name. What cannot be read is left out, with a note. */
    Map<String, String> collect(String version, boolean withBrokerLogs) {
        add("status.txt", () -> text(Overview.of(server, cluster)::print));
        add(
                "why.txt",
                () -> text(printer -> Explanation.of(server, leaders, cluster).print(printer, cluster)));
        add(
                "cluster.yaml",
                () -> yaml(
                        cluster.ref().kind(),
                        server.read(cluster.ref()).stream().toList()));
        String children = ChildMetadata.selectorText(Names.of(cluster.ref()));
        CHILDREN.forEach(kind -> addObjects(Selection.labelled(kind, children), object -> true));
        Stream.of(Kind.BACKUP, Kind.BACKUP_SCHEDULE)
                .filter(server::serves)
                .forEach(kind -> addObjects(
                        Selection.all(kind),
                        object -> Json.text(object, "/spec/cluster").equals(cluster.name())));
        TopologyKinds.CRDS.stream()
                .filter(server::serves)
                .forEach(kind -> addObjects(Selection.all(kind), this::refersToCluster));
        addObjects(Selection.all(Kind.EVENT), event -> uids.contains(Json.text(event, "/involvedObject/uid")));
        addOperator();
        if (withBrokerLogs) {
            server.pods().brokersOf(cluster).forEach(this::addBrokerLogs);
        }
        entries.put("README.txt", text(printer -> {
            printer.line(0, "%s, as warrener %s saw it at %s.".formatted(cluster, version, Instant.now()));
            printer.labelled(0, "Note", notes);
        }));
        return entries;
    }

    List<String> notes() {
        return notes;
    }

    private void addOperator() {
        leaders.about(cluster.ref())
                .ifPresentOrElse(
                        response -> {
                            add("operator.json", () -> Json.tree(response).toPrettyString());
                            response.pod().ifPresent(pod -> add("operator.log", () -> operatorLog(pod)));
                        },
                        () -> notes.add("The operator could not be asked: " + leaders.failure()));
    }

    /** The other lines are about other people's clusters. */
    private String operatorLog(Ref pod) {
        Pattern ofCluster = Pattern.compile(
                "(?<![\\w-])" + Pattern.quote(namespace + "/" + cluster.name()) + "(-server-\\d+)?(?![\\w.-])");
        return redacted(
                server.pods().log(pod, "operator", LOG_LINES, false).lines().filter(ofCluster.asPredicate()));
    }

    private void addBrokerLogs(KubeObject pod) {
        add(
                "logs/" + pod.name() + ".log",
                () -> redacted(server.pods()
                        .log(pod.ref(), NodeShell.CONTAINER, LOG_LINES, false)
                        .lines()));
        boolean hasRestarted = Json.named(pod.at("/status/containerStatuses"), NodeShell.CONTAINER)
                .filter(container -> container.path("restartCount").asInt(0) > 0)
                .isPresent();
        if (hasRestarted) {
            add(
                    "logs/" + pod.name() + ".previous.log",
                    () -> redacted(server.pods()
                            .log(pod.ref(), NodeShell.CONTAINER, LOG_LINES, true)
                            .lines()));
        }
    }

    private void addObjects(Selection selection, Predicate<JsonNode> belongs) {
        add(selection.kind().plural() + ".yaml", () -> {
            List<ObjectNode> objects =
                    server.list(selection, namespace, tooLarge -> notes.add(tooLarge + " is too large to be included"));
            return yaml(selection.kind(), objects.stream().filter(belongs).toList());
        });
    }

    private boolean refersToCluster(JsonNode resource) {
        return Resource.brokerIn(resource.path("spec"), namespace).equals(Optional.of(cluster.ref()));
    }

    private void add(String name, Supplier<String> text) {
        try {
            Optional.of(text.get()).filter(not(String::isEmpty)).ifPresent(found -> entries.put(name, found));
        } catch (ApiException | KubernetesClientException e) {
            notes.add(name + " is left out: " + Cli.explain(e).getMessage());
        }
    }

    private String yaml(Kind kind, List<ObjectNode> objects) {
        objects.forEach(object -> uids.add(Json.text(object, "/metadata/uid")));
        return objects.stream()
                .map(object -> YAMLMapper.shared().writeValueAsString(Redaction.whole(kind, object)))
                .collect(joining());
    }

    private static String redacted(Stream<String> lines) {
        return lines.map(line -> Redaction.logLine(line) + "\n").collect(joining());
    }

    private static String text(Consumer<Printer> print) {
        StringWriter text = new StringWriter();
        print.accept(new Printer(new PrintWriter(text)));
        return text.toString();
    }
}
