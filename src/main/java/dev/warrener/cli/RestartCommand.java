package dev.warrener.cli;

import dev.warrener.cli.edit.Editor;
import dev.warrener.cli.inspect.PodInspector;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.rollout.RestartChoice;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Writes: asks for a rolling restart, which the operator makes one safe pod at a time.",
        exitCodeList = {
            EditOptions.DONE_HELP,
            EditOptions.UNFINISHED_HELP,
            CommandException.USAGE_HELP,
            CommandException.FAILED_HELP
        })
final class RestartCommand implements Callable<Integer> {

    @Mixin
    private final EditOptions edit = new EditOptions();

    @Mixin
    private final FollowOptions follow = new FollowOptions();

    private final Cli.Context context;

    RestartCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        boolean follows = follow.isAsked() && !edit.dryRun;
        KubectlOptions.Connection connection = edit.kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(edit.name);
        KubeObject statefulSet = connection
                .server()
                .readOrSetAside(Names.of(cluster.ref()).statefulSet())
                .filter(found -> found.meta().isControlledBy(cluster))
                .orElseThrow(() ->
                        CommandException.failed(cluster + " has no StatefulSet yet. `why` says what it waits for"));
        int replicas = statefulSet.at("/spec/replicas").asInt(1);
        if (replicas == 0) {
            edit.writeNothing(context, cluster + " is stopped");
            return 0;
        }
        String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
        edit.write(context, connection, editor -> editor.restart(statefulSet, time), effectOn(cluster, replicas));
        return !follows || follow.await(context.err(), () -> progress(connection)) ? 0 : 1;
    }

    private static String effectOn(KubeObject cluster, int replicas) {
        String restart = replicas < RestartChoice.SMALLEST_WITH_A_SPARE_NODE
                ? "its pods restart, and with fewer than three nodes that interrupts the queues"
                : "its pods restart one at a time";
        boolean isPaused = Editor.isPaused(cluster) || Editor.holdsRestarts(cluster);
        return restart + (isPaused ? ". It is paused, so that waits for `resume`" : "");
    }

    /** The status may still be from before the request, so the pods decide whether that is done. */
    private Progress progress(KubectlOptions.Connection connection) {
        KubeObject cluster = connection.cluster(edit.name);
        Progress progress = Progress.of(cluster);

        if (progress.outcome() != Progress.Outcome.DONE) {
            return progress;
        }
        // The StatefulSet has this request, or a later one that includes it.
        Optional<String> asked = connection
                .server()
                .read(Names.of(cluster.ref()).statefulSet())
                .map(statefulSet ->
                        BrokerPod.Origin.of(statefulSet.at("/spec/template")).restartedAt());
        boolean allRestarted = connection.server().pods().brokersOf(cluster).stream()
                .allMatch(pod -> PodInspector.isReady(pod)
                        && pod.meta().annotation(Annotations.RESTARTED_AT).equals(asked));
        return allRestarted ? progress : new Progress(Progress.Outcome.UNDER_WAY, cluster + " has yet to begin");
    }
}
