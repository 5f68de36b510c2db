package dev.warrener.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.kube.KubeObject;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Saves a support bundle about a cluster, with no secret in it. It writes nothing to Kubernetes.",
        exitCodeList = {"0:The bundle is saved", CommandException.USAGE_HELP, CommandException.FAILED_HELP})
final class ReportCommand implements Callable<Integer> {

    record Report(String file, List<String> entries, List<String> notes) {}

    @Parameters(paramLabel = "NAME", description = "The cluster.")
    private String name = "";

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "The ZIP file to make. By default it is named after the cluster and the time.")
    private @Nullable Path file;

    @Option(
            names = "--broker-logs",
            description = "Add the brokers' logs. They name users and queues, and a crash report can quote anything.")
    private boolean brokerLogs;

    @Mixin
    private final KubectlOptions kubectl = new KubectlOptions();

    @Mixin
    private final Leaders.Options operator = new Leaders.Options();

    private final Cli.Context context;

    ReportCommand(Cli.Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        KubectlOptions.Connection connection = kubectl.connect(context.version());
        KubeObject cluster = connection.cluster(name);
        SupportBundle bundle =
                new SupportBundle(connection.server(), new Leaders(connection.server(), operator), cluster);
        Map<String, String> entries = bundle.collect(context.version(), brokerLogs);

        String title = "warrener-%s-%s-%s"
                .formatted(
                        connection.namespace(),
                        cluster.name(),
                        Instant.now().toString().replaceAll("[-:]|\\.\\d+", ""));
        Path target = requireNonNullElse(file, Path.of(title + ".zip"));
        save(target, title, entries);
        kubectl.print(
                context.out(),
                new Report(target.toString(), List.copyOf(entries.keySet()), bundle.notes()),
                printer -> {
                    printer.line(
                            0,
                            "Saved %s, with %s. Look through it before you share it."
                                    .formatted(target, Printer.count(entries.size(), "file")));
                    printer.labelled(0, "Note", bundle.notes());
                });
        return 0;
    }

    private static void save(Path target, String folder, Map<String, String> entries) {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(target, StandardOpenOption.CREATE_NEW))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(folder + "/" + entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        } catch (FileAlreadyExistsException e) {
            throw CommandException.usage(target + " exists already. Give another --file");
        } catch (IOException e) {
            throw CommandException.usage("cannot write " + target + ". Its folder must exist, and have room");
        }
    }
}
