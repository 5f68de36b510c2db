package dev.warrener.cli;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.api.backup.BackupSpec;
import dev.warrener.api.backup.Repository;
import dev.warrener.api.backup.ScheduleSpec;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Selection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
        description =
                "Writes: creates a RabbitmqBackup. It goes to the repository of the cluster's schedule, unless told otherwise.",
        exitCodeList = {
            EditOptions.DONE_HELP,
            EditOptions.UNFINISHED_HELP,
            CommandException.USAGE_HELP,
            CommandException.FAILED_HELP
        })
final class BackupCommand implements Callable<Integer> {

    @Mixin
    private final EditOptions edit = new EditOptions();

    @Option(names = "--messages", description = "Back up the messages too. That stops all brokers for a moment.")
    private boolean messages;

    @Option(names = "--schedule", paramLabel = "NAME", description = "Use this schedule's repository and time limits.")
    private @Nullable String schedule;

    @Option(names = "--secret", paramLabel = "NAME", description = "The repository's Secret.")
    private @Nullable String secret;

    @Option(names = "--claim", paramLabel = "NAME", description = "The claim that holds the repository.")
    private @Nullable String claim;

    @Mixin
    private final FollowOptions follow = new FollowOptions();

    private final Cli.Context context;

    BackupCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        boolean follows = follow.isAsked() && !edit.dryRun;
        Repository named = new Repository(secret, claim);
        if (schedule != null && !named.equals(Repository.NONE)) {
            throw CommandException.usage("give --schedule, or --secret and --claim, not both");
        }
        KubectlOptions.Connection connection = edit.kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(edit.name);
        connection.requireCrd(Kind.BACKUP);

        BackupSpec usual = named.equals(Repository.NONE)
                ? scheduled(connection, cluster)
                : Json.bind(Json.object(), BackupSpec.class);
        BackupSpec spec = new BackupSpec(
                cluster.name(),
                messages ? BackupContents.Everything : BackupContents.Definitions,
                named.equals(Repository.NONE) ? usual.repository() : named,
                usual.timeoutSeconds(),
                usual.stopTimeoutSeconds());
        String effect = messages
                ? "the definitions and the messages are backed up, and all brokers stop for a moment"
                : "the definitions are backed up, and no message. Nothing stops";
        Ref backup =
                edit.write(context, connection, editor -> editor.createBackup(connection.namespace(), spec), effect);
        return !follows || follow.await(context.err(), () -> Progress.of(connection.get(Kind.BACKUP, backup.name())))
                ? 0
                : 1;
    }

    private BackupSpec scheduled(KubectlOptions.Connection connection, KubeObject cluster) {
        Map<String, BackupSpec> schedules = new TreeMap<>();
        for (ObjectNode found :
                connection.server().list(Selection.all(Kind.BACKUP_SCHEDULE), connection.namespace(), tooLarge -> {})) {
            String name = Json.text(found, "/metadata/name");
            if (Json.text(found, "/spec/cluster").equals(cluster.name())
                    && (schedule == null || schedule.equals(name))) {
                schedules.put(
                        name, Json.bind(found.path("spec"), ScheduleSpec.class).backup());
            }
        }
        if (schedules.isEmpty()) {
            throw CommandException.usage(
                    schedule == null
                            ? cluster + " has no schedule to take a repository from. Give --secret or --claim"
                            : cluster + " has no schedule named " + schedule);
        }
        if (schedules.values().stream().map(BackupSpec::repository).distinct().count() > 1) {
            throw CommandException.usage("the schedules have different repositories. Give --schedule with one of "
                    + String.join(", ", schedules.keySet()));
        }
        return schedules.values().iterator().next();
    }
}
