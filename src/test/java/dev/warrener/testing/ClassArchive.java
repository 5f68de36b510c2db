package dev.warrener.testing;

import java.io.File;

/** The tests start a hundred operators, and loading classes is most of what each costs. One run records them for all. */
final class ClassArchive {
    static final File FILE = new File("target/warrener.jsa");

    private static boolean checked;

    private ClassArchive() {}

    static synchronized void ensure() {
        if (checked) {
            return;
        }
        checked = true;
        if (FILE.lastModified() < new File("target/warrener.jar").lastModified()) {
            try (TestNamespace namespace = TestNamespace.create("archive")) {
                OperatorProcess operator =
                        namespace.newOperator().writingClassArchive().start();
                namespace.apply(
                        "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: mq}, spec: {replicas: 0}}");
                namespace.awaitObserved("mq");
                operator.stop();
            }
        }
    }
}
