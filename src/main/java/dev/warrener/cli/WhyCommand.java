package dev.warrener.cli;

import dev.warrener.cluster.Diagnostics;
import dev.warrener.cluster.ReconcileHistory;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.inspect.Inspector;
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
        name = "why",
        description = "Says what a RabbitmqCluster is waiting for, what is held, and why it last restarted and ran.",
        exitCodeList = {"0:It is ready", "1:It is not", Stop.USAGE_HELP, Stop.UNANSWERED_HELP})
final class WhyCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The cluster.")
    private String name = "";

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final OperatorOptions operator = new OperatorOptions();

    private final Cli.Surroundings surroundings;

    WhyCommand(Cli.Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        KubectlOptions.Connection connection = kubectl.connect(surroundings.version());
        Inspector server = connection.server();
        Leaders leaders = new Leaders(server, operator);
        connection.requireCrd(Kind.RABBITMQ_CLUSTER);
        // As `kubectl get -o name` prints it.
        Ref ref = Kind.RABBITMQ_CLUSTER.ref(
                connection.namespace(), name.replaceFirst("(?i)^(rmq|rabbitmqcluster[\\w.]*)/", ""));
        KubeObject cluster = server.readOrSetAside(ref)
                .orElseThrow(() -> Stop.unanswered("there is no " + ref.label() + " in namespace " + ref.namespace()));

        List<String> notes = new ArrayList<>();
        Optional<Leaders.Answer> answer = leaders.about(ref);
        Optional<Diagnostics> insight = answer.map(Leaders.Answer::insight)
                .filter(found -> found.uid().equals(cluster.meta().uid()));
        if (insight.isEmpty()) {
            notes.add("Recent passes are not known: "
                    + answer.map(found -> found.leader() + " has made none over this cluster")
                            .orElse("the operator could not be asked: " + leaders.trouble()));
        }
        Optional<ReconcileHistory.Restart> restart = insight.flatMap(Diagnostics::lastRestart);
        if (restart.isEmpty()) {
            ClusterEvents events = ClusterEvents.of(server, cluster, notes);
            restart = events.lastRestart();
            if (insight.isEmpty()) {
                events.lastStandingAside().ifPresent(notes::add);
            }
        }
        Explanation explanation = Explanation.of(
                cluster, restart, insight.map(Diagnostics::passes).orElse(List.of()), notes);

        kubectl.print(surroundings.out(), explanation, page -> print(page, explanation));
        return explanation.ready() ? 0 : 1;
    }

    private static void print(Page page, Explanation why) {
        page.line(0, "RabbitmqCluster %s/%s %s.".formatted(why.namespace(), why.name(), why.state()));
        page.labelled(0, "Held", why.held());
        page.labelled(0, "Waiting", why.waitingFor());
        page.labelled(
                0,
                "Restart pending",
                why
                        .pendingRestart()
                        .filter(pending -> why.waitingFor().stream()
                                .noneMatch(wait -> wait.contains(pending.replaceFirst("\\.$", ""))))
                        .stream()
                        .toList());
        page.labelled(0, "Deferred", why.deferred().stream().toList());
        page.labelled(0, "Warning", why.warnings());
        page.line(
                0,
                "Last restart: "
                        + why.lastRestart()
                                .map(restart -> "%s, %s, because %s."
                                        .formatted(restart.pod(), ago(restart.at()), restart.reason()))
                                .orElse("none that the present leader made, or that an event still records."));
        if (!why.passes().isEmpty()) {
            page.line(0, "Recent passes, oldest first:");
        }
        for (ReconcileHistory.Entry pass : why.passes()) {
            page.line(
                    1,
                    "%-10s %s%s%s"
                            .formatted(
                                    ago(pass.at()),
                                    pass.triggers(),
                                    pass.times() > 1 ? " (" + pass.times() + " passes)" : "",
                                    pass.failed() ? ": FAILED" : ""));
            if (!pass.writes().isEmpty()) {
                page.line(1, " ".repeat(13) + "acted on " + pass.writes());
            }
        }
        page.labelled(0, "Note", why.notes());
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
