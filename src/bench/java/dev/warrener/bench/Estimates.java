package dev.warrener.bench;

import java.util.List;

/** Whether the memory budget charges for an object what the object really takes of the heap. It is for Warrener alone. */
record Estimates(Site site, Figures figures) {
    /**
     * One sort of object.
     *
     * @param divisor by how much fewer are created than the size says
     * @param spec YAML in which NUMBER stands for the number of the object
     */
    private record Shape(String name, String kind, String plural, int divisor, String spec) {}

    private static final String BY_SECRET = "rabbitmqClusterReference: {connectionSecret: {name: %s}}";
    private static final String BY_CLUSTER = "rabbitmqClusterReference: {name: %s}";

    /** Small objects are the hard case, since most of their cost is what the controllers keep beside them. */
    private static final List<Shape> SHAPES = List.of(
            new Shape("a Queue", "Queue", "queues", 1, "name: qNUMBER, " + BY_CLUSTER.formatted("absent")),
            new Shape(
                    "a Queue with a broker of its own",
                    "Queue",
                    "queues",
                    1,
                    "name: q, " + BY_SECRET.formatted("absent-NUMBER")),
            new Shape(
                    "a User with a Secret of its own",
                    "User",
                    "users",
                    1,
                    "importCredentialsSecret: {name: absent-NUMBER}, " + BY_CLUSTER.formatted("absent")),
            new Shape(
                    "a SuperStream",
                    "SuperStream",
                    "superstreams",
                    1,
                    "name: sNUMBER, " + BY_CLUSTER.formatted("absent-NUMBER")),
            new Shape("a cluster with its children", "RabbitmqCluster", "rabbitmqclusters", 5, "replicas: 3"));

    void run(int size) {
        site.operator().start();
        for (Shape shape : SHAPES) {
            // The first few load the classes.
            create(shape, 10);
            Subject.Heap before = site.operator().heap();
            int count = size / shape.divisor();
            create(shape, count);
            Subject.Heap after = site.operator().heap();
            figures.add(shape.name() + ": heap, kB", (after.live() - before.live()) / count / 1000);
            figures.add(shape.name() + ": charged, kB", (after.charged() - before.charged()) / count / 1000);
        }
    }

    private void create(Shape shape, int count) {
        String version = shape.kind().equals("SuperStream") ? "rabbitmq.com/v1alpha1" : "rabbitmq.com/v1beta1";
        String manifest = Site.json(
                "{apiVersion: %s, kind: %s, metadata: {name: oNUMBER}, spec: {%s}}",
                version, shape.kind(), shape.spec());
        String batch = SHAPES.indexOf(shape) + "-" + count + "-";
        Load.each(
                count,
                number -> site.api()
                        .post(Site.path(version, shape.plural()), manifest.replace("NUMBER", batch + number)));
        site.awaitCalm();
    }
}
