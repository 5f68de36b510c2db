package dev.warrener.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.ObjectLimits;
import dev.warrener.limit.JsonStream;
import dev.warrener.limit.TooLargeException;
import dev.warrener.testing.Cost;
import dev.warrener.testing.HostileJson;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;

class WatchEventTest {
    private static final Kind QUEUE = new Kind("rabbitmq.com/v1beta1", "Queue", "queues");

    @Provide
    Arbitrary<String> ordinary() {
        return HostileJson.ordinary();
    }

    @Provide
    Arbitrary<String> oversized() {
        return HostileJson.oversized();
    }

    @Provide
    Arbitrary<byte[]> damaged() {
        return HostileJson.damaged(ordinary().map(value -> event(queue("first", value)) + event(queue("next", "1"))));
    }

    @Property(seed = "1", tries = 200)
    void anObjectWithinTheLimitsArrivesWhole(@ForAll("ordinary") String arguments, @ForAll long chunking) {
        String queue = queue("first", arguments);

        List<WatchEvent> events = read(event(queue), chunking);

        assertThat(events).hasSize(1);
        assertThat(events.get(0).object().requireWhole()).isEqualTo(Json.parse(queue.getBytes(UTF_8)));
    }

    @Property(seed = "1", tries = 40)
    void anObjectPastALimitIsSetAsideAloneAndCanBeDeleted(
            @ForAll("oversized") String arguments, @ForAll long chunking) {
        List<WatchEvent> events = read(event(queue("first", arguments)) + event(queue("next", "1")), chunking);

        KubeObject first = events.get(0).object().as(QUEUE);
        assertThat(first.setAside().orElseThrow().message())
                .startsWith("the object ")
                .contains("at spec.arguments");
        assertThat(first.ref()).isEqualTo(QUEUE.ref("team", "first"));
        assertThat(first.meta().finalizers()).containsExactly("ours");
        assertThat(first.meta().annotations()).containsOnlyKeys("warrener.dev/declared");
        assertThat(first.tree().path("spec").propertyNames()).containsExactly("deletionPolicy");
        assertThat(first.status().path("observedGeneration").asInt()).isEqualTo(1);
        assertThat(first.weight()).isLessThan(5_000);
        assertThat(events.get(1).object().as(QUEUE).setAside()).isEmpty();
    }

    @Property(seed = "1", tries = 500)
    void aDamagedStreamGivesEventsOrANamedRefusal(@ForAll("damaged") byte[] stream, @ForAll long chunking) {
        Throwable refusal = catchThrowable(() -> read(stream, chunking));

        if (refusal != null) {
            assertThat(refusal).isInstanceOfAny(JacksonException.class, ApiException.class, TooLargeException.class);
        }
    }

    @Test
    void fieldManagersThatArePastALimitDoNotSetAnObjectAside() {
        String queue = queue("first", "1")
                .replace("\"finalizers\"", "\"managedFields\":[" + HostileJson.nested(200) + "],\"finalizers\"");

        assertThat(read(event(queue), 1).get(0).object().excess()).isEmpty();
    }

    @Test
    void anErrorEventFailsWithTheServersCode() {
        assertThatThrownBy(() -> read("{\"type\":\"ERROR\",\"object\":{\"code\":410,\"message\":\"too old\"}}", 1))
                .matches(error -> ApiException.hasCode(error, 410));
    }

    private static List<WatchEvent> read(String stream, long chunking) {
        return read(stream.getBytes(UTF_8), chunking);
    }

    private static List<WatchEvent> read(byte[] stream, long chunking) {
        List<WatchEvent> events = new ArrayList<>();
        Cost.isCapped(() -> {
            JsonStream reader = WatchEvent.reader(ObjectLimits.of(QUEUE), events::add);
            HostileJson.chunks(stream, chunking).forEach(reader::feed);
            reader.end();
        });
        return events;
    }

    private static String event(String object) {
        return "{\"type\":\"MODIFIED\",\"object\":" + object + "}\n";
    }

    private static String queue(String name, String arguments) {
        return """
                {"metadata": {"annotations": {"other": "x", "warrener.dev/declared": "{}"}, "finalizers": ["ours"],
                              "name": "%s", "namespace": "team", "resourceVersion": "7"},
                 "spec": {"arguments": %s, "deletionPolicy": "retain", "name": "orders"},
                 "status": {"observedGeneration": 1}}""".formatted(name, arguments);
    }
}
