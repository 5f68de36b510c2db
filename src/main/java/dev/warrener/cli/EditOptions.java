package dev.warrener.cli;

import dev.warrener.cli.edit.Editor;
import dev.warrener.kube.Ref;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that write have in common: the cluster, a dry run, and saying what was written. */
final class EditOptions {

    /** @param written the object as {@code Kind namespace/name}; null if nothing needed a write */
    record Report(@Nullable String written, boolean dryRun, String message) {}

    static final String DONE_HELP = "0:It is done, or has been asked for";
    static final String UNFINISHED_HELP = "1:With --follow: it has failed, is held, or has not ended in time";

    @Parameters(paramLabel = "NAME", description = "The cluster.")
    String name = "";

    @Option(names = "--dry-run", description = "Have the API server check the write, and store nothing.")
    boolean dryRun;

    @Mixin
    final KubectlOptions kubectl = new KubectlOptions();

    /** The edit returns the object that it has written. */
    Ref write(Cli.Context context, KubectlOptions.Connection connection, Function<Editor, Ref> edit, String effect) {
        try (Editor editor = new Editor(connection.config(), dryRun)) {
            Ref written = edit.apply(editor);
            String message = "%s %s: %s.".formatted(dryRun ? "Would write" : "Wrote", written, effect);
            print(context, new Report(written.toString(), dryRun, message));
            return written;
        }
    }

    void writeNothing(Cli.Context context, String why) {
        print(context, new Report(null, dryRun, "Wrote nothing: " + why + "."));
    }

    private void print(Cli.Context context, Report report) {
        kubectl.print(context.out(), report, printer -> printer.line(0, report.message()));
        context.out().flush();
    }
}
