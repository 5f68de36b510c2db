package dev.warrener.cluster.render;

import dev.warrener.broker.NodeShell;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields of a StatefulSet that plans read. The JSON is parsed once and is shared, so nobody may change what the
 * methods return. Binding it to the Kubernetes model instead would take far longer.
 */
public record StatefulSetView(KubeObject object, ObjectNode tree) {
    public static StatefulSetView of(KubeObject object) {
        return new StatefulSetView(object, object.tree());
    }

    public static StatefulSetView ofJson(JsonNode json) {
        return of(KubeObject.of(Kind.STATEFUL_SET, json));
    }

    public Meta meta() {
        return object.meta();
    }

    public int replicas() {
        return tree.at("/spec/replicas").asInt(1);
    }

    /** The revision that new pods get. It is that of an earlier template until the StatefulSet {@link #isObserved}. */
    public Optional<String> updateRevision() {
        return tree.at("/status/updateRevision").stringValueOpt();
    }

    /** Whether the StatefulSet controller has seen the latest change. */
    public boolean isObserved() {
        return tree.at("/status/observedGeneration").asLong(0) >= meta().generation();
    }

    public ObjectNode template() {
        return tree.at("/spec/template") instanceof ObjectNode template ? template : Json.object();
    }

    /** An empty object if the pod template has no such container. */
    public ObjectNode container(String name) {
        return Json.named(template().at("/spec/containers"), name).orElseGet(Json::object);
    }

    public ObjectNode broker() {
        return container(NodeShell.CONTAINER);
    }

    public String brokerImage() {
        return Json.text(broker(), "/image");
    }

    public List<ObjectNode> claimTemplates() {
        return Json.objects(tree.at("/spec/volumeClaimTemplates"));
    }

    public Optional<ObjectNode> claimTemplate(String name) {
        return claimTemplates().stream()
                .filter(found -> ClaimTemplates.nameOf(found).equals(name))
                .findFirst();
    }
}
