package dev.warrener.cluster;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.InheritedSettings;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.cluster.validate.Validation;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the pure parts of the controller are given, for a cluster called mq in the namespace shop. */
public final class Fixtures {
    public static final String UID = "uid-1";
    public static final String IMAGE = "rabbitmq:4.2.5-management";
    public static final ClusterSettings.Defaults DEFAULTS =
            new ClusterSettings.Defaults(IMAGE, List.of(), "updater:1", false);

    private Fixtures() {}

    public static ObjectNode yaml(String text) {
        return Manifests.parseOne(text);
    }

    public static KubeObject cluster(ObjectNode metadata, ObjectNode spec) {
        ObjectNode cluster = Json.object();
        cluster.set(
                "metadata", metadata.put("name", "mq").put("namespace", "shop").put("uid", UID));
        return KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster.set("spec", spec));
    }

    public static ClusterModel model(String spec) {
        return model(yaml(spec));
    }

    public static ClusterModel model(ObjectNode spec) {
        return model(Json.object(), spec);
    }

    public static ClusterModel model(ObjectNode metadata, ObjectNode spec) {
        ObjectNode complete = Json.object().put("image", IMAGE).setAll(spec);
        return ClusterModel.of(cluster(metadata, spec), Json.bind(complete, ClusterSpec.class), InheritedSettings.NONE);
    }

    /** A spec with one of the text fields under {@code rabbitmq}. */
    public static ObjectNode config(String field, String text) {
        ObjectNode spec = Json.object();
        spec.putObject("rabbitmq").put(field, text);
        return spec;
    }

    /** A spec that overrides the pod spec. */
    public static ObjectNode podOverride(String podSpec) {
        ObjectNode spec = Json.object();
        spec.withObject("/override/statefulSet/spec/template").set("spec", yaml(podSpec));
        return spec;
    }

    public static ClusterSettings settings(Privilege... allowed) {
        return new ClusterSettings(
                DEFAULTS, false, Set.of(allowed), Duration.ofMinutes(1), Duration.ofMinutes(5), true, 1, null, null);
    }

    /** No pod exists, and nothing has been read yet. */
    public static Snapshot snapshot(KubeObject cluster, KubeObject... children) {
        return snapshot(cluster, List.of(), children);
    }

    public static Snapshot snapshot(KubeObject cluster, List<BrokerPod> pods, KubeObject... children) {
        return Snapshot.of(
                cluster,
                Stream.of(children).collect(toMap(KubeObject::ref, child -> child)),
                pods,
                List.of(),
                List.of(),
                true,
                new LookupResults(),
                new ClusterMemory(UID),
                new GeneratedCredentials("cookie", "user", "password"),
                Instant.EPOCH);
    }

    /** Calls a step until it needs no lookup: nothing exists beyond the snapshot, and the server accepts every write. */
    public static <T> T withLookups(Snapshot snapshot, Supplier<T> step) {
        while (true) {
            try {
                return step.get();
            } catch (Lookup.Needed needed) {
                needed.lookups().forEach(lookup -> findNothing(lookup, snapshot));
            }
        }
    }

    public static void findNothing(Lookup lookup, Snapshot snapshot) {
        if (lookup instanceof Lookup.Read read) {
            snapshot.lookups().read(read.ref(), Optional.empty());
        } else if (lookup instanceof Lookup.ReadSecret read) {
            snapshot.lookups().followed(read.secret(), Optional.empty());
        } else if (lookup instanceof Lookup.ListLabelled list) {
            snapshot.lookups().listed(list.kind(), List.of());
        } else if (lookup instanceof Lookup.DryRun dryRun) {
            snapshot.memory().dryRuns().record(dryRun.proposal(), Optional.empty(), Instant.EPOCH);
        }
    }

    public static ValidatedSpec validate(
            Snapshot snapshot, ClusterSettings settings, Optional<KubeObject> statefulSet) {
        return withLookups(snapshot, () -> Validation.decide(snapshot, settings, statefulSet.map(StatefulSetView::of)));
    }

    /** Compares as JSON text would, in which an int and a long are one. */
    public static void assertYaml(JsonNode actual, String expected) {
        assertThat(Json.parse(Json.bytes(actual)))
                .isEqualTo(yaml("value:\n" + expected.indent(2)).path("value"));
    }

    /** For each entry of a list, the named members that it has, with spaces between them. */
    public static List<String> texts(JsonNode list, String... members) {
        return list.valueStream()
                .map(item -> Stream.of(members)
                        .filter(item::hasNonNull)
                        .map(member -> item.path(member).asString())
                        .collect(joining(" ")))
                .toList();
    }
}
