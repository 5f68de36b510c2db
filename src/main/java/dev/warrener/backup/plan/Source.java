package dev.warrener.backup.plan;

import dev.warrener.api.Condition;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.job.BrokerTemplate;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The cluster that a backup reads.
 *
 * @param pods those of its StatefulSet, by ordinal
 */
public record Source(KubeObject cluster, StatefulSetView statefulSet, List<Pod> pods) {
    /** A broker's pod, and the Kubernetes node that it is on. */
    public record Pod(BrokerPod broker, String node) {}

    /** Empty if the cluster does not control that StatefulSet. */
    public static Optional<Source> of(KubeObject cluster, KubeObject statefulSet, List<KubeObject> labelledPods) {
        Names names = Names.of(cluster.ref());
        List<Pod> pods = labelledPods.stream()
                .filter(pod -> pod.meta().isControlledBy(statefulSet)
                        && names.ordinalOf(pod.name()).isPresent())
                .map(pod -> new Pod(BrokerPod.of(pod), Json.text(pod.tree(), "/spec/nodeName")))
                .sorted(Comparator.comparing(pod -> pod.broker().ordinal()))
                .toList();
        return Optional.of(new Source(cluster, StatefulSetView.of(statefulSet), pods))
                .filter(unused -> statefulSet.meta().isControlledBy(cluster));
    }

    Names names() {
        return Names.of(cluster.ref());
    }

    BrokerTemplate template() {
        return BrokerTemplate.of(statefulSet.template());
    }

    public List<BrokerPod> running() {
        return pods.stream().map(Pod::broker).filter(BrokerPod::isUp).toList();
    }

    List<Pod> ready() {
        return pods.stream().filter(pod -> pod.broker().ready()).toList();
    }

    boolean isAllReady() {
        return !pods.isEmpty() && pods.size() == statefulSet.replicas() && ready().size() == pods.size();
    }

    List<String> volumes() {
        return statefulSet.claimTemplates().stream().map(ClaimTemplates::nameOf).toList();
    }

    /** Why the volumes cannot be copied, if they cannot. */
    Optional<String> whyNoMessages() {
        if (volumes().stream().noneMatch(name -> template().dataFolder().startsWith(name + "/"))) {
            return Optional.of("The cluster keeps its data in no claim, so only its definitions can be backed up");
        }
        return Optional.of(
                        "The cluster's volumes are ReadWriteOncePod, so no Job can read them. Only its definitions can be backed up")
                .filter(unused -> statefulSet.claimTemplates().toString().contains("\"ReadWriteOncePod\""));
    }

    /** What the cluster's own status says that it is doing. */
    String doing() {
        return Conditions.in(cluster.status(), "Ready")
                .map(Condition::message)
                .map(message -> " It says: " + message)
                .orElse("");
    }
}
