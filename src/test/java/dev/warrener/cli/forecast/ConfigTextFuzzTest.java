package dev.warrener.cli.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Refusal;
import dev.warrener.broker.ConfFile;
import dev.warrener.broker.Credentials;
import dev.warrener.cli.redact.Redaction;
import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import dev.warrener.testing.Cost;
import dev.warrener.testing.Fuzzing;
import dev.warrener.testing.Mutant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.node.ObjectNode;

/** A forecast runs the planner to its end, and so takes a spec's text through every reader that the operator has. */
class ConfigTextFuzzTest extends Fuzzing {
    private static final String CONF = """
            # a comment
            default_user = admin
            default_pass = 'a#b'
            cluster_name = "quoted"
            management.path_prefix = /mq/
            management.tcp.port = 15673
            auth_backends.1 = internal
            log.console.level = '''info'''
            include /etc/more/*.conf
            """;
    private static final Map<String, String> TEXTS = Map.of(
            "/rabbitmq/additionalConfig", CONF + "; a comment\nheartbeat = `31` ; more\na.b = c\\\n  d;e\n",
            "/rabbitmq/envConfig", "# a\nRABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=\"-rabbit a ${B}\"\nC='d'\n",
            "/rabbitmq/advancedConfig", "% a\n[{rabbitmq_management, [{path_prefix, \"/mq\"}, {a, $b}]}].\n",
            "/rabbitmq/erlangInetConfig", "{inet6, true}.\n",
            "/image", "registry.example:5000/rabbitmq:4.2.5-management@sha256:0f",
            "/persistence/storage", "10Gi");
    private static final String ERLANG_ARGUMENTS = "+S 2:2 -rabbitmq_management path_prefix \"/mq\" -rabbit a $(B)";

    private final Forecaster forecaster =
            new Forecaster(Optional.empty(), cluster -> new Forecaster.OperatorState(Fixtures.settings(), Map.of()));

    @Property(seed = "1", tries = 5 * TRIES)
    void aConfFileIsReadOrItsLineIsNamed(@ForAll("mutants") Mutant mutant) {
        String text = mutant.text(CONF);

        survives(mutant, () -> {
            Credentials.fromConf(text);
            try {
                ConfFile file = ConfFile.parse(text);
                assertThat(ConfFile.parse(file.text()).settings().map(ConfFile.Setting::value))
                        .as("what is read back from our own rendering")
                        .containsExactlyElementsOf(
                                file.settings().map(ConfFile.Setting::value).toList());
            } catch (ConfFile.SyntaxException refusal) {
                assertThat(refusal).hasMessageMatching("line \\d+ .{10,200}");
            }
        });
    }

    @Property(seed = "1", tries = TRIES / 2)
    void aSpecsTextIsRenderedOrRefused(@ForAll("mutants") Mutant mutant) {
        String pointer = mutant.named(TEXTS.keySet().stream().sorted().toList());
        int lastStep = pointer.lastIndexOf('/');
        ObjectNode spec = Json.object();
        spec.withObject(pointer.substring(0, lastStep))
                .put(pointer.substring(lastStep + 1), mutant.text(TEXTS.get(pointer)));

        forecasts(mutant, spec);
    }

    @Property(seed = "1", tries = TRIES / 4)
    void soAreTheBrokersVariables(@ForAll("mutants") Mutant mutant) {
        ObjectNode spec = Fixtures.podOverride(
                "containers: [{name: rabbitmq, env: [{name: RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS}]}]");
        spec.withObject("/override/statefulSet/spec/template/spec/containers/0/env/0")
                .put("value", mutant.text(ERLANG_ARGUMENTS));

        forecasts(mutant, spec);
    }

    @Property(seed = "1", tries = TRIES)
    void aMessageIsRedactedWhateverItQuotes(@ForAll("mutants") Mutant mutant) {
        String message = mutant.text("spec.a: Invalid value: \"a b\": amqp://user:pass@host/a?b=c is {not}: valid");

        survives(mutant, () -> assertThat(Redaction.message(message)).isNotEmpty());
    }

    @Example
    void aHugeImageIsRefusedBeforeItIsRendered() {
        ObjectNode cluster = clusterWith(Json.object().put("image", "://".repeat(200_000)));

        Cost.isCapped(() -> assertThat(forecaster.ofStored(cluster).refusals())
                .map(Refusal::field)
                .containsExactly("spec.image"));
        Cost.isCapped(() -> assertThat(Redaction.message("see " + "://".repeat(500_000) + "user:hunter2@host"))
                .isEqualTo("see ://(hidden)"));
    }

    private static ObjectNode clusterWith(ObjectNode spec) {
        return Fixtures.yaml("metadata: {name: mq, namespace: shop, uid: u, generation: 1}")
                .set("spec", spec);
    }

    private void forecasts(Mutant mutant, ObjectNode spec) {
        ObjectNode cluster = clusterWith(spec);

        survives(mutant, () -> {
            Forecast forecast = forecaster.ofStored(cluster);
            List<String> kinds =
                    forecast.objects().stream().map(Forecast.ObjectChange::kind).toList();
            assertThat(kinds.contains("StatefulSet") || !forecast.refusals().isEmpty())
                    .as("it is rendered or refused")
                    .isTrue();
        });
    }
}
