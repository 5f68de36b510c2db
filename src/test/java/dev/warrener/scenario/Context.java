package dev.warrener.scenario;

import dev.warrener.testing.TestNamespace;

/** What the parts of one run share. */
record Context(
        TestNamespace namespace,
        Transcript transcript,
        Tasks tasks,
        Resource resource,
        StatusWatch watch,
        Pods pods,
        Staleness staleness,
        Load load) {

    static Context of(TestNamespace namespace, Scenario scenario, Transcript transcript) {
        var tasks = new Tasks();
        return new Context(
                namespace,
                transcript,
                tasks,
                new Resource(namespace),
                new StatusWatch(namespace, transcript, tasks),
                new Pods(namespace),
                new Staleness(),
                new Load(namespace, scenario, tasks));
    }
}
