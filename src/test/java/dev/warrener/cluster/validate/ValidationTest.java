package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.podOverride;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.kube.Json;
import dev.warrener.runtime.AnnotationCodec;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Anyone who may edit a cluster can write its last good spec, so that gets no more trust than the spec itself. */
class ValidationTest {
    private static final ObjectNode PRIVILEGED = podOverride("hostPID: true");

    @Test
    void aForgedLastGoodSpecRunsNoPod() {
        ValidatedSpec validated = decide(PRIVILEGED, PRIVILEGED);

        assertThat(validated.canRunPods()).isFalse();
        assertThat(validated.refusals()).map(Refusal::reason).containsExactly("PrivilegedOverride");
    }

    @Test
    void theSameSpecRunsOnceTheAdministratorAllowsIt() {
        assertThat(decide(PRIVILEGED, PRIVILEGED, Privilege.HOST_PID).canRunPods())
                .isTrue();
    }

    @Test
    void aRefusedFieldDoesNotFallBackToAForgedValue() {
        ValidatedSpec validated = decide(
                podOverride("containers: [{name: s, image: s, securityContext: {privileged: true}}]"),
                podOverride("containers: [{name: no-image}]"));

        assertThat(validated.canRunPods()).isFalse();
        assertThat(validated.refusals()).map(Refusal::reason).containsExactly("PrivilegedOverride", "InvalidValue");
    }

    @Test
    void aHarmlessSpecReplacesAForgedOne() {
        ValidatedSpec validated = decide(PRIVILEGED, Json.object());

        assertThat(validated.canRunPods()).isTrue();
        assertThat(PodTemplates.of(validated.model().orElseThrow()).path("spec").has("hostPID"))
                .isFalse();
    }

    @Test
    void hugeConfigIsRefusedUnreadAndTheRestGoesAhead() {
        ValidatedSpec validated = decide(
                Json.object(),
                Fixtures.config("additionalConfig", "not a setting\n".repeat(100_000))
                        .put("image", "newer"));

        assertThat(validated.refusals()).singleElement().satisfies(refusal -> {
            assertThat(refusal.field()).isEqualTo("spec.rabbitmq.additionalConfig");
            assertThat(refusal.message()).contains("longer than the limit");
        });
        assertThat(validated.canRunPods()).isTrue();
        assertThat(validated.model().orElseThrow().image()).isEqualTo("newer");
    }

    @Test
    void manyChangesToAHugeSpecAreHeldTogether() {
        ObjectNode wanted = podOverride("containers: [{name: rabbitmq}]");
        ArrayNode variables = wanted.withArray("/override/statefulSet/spec/template/spec/containers/0/env");
        IntStream.range(0, 3000)
                .forEach(number ->
                        variables.addObject().put("name", "V" + number).put("value", "v"));
        IntStream.range(0, 60)
                .forEach(number -> wanted.withObject("/service/nodePorts").put("p" + number, 30_000));

        ValidatedSpec validated = decide(Json.object(), wanted);

        assertThat(validated.refusals())
                .hasSize(3)
                .allMatch(refusal -> refusal.field().contains("nodePorts.p"));
        assertThat(PodTemplates.of(validated.model().orElseThrow()).toString()).doesNotContain("V2999");
    }

    @Test
    void thousandsOfContainersAreRefusedUnrendered() {
        ObjectNode wanted = podOverride("containers: []");
        ArrayNode containers = wanted.withArray("/override/statefulSet/spec/template/spec/containers");
        IntStream.range(0, 3000).forEach(number -> containers.addObject().put("name", "c" + number));

        assertThat(decide(Json.object(), wanted).refusals())
                .map(Refusal::message)
                .containsExactly("this list may have at most 100 entries. Shorten it");
    }

    private static ValidatedSpec decide(ObjectNode lastGood, ObjectNode wanted, Privilege... allowed) {
        ObjectNode metadata = Json.object();
        metadata.putObject("annotations")
                .put(
                        LastGoodSpec.ANNOTATION,
                        AnnotationCodec.pack(LastGoodSpec.of(Fixtures.UID, lastGood, Fixtures.DEFAULTS)));
        Snapshot snapshot = Fixtures.snapshot(Fixtures.cluster(metadata, wanted));
        return Fixtures.validate(snapshot, Fixtures.settings(allowed), Optional.empty());
    }
}
