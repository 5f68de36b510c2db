package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.broker.Observation;
import dev.warrener.broker.Placement;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.Manifests;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The size of a script's answer does not grow with the queues. */
@LongScenario
class ManyQueuesIT extends WithRealBrokers {
    private static final int CLASSIC = 20_000;
    private static final int QUORUM = 200;
    private static final int AT_ONCE = 1000;

    @Test
    void everyScriptThatGoesThroughTheQueuesGetsToItsEnd() {
        Mq mq = awaitReady(
                Mq.create(namespace, "resources: {requests: {cpu: 500m, memory: 3Gi}, limits: {memory: 3Gi}}"));
        operator.stop();
        declare("quorum", 1, QUORUM);
        for (int first = 1; first <= CLASSIC; first += AT_ONCE) {
            declare("classic", first, first + AT_ONCE - 1);
        }

        assertThat(run("report", "{}").reportByScript().report().running()).isTrue();
        JsonNode contents = run("contents", "{close: false}").scripts().get("contents");
        assertThat(contents.path("queues").asInt()).isEqualTo(CLASSIC + QUORUM);

        String question = "{leaving: %s, most: 50, nodes: ['%s']}";
        Placement leaving = run("inventory", question.formatted(true, node(0))).placement();
        assertThat(leaving.queues()).hasSize(101).anyMatch(queue -> queue.type() == Placement.Type.CLASSIC);
        Placement filling = run("inventory", question.formatted(false, node(1))).placement();
        assertThat(filling.queues()).hasSize(51).allMatch(Placement.Queue::isWhole);

        operator.start().awaitQuiet();
        awaitReady(mq);
        assertThat(is(mq, "NoWarnings")).isTrue();
    }

    private void declare(String type, int first, int last) {
        eval(0, """
                Declare = fun(Number) ->
                    Name = rabbit_misc:r(<<"/">>, queue, <<"%1$s-", (integer_to_binary(Number))/binary>>),
                    Type = [{<<"x-queue-type">>, longstr, <<"%1$s">>}],
                    {new, _} = rabbit_amqqueue:declare(Name, true, false, Type, none, <<"test">>)
                end,
                lists:foreach(Declare, lists:seq(%2$d, %3$d)).
                """.formatted(type, first, last));
    }

    private Observation run(String script, String arguments) {
        return new Observation(Map.of(), Map.of())
                .withScript(script, Manifests.parseOne(arguments), (name, program) -> {
                    String output = eval(0, program);
                    assertThat(output).hasSizeLessThan(64 * 1024);
                    return output;
                });
    }
}
