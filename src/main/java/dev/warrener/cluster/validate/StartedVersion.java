package dev.warrener.cluster.validate;

import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Ownership;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Which release has had its hands on the data. Pods and the status are evidence. Annotations travel with manifests, so
 * they count only as far as the StatefulSet bears them out.
 */
final class StartedVersion {
    private StartedVersion() {}

    /** The newest series that a broker's container has run. Even a boot that fails may have migrated the data. */
    static Optional<Version> newestSeries(Snapshot snapshot) {
        Optional<JsonNode> statefulSet = statefulSet(snapshot).map(KubeObject::tree);
        if (statefulSet.isEmpty() && snapshot.pods().isEmpty() && !hasClaims(snapshot)) {
            return Optional.empty();
        }
        List<Version> known = new ArrayList<>(reported(snapshot));
        Optional<Version> template =
                statefulSet.map(StatefulSets::brokerImageIn).flatMap(StartedVersion::seriesOf);
        boolean stopped = statefulSet
                .filter(live -> live.at("/spec/replicas").asInt(1) == 0)
                .isPresent();
        // Upstream's CRD has no status.version.
        if (known.isEmpty() && stopped && hasClaims(snapshot)) {
            template.ifPresent(known::add);
        }
        // With no pod to look at, the claims tell what ran last, also to a cluster that is restored over them.
        if (stopped || statefulSet.isEmpty()) {
            imagesOfClaims(snapshot).forEach(image -> seriesOf(image).ifPresent(known::add));
        }
        imagesThatRan(snapshot).forEach(image -> seriesOf(image).ifPresent(known::add));
        Stream.of(Annotations.VERSION, Annotations.NEWEST_STARTED)
                .flatMap(key -> snapshot.cluster().meta().annotation(key).flatMap(Version::parse).stream())
                .map(StartedVersion::series)
                .filter(stored -> template.filter(StartedVersion::isRelease)
                        .orElse(stored)
                        .isAtLeast(stored))
                .forEach(known::add);
        return known.stream().max(Version::compareTo);
    }

    /** An image of that series which this cluster has been given. */
    static Optional<String> imageOf(Version series, Snapshot snapshot) {
        return Stream.of(templateImage(snapshot).stream(), imagesThatRan(snapshot), imagesOfClaims(snapshot))
                .flatMap(images -> images)
                .filter(image -> seriesOf(image).equals(Optional.of(series)))
                .findFirst();
    }

    static Optional<String> templateImage(Snapshot snapshot) {
        return statefulSet(snapshot).map(found -> StatefulSets.brokerImageIn(found.tree()));
    }

    /** Whether any broker is known to have finished a boot. */
    static boolean hasServed(Snapshot snapshot) {
        return !reported(snapshot).isEmpty()
                || snapshot.cluster().meta().annotation(Annotations.VERSION).isPresent()
                || snapshot.pods().stream().anyMatch(BrokerPod::ready);
    }

    static Optional<Version> seriesOf(String image) {
        return Version.ofImage(image).map(StartedVersion::series);
    }

    static Version series(Version version) {
        return new Version(version.major(), version.minor(), 0);
    }

    /** An image of the user's own may have a tag, such as 1.2, that counts something else. */
    static boolean isRelease(Version series) {
        return series.major() >= 3;
    }

    private static List<Version> reported(Snapshot snapshot) {
        return Stream.of(Json.text(snapshot.cluster().status(), "/version").split(", "))
                .flatMap(version -> Version.parse(version).stream())
                .map(StartedVersion::series)
                .toList();
    }

    /** The claims of a deleted cluster are left out, unless they have been retained. */
    private static Stream<String> imagesOfClaims(Snapshot snapshot) {
        return snapshot.claims().stream()
                .filter(claim -> !claim.meta().deleting())
                .filter(claim -> snapshot.owns(claim) || !isOfACluster(claim))
                .flatMap(claim -> claim.meta().annotation(Annotations.LAST_IMAGE).stream());
    }

    private static boolean isOfACluster(KubeObject claim) {
        return claim.owners().stream()
                .anyMatch(owner -> Json.text(owner, "/kind").equals(Kind.RABBITMQ_CLUSTER.name()));
    }

    private static Stream<String> imagesThatRan(Snapshot snapshot) {
        return snapshot.pods().stream()
                .filter(pod -> (pod.hasRun() || pod.ready()) && isOurs(pod, snapshot))
                .map(pod -> pod.origin().image());
    }

    /** The pods of an earlier cluster of this name may still be stopping, and so may those of a deleted StatefulSet. */
    private static boolean isOurs(BrokerPod pod, Snapshot snapshot) {
        return pod.owner().isEmpty()
                || statefulSet(snapshot).filter(pod::isRunBy).isPresent()
                || snapshot.claims().stream()
                        .anyMatch(claim -> claim.name().endsWith("-" + pod.name()) && snapshot.owns(claim));
    }

    private static boolean hasClaims(Snapshot snapshot) {
        return snapshot.claims().stream().anyMatch(claim -> !claim.meta().deleting());
    }

    private static Optional<KubeObject> statefulSet(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.children().get(snapshot.names().statefulSet()))
                .filter(found -> Ownership.of(found, snapshot.cluster()).mayWrite());
    }
}
