package dev.warrener.cluster;

import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.PreviousReconciles;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.cache.Change;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Tells the changes that could alter a plan from those that cannot. It only saves reconciles: one that it lets through
 * needlessly still writes nothing.
 */
final class EventFilter {
    private EventFilter() {}

    /**
     * What changed, in a word or two; empty if nothing that matters did.
     *
     * @param previous what earlier reconciles of the cluster have left
     */
    static Optional<String> of(Change change, PreviousReconciles previous) {
        if (!change.before().flatMap(KubeObject::setAside).equals(change.after().flatMap(KubeObject::setAside))) {
            return Optional.of(change.latest().setAside().isPresent() ? "was set aside" : "can be read again");
        }
        if ((previous.awaitsOnlyReadiness() && isOrdinaryStage(change))
                || (previous.isCreating() && isPartOfCreation(change))) {
            return Optional.empty();
        }
        if (change.before().isEmpty() || change.after().isEmpty()) {
            return Optional.of(change.before().isEmpty() ? "appeared" : "disappeared");
        }
        KubeObject before = change.before().get();
        KubeObject after = change.after().get();
        if (!before.meta().uid().equals(after.meta().uid())) {
            return Optional.of("was replaced");
        }
        if (before.meta().deleting() != after.meta().deleting()) {
            return Optional.of("is being deleted");
        }
        Kind kind = after.ref().kind();
        if (kind.equals(Kind.POD)) {
            return pod(BrokerPod.of(before), BrokerPod.of(after));
        }
        if (kind.equals(Kind.CLAIM)) {
            return claim(before, after);
        }
        return kind.equals(Kind.RABBITMQ_CLUSTER)
                ? cluster(before.meta(), after.meta())
                : child(before, after, previous::mayBeOwnKey);
    }

    /** The reconcile that makes these changes plans again after each, and so needs no other to follow it. */
    private static boolean isPartOfCreation(Change change) {
        Kind kind = change.latest().ref().kind();
        if (change.before().isEmpty()) {
            // A budget that no cluster controls concerns every cluster of its namespace.
            return Names.CHILD_KINDS.contains(kind)
                    && change.latest().meta().controller().isPresent();
        }
        Meta before = change.before().get().meta();
        Meta after = change.latest().meta();
        return kind.equals(Kind.RABBITMQ_CLUSTER)
                && change.after().isPresent()
                && before.uid().equals(after.uid())
                && before.generation() == after.generation();
    }

    /** Whether a pod that is not ready has merely taken the next step in stopping or starting. */
    private static boolean isOrdinaryStage(Change change) {
        if (!change.latest().ref().kind().equals(Kind.POD)) {
            return false;
        }
        BrokerPod after = BrokerPod.of(change.latest());
        if (change.before().isEmpty()) {
            return isUneventful(after) && !after.startedEmpty();
        }
        BrokerPod before = BrokerPod.of(change.before().get());
        return isUneventful(before)
                && isUneventful(after)
                && before.uid().equals(after.uid())
                && before.owner().equals(after.owner())
                && before.stopping() == after.stopping()
                && before.skipsPreStop() == after.skipsPreStop()
                && before.startedEmpty() == after.startedEmpty();
    }

    private static boolean isUneventful(BrokerPod pod) {
        return !pod.ready() && pod.startFailure().isEmpty();
    }

    private static Optional<String> cluster(Meta before, Meta after) {
        if (before.generation() != after.generation()) {
            return Optional.of("spec changed");
        }
        boolean same =
                !keysDiffer(before, after, key -> true) && before.finalizers().equals(after.finalizers());
        return same ? Optional.empty() : Optional.of("metadata changed");
    }

    private static Optional<String> pod(BrokerPod before, BrokerPod after) {
        if (before.ready() != after.ready()) {
            return Optional.of(after.ready() ? "became ready" : "is no longer ready");
        }
        return before.equals(after) ? Optional.empty() : Optional.of("state changed");
    }

    /** Binding takes several writes, and so does an expansion. Only the last of them alters a plan. */
    private static Optional<String> claim(KubeObject before, KubeObject after) {
        if (keysDiffer(before.meta(), after.meta(), key -> key.startsWith("warrener.dev/"))
                || !before.owners().equals(after.owners())) {
            return Optional.of("metadata changed");
        }
        VolumeClaim earlier = VolumeClaim.of(before);
        return earlier.isBound() && !earlier.equals(VolumeClaim.of(after))
                ? Optional.of("size changed")
                : Optional.empty();
    }

    private static Optional<String> child(KubeObject before, KubeObject after, Predicate<String> isOwnKey) {
        if (keysDiffer(before.meta(), after.meta(), isOwnKey)
                || !before.meta().controller().equals(after.meta().controller())) {
            return Optional.of("metadata changed");
        }
        // Of a StatefulSet's status only these matter, since readiness is read from the pods.
        JsonNode earlier = before.status();
        JsonNode later = after.status();
        if (Stream.of("observedGeneration", "updateRevision")
                .anyMatch(field -> !earlier.path(field).equals(later.path(field)))) {
            return Optional.of("revision changed");
        }
        return before.hasContentOf(after) ? Optional.empty() : Optional.of("content changed");
    }

    private static boolean keysDiffer(Meta before, Meta after, Predicate<String> matters) {
        return differ(before.labels(), after.labels(), matters)
                || differ(before.annotations(), after.annotations(), matters);
    }

    private static boolean differ(Map<String, String> before, Map<String, String> after, Predicate<String> matters) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .anyMatch(key -> matters.test(key) && !Objects.equals(before.get(key), after.get(key)));
    }
}
