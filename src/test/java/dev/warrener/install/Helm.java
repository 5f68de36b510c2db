package dev.warrener.install;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warrener.testing.Commands;
import java.util.List;
import java.util.stream.Stream;

/** One of the Helm programs that {@code scripts/test} installed. */
record Helm(String program) {
    static final String CHART = "k8s/chart";

    /** The newest comes first. */
    static List<Helm> versions() {
        String programs = System.getenv("WARRENER_HELM");
        assumeTrue(programs != null, "needs Helm, which scripts/test installs");
        return Stream.of(programs.split(":", -1)).map(Helm::new).toList();
    }

    static Helm newest() {
        return versions().get(0);
    }

    Release release(String name, String namespace) {
        return new Release(this, name, namespace);
    }

    /** What docs/install.md gives for taking over objects that something else made. */
    String[] takeOver() {
        String[] flags = {"--set=crds.adopt=true", "--take-ownership"};
        return mergesOnTheServer() ? concat(flags, "--force-conflicts") : flags;
    }

    boolean mergesOnTheServer() {
        return !version().startsWith("v3.");
    }

    Commands.Result attempt(String... arguments) {
        return Commands.run(concat(new String[] {program}, arguments));
    }

    String run(String... arguments) {
        return Commands.succeed(concat(new String[] {program}, arguments));
    }

    static String[] concat(String[] first, String... rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
    }

    private String version() {
        return run("version", "--template={{.Version}}");
    }

    @Override
    public String toString() {
        return "Helm " + version();
    }

    /** Closing it uninstalls it. */
    record Release(Helm helm, String name, String namespace) implements AutoCloseable {
        String install(String chart, String... flags) {
            return helm.run(command("install", chart, flags));
        }

        String upgrade(String chart, String... flags) {
            return helm.run(command("upgrade", chart, flags));
        }

        Commands.Result attemptUpgrade(String chart, String... flags) {
            return helm.attempt(command("upgrade", chart, flags));
        }

        void rollback(int revision) {
            helm.run(command("rollback", Integer.toString(revision)));
        }

        void uninstall() {
            helm.run(command("uninstall", "--ignore-not-found"));
        }

        @Override
        public void close() {
            uninstall();
        }

        private String[] command(String verb, String argument, String... flags) {
            return concat(new String[] {verb, name, argument, "--namespace=" + namespace}, flags);
        }
    }
}
