package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The others have the same ends as ours, and are more than the broker can list in time. */
@EndToEnd
@LongScenario
class ManyBindingsIT {
    private static final String BIND_IN_50_PARTS = """
            Source = rabbit_misc:r(<<"$V">>, exchange, <<"events">>),
            Queue = rabbit_misc:r(<<"$V">>, queue, <<"inbox">>),
            Bind = fun(N) -> ok = rabbit_binding:add({binding, Source, integer_to_binary(N), Queue, []}, <<"test">>) end,
            Parts = [spawn_monitor(fun() -> lists:foreach(Bind, lists:seq(Part, 300000, 50)) end) || Part <- lists:seq(1, 50)],
            [normal = receive {'DOWN', Monitor, _, _, Reason} -> Reason end || {_, Monitor} <- Parts],
            persistent_term:put(bound, true)
            """;

    @Test
    void oneAmong300000OthersIsDeclaredKeptAndDeleted(TestNamespace namespace) throws Exception {
        var scene = new Scene(namespace, namespace);
        scene.start("60s");
        namespace.apply(SharedBroker.cluster(1, "").replace("1Gi", "8Gi"));
        namespace.awaitReady(Scene.CLUSTER);
        scene.declareVhost();
        scene.declare("Exchange", "events", "name: events, vhost: $V, durable: true");
        scene.declare("Queue", "inbox", "name: inbox, vhost: $V, durable: true");
        bindTheOthers(scene);

        scene.declare(
                "Binding",
                "ours",
                "vhost: $V, source: events, destination: inbox, destinationType: queue, routingKey: ours");
        double writes = scene.brokerWrites();
        scene.awaitSweep();
        scene.awaitReady("Binding", "ours");
        assertThat(scene.brokerWrites()).isEqualTo(writes);
        scene.publish("$V", "events", "ours", 1);
        assertThat(scene.drain("$V", "inbox")).isEqualTo(1);

        scene.deleteAndAwait("Binding", "ours");
        scene.publish("$V", "events", "ours", 1);
        scene.publish("$V", "events", "7", 2);
        assertThat(scene.drain("$V", "inbox")).isEqualTo(2);
    }

    /** In the background, since it takes longer than an exec may. */
    private static void bindTheOthers(Scene scene) {
        String task = scene.fill(BIND_IN_50_PARTS);
        scene.broker.exec(0, "rabbitmqctl", "eval", "spawn(fun() -> " + task + " end).");
        Wait.patiently("the other bindings exist")
                .atMost(Duration.ofMinutes(15))
                .pollInterval(Duration.ofSeconds(10))
                .until(() -> scene.broker
                        .exec(0, "rabbitmqctl", "eval", "persistent_term:get(bound, false).")
                        .strip()
                        .equals("true"));
    }
}
