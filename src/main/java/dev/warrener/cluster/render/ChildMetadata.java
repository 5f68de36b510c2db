package dev.warrener.cluster.render;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** The labels, annotations and owner that children get from their cluster. */
public final class ChildMetadata {
    public static final String NAME_LABEL = "app.kubernetes.io/name";
    static final String COMPONENT_LABEL = "app.kubernetes.io/component";
    public static final String PART_OF_LABEL = "app.kubernetes.io/part-of";
    public static final String ANY_CHILD = PART_OF_LABEL + "=rabbitmq";

    /** Keys that speak to an operator or a deployment tool about the resource itself. A copy would make a tool prune the child. */
    private static final Pattern NOT_INHERITED = Pattern.compile(
            "(rabbitmq\\.com|warrener\\.dev|(meta\\.)?helm\\.sh|argocd\\.argoproj\\.io|\\w+\\.toolkit\\.fluxcd\\.io"
                    + "|applyset\\.kubernetes\\.io|kapp\\.k14s\\.io)/(?!chart$)");

    public static Map<String, String> selector(Names names) {
        return Map.of(NAME_LABEL, names.cluster());
    }

    public static String selectorText(Names names) {
        return NAME_LABEL + "=" + names.cluster();
    }

    public static Map<String, String> baseLabels(Names names) {
        return new TreeMap<>(
                Map.of(NAME_LABEL, names.cluster(), COMPONENT_LABEL, "rabbitmq", PART_OF_LABEL, "rabbitmq"));
    }

    /** The labels of the brokers' pods that no override can change. */
    static ObjectNode brokerLabels(Names names) {
        return Json.tree(baseLabels(names)).without(COMPONENT_LABEL);
    }

    static ObjectMeta of(ClusterModel model, Ref child) {
        Map<String, String> labels = inherited(model.meta().labels(), key -> key.startsWith("app.kubernetes.io"));
        labels.putAll(baseLabels(model.names()));
        return new ObjectMetaBuilder()
                .withName(child.name())
                .withNamespace(child.namespace())
                .withLabels(labels)
                .withAnnotations(annotations(model))
                .addNewOwnerReference()
                .withApiVersion(Kind.RABBITMQ_CLUSTER.apiVersion())
                .withKind(Kind.RABBITMQ_CLUSTER.name())
                .withName(model.names().cluster())
                .withUid(model.meta().uid())
                .withController(true)
                .withBlockOwnerDeletion(true)
                .endOwnerReference()
                .build();
    }

    static Map<String, String> annotations(ClusterModel model) {
        return inherited(model.meta().annotations(), key -> key.contains("kubernetes.io") || key.contains("k8s.io"));
    }

    /** The user's keys win, except for the two labels by which the operator finds what is its own. */
    static ObjectMeta overridden(ObjectMeta generated, Map<String, String> labels, Map<String, String> annotations) {
        Map<String, String> allowed = new HashMap<>(labels);
        allowed.keySet().removeAll(Set.of(NAME_LABEL, PART_OF_LABEL));
        ObjectMetaBuilder metadata = generated.toBuilder();
        return metadata.addToLabels(allowed).addToAnnotations(annotations).build();
    }

    private static Map<String, String> inherited(Map<String, String> own, Predicate<String> excluded) {
        Map<String, String> inherited = new TreeMap<>(own);
        inherited
                .keySet()
                .removeIf(excluded.or(key -> NOT_INHERITED.matcher(key).lookingAt()));
        return inherited;
    }
}
