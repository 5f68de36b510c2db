package dev.warrener.cluster.plan;

import static dev.warrener.cluster.plan.World.NAMES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.storage.StatefulSetReplacement;
import dev.warrener.cluster.template.KeptTemplate;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.cluster.validate.Unapproved;
import dev.warrener.kube.Json;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.testing.Cost;
import dev.warrener.testing.Fuzzing;
import dev.warrener.testing.HostileJson;
import dev.warrener.testing.Mutant;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whoever may edit a cluster or its children may write anything into what we store on them. */
class AnnotationsFuzzTest extends Fuzzing {
    private static final Map<String, String> TEXTS = Map.of(
            Annotations.VERSION, "4.2.5",
            Annotations.NEWEST_STARTED, "4.2.0",
            Annotations.BEFORE_ZERO, "3",
            Annotations.LEAVING, "2",
            Annotations.DATA_ID, Fixtures.UID + " data claim-0 claim-1",
            Annotations.LAST_IMAGE, Fixtures.IMAGE,
            Annotations.FORCE_IMAGE, Fixtures.IMAGE,
            Annotations.REBALANCE_NEEDED, "2026-01-01T00:00:00Z",
            Annotations.PLUGINS_UPDATED, "2026-01-01T00:00:00Z",
            Annotations.CONFIG_UPDATED, "2026-01-01T00:00:00Z");

    /** Three nodes that have come to rest, so that what is stored is what the operator writes. */
    private static final class Settled extends WithPlannedCluster {
        Settled() {
            cluster(3);
            stage.claims(3);
            settle(3);
        }

        /** No reader takes an annotation from the wrong object, so it can go on all of them at once. */
        void store(String key, String value) {
            stage.annotate(key, value);
            stage.annotateChildren(key, value);
        }

        ObjectNode statefulSet() {
            return (ObjectNode) stage.child(NAMES.statefulSet());
        }
    }

    @Property(seed = "1", tries = TRIES)
    void annotationsThatHoldText(@ForAll("mutants") Mutant mutant) throws IllegalAccessException {
        String key = mutant.named(keys());
        plansWith(mutant, cluster -> {
            String valid = TEXTS.getOrDefault(key, cluster.stage.annotation(key));
            cluster.store(key, mutant.text(valid));
        });
    }

    @Property(seed = "1", tries = TRIES)
    void annotationsThatHoldJson(@ForAll("mutants") Mutant mutant) {
        String key = mutant.named(List.of(
                LastGoodSpec.ANNOTATION,
                Annotations.KEPT_TEMPLATE,
                StatefulSetReplacement.ANNOTATION,
                Annotations.UNAPPROVED,
                Annotations.NEWCOMERS));
        plansWith(mutant, cluster -> {
            ObjectNode spoilt = mutant.tree(validValue(key, cluster));
            cluster.store(key, key.equals(Annotations.NEWCOMERS) ? spoilt.toString() : AnnotationCodec.pack(spoilt));
            // A template is kept only in place of another.
            cluster.store(Annotations.TEMPLATE_HASH, "of-an-earlier-release");
        });
    }

    @Property(seed = "1", tries = TRIES / 2)
    void theStatus(@ForAll("mutants") Mutant mutant) {
        plansWith(mutant, cluster -> {
            ObjectNode status = Json.tree(cluster.plan.status().orElseThrow());
            status.putArray("deprecatedFeaturesUsed").add("transient_nonexcl_queues");
            status.putArray("refusals")
                    .addObject()
                    .put("field", "spec.image")
                    .put("reason", "UpgradeBlocked")
                    .put("message", "it waits");
            cluster.stage.storeStatus(mutant.tree(status));
        });
    }

