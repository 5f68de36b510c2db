package dev.warrener.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Fuzzing;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.Mutant;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Statuses;
import dev.warrener.topology.model.TopologyKind;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.stream.SuperStreams;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.node.ObjectNode;

/** These are read as the watch delivers a resource, where a failure would not be that resource's alone. */
class TopologyNotesFuzzTest extends Fuzzing {
    private static final List<Resource> RESOURCES = List.of(
            Samples.resource("Queue", "", "name: q, type: quorum, deleteIfEmpty: true, arguments: {x-max-length: 1}"),
            Samples.resource("Binding", "", "source: e, destination: q, routingKey: k, arguments: {a: [1.5]}"),
            Samples.resource("Permission", "", "vhost: v, user: u, permissions: {read: a}"),
            Samples.resource("Shovel", "", "name: s, uriSecret: {name: s}, srcDeleteAfter: '5', reconnectDelay: 1"),
            Samples.resource("Vhost", "", "name: v, tags: [a], limits: {queues: 1}"));
    private static final ObjectNode FOOTPRINT = Manifests.parseOne("""
            {uid: u, kind: RabbitmqCluster, namespace: shop, name: mq, since: 1, heldSince: ['2026-01-01T00:00:00Z'],
              run: {generation: 1, confirmed: true}, inherited: 1, passwordFrom: a}
            """);
    private static final ObjectNode STATUS = Manifests.parseOne("""
            observedGeneration: 1
            username: u
            claims: {uid: u, objects: [{nameHash: a, since: '2026-01-01T00:00:00Z', brokerHash: b}]}
            partitions: [s-0, s-1]
            conditions: [{type: Ready, status: 'True', message: m, lastTransitionTime: '2026-01-01T00:00:00Z'}]
            """);

    @Property(seed = "1", tries = 5 * TRIES)
    void whatAResourceHasDeclared(@ForAll("mutants") Mutant mutant) {
        Resource valid = mutant.named(RESOURCES);
        ObjectNode stored = FOOTPRINT.deepCopy();
        stored.putArray("keys").add(Json.trees(valid.named().orElseThrow().key()));

        reads(mutant, valid, tree -> annotate(tree, ManagedObjects.ANNOTATION, spoilt(mutant, stored.toString())));
    }

    @Property(seed = "1", tries = 3 * TRIES)
    void whatAVhostProtects(@ForAll("mutants") Mutant mutant) {
        String text = """
                {"everyQueue": true, "retained": [%1$s], "guarded": [%1$s]}
                """.formatted(Json.tree(ObjectType.QUEUES.of("v", "q")));
        ObjectNode vhost = Json.object();
        annotate(vhost, Protections.ANNOTATION, spoilt(mutant, text));

        survives(mutant, () -> {
            Protections read = Protections.of(KubeObject.of(TopologyKinds.QUEUE.kind(), vhost));
            read.text();
            read.objects().forEach(TopologyNotesFuzzTest::use);
        });
    }

    @Property(seed = "1", tries = 3 * TRIES)
    void theStatusAndTheSpec(@ForAll("mutants") Mutant mutant) {
        reads(
                mutant,
                mutant.named(RESOURCES),
                tree -> tree.set("status", mutant.tree(STATUS)).set("spec", mutant.tree(tree.path("spec"))));
    }

    @Property(seed = "1", tries = 2 * TRIES)
    void aSuperStream(@ForAll("mutants") Mutant mutant) {
        ObjectNode valid = Manifests.parseOne("""
                spec: {name: s, partitions: 2, routingKeys: ['0', '1'], rabbitmqClusterReference: {name: mq}}
                """);
        KubeObject stream = KubeObject.of(TopologyKinds.SUPER_STREAM, mutant.tree(valid.set("status", STATUS)));

        survives(
                mutant,
                () -> SuperStreams.flawOf(stream)
                        .ifPresent(flaw -> assertThat(flaw.message()).isNotBlank()));
    }

    @Example
    void aResourceWithNoSpecIsAFlaw() {
        for (TopologyKind<?> kind : TopologyKinds.ALL) {
            KubeObject bare = KubeObject.of(kind.kind(), Manifests.parseOne("metadata: {name: it, namespace: shop}"));
            assertThat(Resource.of(kind, bare).flaw()).as(kind.kind().name()).isPresent();
        }
    }

    private static void reads(Mutant mutant, Resource valid, Consumer<ObjectNode> spoil) {
        ObjectNode tree = valid.object().tree();
        tree.withObjectProperty("metadata").put("uid", "u").put("generation", 1);
        spoil.accept(tree);
        KubeObject object = KubeObject.of(valid.ref().kind(), tree);

        survives(mutant, () -> {
            Resource resource = Resource.of(valid.kind(), object);
            resource.claimed().forEach(TopologyNotesFuzzTest::use);
            resource.managed().ifPresent(managed -> managed.text("u"));
            ObjectNode status = Statuses.next(object, ReadyState.ready(""), List.of(), Json.object(), Instant.EPOCH);
            assertThat(Statuses.isReady(status, 1)).isTrue();
            assertThat(resource.named().isPresent() || resource.flaw().isPresent())
                    .as("it names an object or a flaw")
                    .isTrue();
        });
    }

    private static void use(ObjectKey object) {
        assertThat(object.toString()).isNotBlank();
        if (object.flaw().isEmpty()) {
            assertThat(object.read()).isNotNull();
        }
    }

    private static String spoilt(Mutant mutant, String json) {
        return mutant.oneIn(4)
                ? mutant.text(json)
                : mutant.tree(Json.parse(json.getBytes(UTF_8))).toString();
    }

    private static void annotate(ObjectNode object, String key, String value) {
        object.withObject("/metadata/annotations").put(key, value);
    }
}
