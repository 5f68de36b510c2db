package dev.warrener.cli;

import dev.warrener.cli.edit.Editor;
import dev.warrener.kube.KubeObject;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Writes: has the operator leave a cluster as it is. The brokers go on running.",
        exitCodeList = {EditOptions.DONE_HELP, CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class PauseCommand implements Callable<Integer> {

    @Mixin
    private final EditOptions edit = new EditOptions();

    @Option(
            names = "--restarts",
            description = "Hold only restarts, with spec.rollout.paused. All else is still applied.")
    private boolean restarts;

    private final Cli.Context context;

    PauseCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        KubectlOptions.Connection connection = edit.kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(edit.name);
        if (restarts ? Editor.holdsRestarts(cluster) : Editor.isPaused(cluster)) {
            edit.writeNothing(context, cluster + " is paused already");
        } else if (restarts) {
            edit.write(
                    context,
                    connection,
                    editor -> editor.setRestartsPaused(cluster, true),
                    "the operator restarts none of its pods until `resume --restarts`");
        } else {
            edit.write(
                    context,
                    connection,
                    editor -> editor.setPaused(cluster, true),
                    "the operator neither changes nor repairs it until `resume`. Its topology is still applied");
        }
        return 0;
    }
}
