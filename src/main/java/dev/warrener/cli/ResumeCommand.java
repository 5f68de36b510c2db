package dev.warrener.cli;

import dev.warrener.cli.edit.Editor;
import dev.warrener.kube.KubeObject;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Writes: undoes pause. Whatever was edited meanwhile is then applied.",
        exitCodeList = {EditOptions.DONE_HELP, CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class ResumeCommand implements Callable<Integer> {

    @Mixin
    private final EditOptions edit = new EditOptions();

    @Option(names = "--restarts", description = "Undo pause --restarts.")
    private boolean restarts;

    private final Cli.Context context;

    ResumeCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        KubectlOptions.Connection connection = edit.kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(edit.name);
        String stillHeld = Editor.holdsRestarts(cluster) ? ". Its restarts are held until `resume --restarts`" : "";
        if (restarts && Editor.holdsRestarts(cluster)) {
            edit.write(
                    context,
                    connection,
                    editor -> editor.setRestartsPaused(cluster, false),
                    "its outdated pods restart");
        } else if (restarts) {
            edit.writeNothing(context, "the restarts of " + cluster + " are not paused");
        } else if (Editor.isPaused(cluster)) {
            edit.write(
                    context,
                    connection,
                    editor -> editor.setPaused(cluster, false),
                    "the operator looks after it again" + stillHeld);
        } else {
            edit.writeNothing(context, cluster + " is not paused" + stillHeld);
        }
        return 0;
    }
}
