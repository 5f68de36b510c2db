package dev.warrener.cli;

import dev.warrener.cli.inspect.ManagementForward;
import dev.warrener.kube.KubeObject;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Serves a cluster's management UI on 127.0.0.1 until it is interrupted. It writes nothing.",
        exitCodeList = {CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class ManageCommand implements Callable<Integer> {

    record Report(String url, String pod) {}

    private static final int HIGHEST_PORT = 65_535;
    private static final Duration POLL = Duration.ofSeconds(2);

    @Parameters(paramLabel = "NAME", description = "The cluster.")
    private String name = "";

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The local port: 15672 by default, and any free one for 0.")
    private int port = 15_672;

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    private final Cli.Context context;

    ManageCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (port < 0 || port > HIGHEST_PORT) {
            throw CommandException.usage("--port: " + port + " is not a port");
        }
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(name);
        try (ManagementForward forward = open(connection, cluster)) {
            KubeObject pod = forward.pod();
            kubectl.print(context.out(), new Report(forward.url(), pod.name()), printer -> {
                printer.line(
                        0,
                        "The management UI of %s is at %s, through pod %s."
                                .formatted(cluster, forward.url(), pod.name()));
                printer.line(0, "`credentials` prints a login. Ctrl-C ends this.");
            });
            context.out().flush();
            while (connection
                    .server()
                    .readOrSetAside(pod.ref())
                    .filter(now -> now.meta().uid().equals(pod.meta().uid()))
                    .isPresent()) {
                Thread.sleep(POLL.toMillis());
            }
            throw CommandException.failed("pod " + pod.name() + " has gone. Run this again to use another");
        }
    }

    private ManagementForward open(KubectlOptions.Connection connection, KubeObject cluster) {
        try {
            return ManagementForward.open(connection.server(), cluster, port);
        } catch (IllegalStateException e) {
            if (!(e.getCause() instanceof IOException cause)) {
                throw e;
            }
            throw CommandException.failed(
                    "cannot listen on port %d: %s. Give another with --port".formatted(port, cause.getMessage()));
        }
    }
}
