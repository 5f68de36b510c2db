package dev.warrener.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tests start a hundred operators, and loading classes is most of what each costs. One run records them for all. */
final class ClassArchive {
    // An archive fits one jar only.
    private static final String STEM = "target/warrener-" + Integer.toHexString(OperatorProcess.JAR.hashCode());
    private static final String CLASS_LIST = STEM + ".classlist";

    static final File FILE = new File(STEM + ".jsa");

    private static boolean checked;

    private ClassArchive() {}

    static synchronized void ensure() {
        if (checked) {
            return;
        }
        checked = true;
        // The tiers run side by side, and none may start an operator while another writes the archive.
        try (FileChannel lock = FileChannel.open(Path.of(STEM + ".lock"), CREATE, WRITE)) {
            lock.lock();
            if (FILE.lastModified()
                    < Files.getLastModifiedTime(Path.of(OperatorProcess.JAR)).toMillis()) {
                write();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write() {
        try (TestNamespace namespace = TestNamespace.create("archive")) {
            OperatorProcess operator =
                    namespace.newOperator().listingClassesIn(CLASS_LIST).start();
            namespace.apply(
                    "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {replicas: 0}}");
            namespace.awaitObserved("mq");
            namespace.apply("""
                    apiVersion: rabbitmq.com/v1beta1
                    kind: Queue
                    metadata: {name: orders}
                    spec: {name: orders, rabbitmqClusterReference: {name: mq}}
                    """);
            namespace.awaitCondition("Queue", "orders", "Ready", "False");
            operator.awaitQuiet();
            operator.stop();
        }
        dropPicocliLambdas(Path.of(CLASS_LIST));
        // If this fails, the tests are only slower.
        Commands.run(
                OperatorProcess.JAVA,
                "-Xshare:dump",
                "-XX:+UseSerialGC",
                "-XX:SharedClassListFile=" + CLASS_LIST,
                "-XX:SharedArchiveFile=" + FILE,
                "-cp",
                OperatorProcess.JAR);
    }

    /** JDK 17 crashes when it archives a lambda of an interface that was compiled for Java 5. */
    private static void dropPicocliLambdas(Path list) {
        try {
            Files.write(
                    list,
                    Files.readAllLines(list).stream()
                            .filter(line -> !(line.startsWith("@") && line.contains("picocli/")))
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