    @Example
    void aStoredTemplateOrStatefulSetOfTheWrongShapeIsNone() {
        Settled cluster = new Settled();
        ObjectNode kept = (ObjectNode) validValue(Annotations.KEPT_TEMPLATE, cluster);
        ObjectNode withoutText = kept.deepCopy();
        withoutText.withObjectProperty("files").putNull("userDefinedConfiguration.conf");
        kept.withObjectProperty("template").put("metadata", 1);
        ObjectNode replacement = (ObjectNode) validValue(StatefulSetReplacement.ANNOTATION, cluster);
        replacement.withObject("/successor/metadata").put("creationTimestamp", "soon");

        cluster.store(StatefulSetReplacement.ANNOTATION, AnnotationCodec.pack(replacement));
        cluster.settle(3);

        assertThat(cluster.stage.annotation(StatefulSetReplacement.ANNOTATION)).isEmpty();
        assertThat(AnnotationCodec.unpack(AnnotationCodec.pack(kept), KeptTemplate.class))
                .isEmpty();
        assertThat(AnnotationCodec.unpack(AnnotationCodec.pack(withoutText), KeptTemplate.class))
                .isEmpty();
    }

    @Example
    void whatUnfoldsPastALimitIsNoValue() throws IOException {
        for (String piece : List.of(" ", "[", "{},", "9", "a")) {
            String start = piece.equals("a") ? "{\"image\":\"" : "{\"more\":[";
            String bomb = packed(start, piece.repeat(1 << 16), 40);
            Cost.isCapped(() ->
                    assertThat(AnnotationCodec.unpack(bomb, Unapproved.class)).isEmpty());
        }
        assertThat(AnnotationCodec.unpack(packed("", HostileJson.nested(9_000), 1), Unapproved.class))
                .isEmpty();
    }

    private static void plansWith(Mutant mutant, Consumer<Settled> spoil) {
        Settled cluster = new Settled();
        spoil.accept(cluster);
        int wanted = mutant.named(List.of(3, 3, 0, 1, 5));
        if (mutant.named(List.of("present", "present", "deleted")).equals("deleted")) {
            cluster.stage.delete(NAMES.statefulSet());
        }
        cluster.stage.restartOperator();

        survives(mutant, () -> cluster.settle(wanted));
    }

    private static JsonNode validValue(String key, Settled cluster) {
        return switch (key) {
            case LastGoodSpec.ANNOTATION -> {
                ObjectNode accepted = AnnotationCodec.unpack(cluster.stage.annotation(key), ObjectNode.class)
                        .orElseThrow();
                yield accepted.set("spec", Fixtures.yaml("""
                        replicas: 3
                        persistence: {storage: 10Gi}
                        resources: {limits: {memory: 1Gi}}
                        tolerations: [{key: a}]
                        rabbitmq: {additionalPlugins: [rabbitmq_shovel], additionalConfig: heartbeat = 31}
                        override: {statefulSet: {spec: {template: {spec: {containers: [{name: rabbitmq, env: [{name: A}]}]}}}}}
                        """));
            }
            case Annotations.KEPT_TEMPLATE ->
                Json.tree(new KeptTemplate(
                        cluster.statefulSet().withObject("/spec/template"),
                        Map.of("userDefinedConfiguration.conf", "heartbeat = 31"),
                        "hash",
                        "new",
                        true));
            case StatefulSetReplacement.ANNOTATION -> {
                ObjectNode successor = StatefulSets.of(Fixtures.model("replicas: 3"), Optional.empty())
                        .body();
                successor.withObjectProperty("metadata").put("creationTimestamp", "2026-01-01T00:00:00Z");
                JsonNode owners = Fixtures.yaml("{manager: warrener, operation: Apply, fieldsV1: {'f:spec': {}}}");
                yield Json.tree(new StatefulSetReplacement(
                        World.STATEFUL_SET_UID, successor, Json.array().add(owners)));
            }
            case Annotations.UNAPPROVED -> Json.tree(new Unapproved(1, Fixtures.IMAGE));
            default -> Fixtures.yaml("{added: [2], returned: [1], strays: [0], vacated: [2], seen: [pod-1]}");
        };
    }

    /** By reflection, so that a new annotation is fuzzed too. */
    private static List<String> keys() throws IllegalAccessException {
        List<String> keys = new ArrayList<>(
                List.of(LastGoodSpec.ANNOTATION, StatefulSetReplacement.ANNOTATION, "warrener.dev/applied-hash"));
        for (Field field : Annotations.class.getFields()) {
            keys.add((String) field.get(null));
        }
        return keys.stream().sorted().toList();
    }

    private static String packed(String start, String block, int times) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(start.getBytes(UTF_8));
            out.write(block.repeat(times).getBytes(UTF_8));
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }
}
