package dev.warrener.cluster.plan;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Placement;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.health.ReadNodeStatuses;
import dev.warrener.cluster.membership.ReadPlacement;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.PlacementReading;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.BrokerSecrets;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays the controller and the API server for the planner, on a clock that moves only when it is told to. */
final class Stage {
    ClusterMemory memory = new ClusterMemory(Fixtures.UID);
    Instant now = Instant.EPOCH;

    /** The spec, but for its replicas. */
    ObjectNode spec = Json.object();

    private final Map<Ref, KubeObject> children = new HashMap<>();
    private final LookupResults lookups = new LookupResults();
    private final ObjectNode metadata = Json.object();
    private final ClusterModel running;
    private JsonNode status = Json.object();

    /** A cluster that has formed with that many nodes. */
    Stage(int size) {
        running = Fixtures.model("replicas: " + size);
        store(StatefulSets.of(running, Optional.empty()));
        store(BrokerSecrets.cookie(running, "YQ=="));
        store(ConfigMaps.plugins(running));
        setPassword("password");
        annotate(Annotations.VERSION, "4.2.5");
    }

    void restartOperator() {
        memory = new ClusterMemory(Fixtures.UID);
    }

    void storeStatus(Plan plan) {
        status = Json.tree(plan.status().orElseThrow());
    }

    void setPassword(String password) {
        store(BrokerSecrets.defaultUser(running, new Credentials("user", password), Json.object()));
    }

    void scaleByHand(int replicas) {
        ObjectNode statefulSet = children.get(World.NAMES.statefulSet()).tree();
        statefulSet.withObjectProperty("metadata").put("uid", World.STATEFUL_SET_UID);
        statefulSet.withObjectProperty("spec").put("replicas", replicas);
        children.put(World.NAMES.statefulSet(), KubeObject.of(Kind.STATEFUL_SET, statefulSet));
    }

    void delete(Ref child) {
        children.remove(child);
    }

    void annotate(String key, String value) {
        metadata.withObjectProperty("annotations").put(key, value);
    }

    String annotation(String key) {
        return metadata.path("annotations").path(key).asString("");
    }

    boolean has(Ref ref) {
        return children.containsKey(ref);
    }

    JsonNode child(Ref ref) {
        return children.get(ref).tree();
    }

    int replicas() {
        return child(World.NAMES.statefulSet()).at("/spec/replicas").asInt();
    }

    /** Plans once, and makes the lookups or the writes. Restarts and tasks are left to the caller. */
    Plan round(int wanted, List<BrokerPod> pods) {
        ObjectNode resource = Json.object();
        resource.set(
                "metadata",
                metadata.deepCopy().put("name", "mq").put("namespace", "shop").put("uid", Fixtures.UID));
        resource.set("spec", spec.deepCopy().put("replicas", wanted));
        KubeObject cluster = KubeObject.of(Kind.RABBITMQ_CLUSTER, resource.set("status", status));
        Snapshot snapshot = Snapshot.of(
                cluster, children, pods, List.of(), List.of(), true, lookups, memory, GeneratedCredentials.draw(), now);
        Plan plan = Planner.plan(snapshot, Fixtures.settings());
        plan.lookups().forEach(lookup -> Fixtures.findNothing(lookup, snapshot));
        plan.actions().forEach(this::write);
        return plan;
    }

    void storeStatus(JsonNode written) {
        status = written;
    }

    void annotateChildren(String key, String value) {
        children.replaceAll((ref, child) -> {
            ObjectNode tree = child.tree();
            tree.withObjectProperty("metadata").put("uid", child.meta().uid());
            tree.withObject("/metadata/annotations").put(key, value);
            return KubeObject.of(ref.kind(), tree);
        });
    }

    List<BrokerTask> openTasks(Plan plan) {
        return plan.tasks().stream()
                .filter(task -> !memory.brokers().isDone(task.id()))
                .toList();
    }

    void succeed(BrokerTask task) {
        memory.brokers().setResult(task.id(), Optional.empty());
    }

    void report(ReadNodeStatuses statuses, Map<String, NodeReport> reports) {
        report(statuses, reports, new LogCheck.NotNeeded());
    }

    void report(ReadNodeStatuses task, Map<String, NodeReport> reports, LogCheck logs) {
        memory.brokers()
                .setStatuses(task.result(now, Map.copyOf(reports), false, Optional.empty(), Optional.empty(), logs));
    }

    /** Gives the first nodes claims that are bound. */
    void claims(int count) {
        claims(count, "10Gi");
    }

    void claims(int count, String size) {
        IntStream.range(0, count).forEach(ordinal -> claim(ordinal, size));
    }

    void claim(int ordinal, String size) {
        ObjectNode claim = Fixtures.yaml("""
                    metadata:
                      name: persistence-mq-server-%1$d
                      uid: claim-%1$d
                      namespace: shop
                      ownerReferences: [{kind: RabbitmqCluster, name: mq, uid: %2$s}]
                    spec: {volumeName: volume, resources: {requests: {storage: %3$s}}}
                    status: {phase: Bound, capacity: {storage: %3$s}}
                    """.formatted(ordinal, Fixtures.UID, size));
        KubeObject object = KubeObject.of(Kind.CLAIM, claim);
        children.put(object.ref(), object);
    }

    /** As {@code kubectl replace} does. */
    void dropAnnotations() {
        metadata.remove("annotations");
    }

    void report(ReadPlacement take, Placement placement) {
        memory.brokers()
                .placements()
                .setPlacement(new PlacementReading(take.scope(), now, Optional.of(placement), Optional.empty()));
    }

    private void write(Action action) {
        if (action instanceof Action.PatchMetadata mark && mark.target().kind().equals(Kind.CLAIM)) {
            ObjectNode claim = mark.object().tree();
            claim.withObjectProperty("metadata").put("uid", mark.object().meta().uid());
            claim.withObject("/metadata/annotations")
                    .setAll(mark.metadata().deepCopy().withObjectProperty("annotations"))
                    .removeNulls();
            children.put(mark.target(), KubeObject.of(Kind.CLAIM, claim));
        } else if (action instanceof Action.Delete delete) {
            children.remove(delete.target());
        } else if (action instanceof Action.PatchMetadata mark) {
            ObjectNode patch = mark.metadata().deepCopy();
            metadata.withObjectProperty("annotations")
                    .setAll(patch.withObjectProperty("annotations"))
                    .removeNulls();
            metadata.setAll(patch.remove(List.of("annotations")));
        } else if (action instanceof Action.Propose propose && propose.proposal() instanceof Proposal.Apply apply) {
            store(apply.desired());
        } else if (action instanceof Action.Propose propose && propose.proposal() instanceof Proposal.Create create) {
            store(Desired.of(create.target().kind(), create.object()));
        }
    }

    private void store(Desired desired) {
        ObjectNode object = desired.body();
        object.withObjectProperty("metadata").put("uid", World.STATEFUL_SET_UID);
        object.putObject("status").put("updateRevision", "new");
        children.put(desired.ref(), KubeObject.of(desired.ref().kind(), object));
    }
}
