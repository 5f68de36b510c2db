package dev.warrener.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tests start a hundred operators, and loading classes is most of what each costs. One run records them for all. */
final class ClassArchive {
    static final File FILE = new File("target/warrener.jsa");

    private static final String CLASS_LIST = "target/warrener.classlist";
    private static final String JAR = "target/warrener.jar";

    private static boolean checked;

    private ClassArchive() {}

    static synchronized void ensure() {
        if (checked) {
            return;
        }
        checked = true;
        if (FILE.lastModified() < new File(JAR).lastModified()) {
            try (TestNamespace namespace = TestNamespace.create("archive")) {
                OperatorProcess operator =
                        namespace.newOperator().listingClassesIn(CLASS_LIST).start();
                namespace.apply(
                        "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {replicas: 0}}");
                namespace.awaitObserved("mq");
                operator.stop();
            }
            dropLambdas(Path.of(CLASS_LIST));
            // If this fails, the tests are only slower.
            Commands.run(
                    OperatorProcess.JAVA,
                    "-Xshare:dump",
                    "-XX:+UseSerialGC",
                    "-XX:SharedClassListFile=" + CLASS_LIST,
                    "-XX:SharedArchiveFile=" + FILE,
                    "-cp",
                    JAR);
        }
    }

    /** JDK 17 crashes when it archives them. */
    private static void dropLambdas(Path list) {
        try {
            Files.write(
                    list,
                    Files.readAllLines(list).stream()
                            .filter(line -> !line.startsWith("@"))
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
