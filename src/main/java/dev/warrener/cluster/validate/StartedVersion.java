package dev.warrener.cluster.validate;

import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Owners;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the newest release that may have changed the data. Pods and the status are evidence. Annotations are copied
 * along with manifests, so they count only as far as the StatefulSet confirms them.
 */
public final class StartedVersion {

    /** The newest series that a broker's container has run. Even a boot that fails may have migrated the data. */
    public static Optional<Version> newestSeries(Snapshot snapshot) {
        Optional<StatefulSetView> statefulSet = statefulSet(snapshot);
        boolean hasClaims = snapshot.liveClaims().findAny().isPresent();
        if (statefulSet.isEmpty() && snapshot.pods().isEmpty() && !hasClaims) {
            return Optional.empty();
        }
        List<Version> known = new ArrayList<>(reported(snapshot));
        Optional<Version> template =
                statefulSet.map(StatefulSetView::brokerImage).flatMap(StartedVersion::seriesOf);
        boolean stopped = statefulSet.filter(live -> live.replicas() == 0).isPresent();
        // Upstream's CRD has no status.version.
        if (known.isEmpty() && stopped && hasClaims) {
            template.ifPresent(known::add);
        }
        // With no pod to look at, the claims tell what ran last, also to a cluster that is restored over them.
        if (stopped || statefulSet.isEmpty()) {
            imagesOfClaims(snapshot).forEach(image -> seriesOf(image).ifPresent(known::add));
        }
        imagesThatRan(snapshot).forEach(image -> seriesOf(image).ifPresent(known::add));
        Optional<Version> limit = template.filter(StartedVersion::isRelease);
        for (String key : List.of(Annotations.VERSION, Annotations.NEWEST_STARTED)) {
            Optional<Version> stored =
                    snapshot.annotation(key).flatMap(Version::parse).map(Version::series);
            stored.filter(series -> limit.orElse(series).isAtLeast(series)).ifPresent(known::add);
        }
        return known.stream().max(Version::compareTo);
    }

    /** The {@link #newestSeries}, if it is newer than that version. An upgrade has then begun. */
    public static Optional<Version> newerThan(Optional<String> version, Snapshot snapshot) {
        return version.flatMap(Version::parse)
                .flatMap(before -> newestSeries(snapshot).filter(started -> !before.isAtLeast(started)));
    }

    /** An image of that series which this cluster has been given. */
    static Optional<String> imageOf(Version series, Snapshot snapshot) {
        return Stream.of(templateImage(snapshot).stream(), imagesThatRan(snapshot), imagesOfClaims(snapshot))
                .flatMap(images -> images)
                .filter(image -> seriesOf(image).equals(Optional.of(series)))
                .findFirst();
    }

    static Optional<String> templateImage(Snapshot snapshot) {
        return statefulSet(snapshot).map(StatefulSetView::brokerImage);
    }

    /** Whether any broker is known to have finished a boot. */
    static boolean hasServed(Snapshot snapshot) {
        return !reported(snapshot).isEmpty()
                || snapshot.annotation(Annotations.VERSION).isPresent()
                || snapshot.pods().stream().anyMatch(BrokerPod::ready);
    }

    static Optional<Version> seriesOf(String image) {
        return Version.ofImage(image).map(Version::series);
    }

    static Optional<Version> releaseOf(String image) {
        return seriesOf(image).filter(StartedVersion::isRelease);
    }

    /** An image of the user's own may have a tag, such as 1.2, that counts something else. */
    static boolean isRelease(Version series) {
        return series.major() >= 3;
    }

    private static List<Version> reported(Snapshot snapshot) {
        return Stream.of(Json.text(snapshot.cluster().status(), "/version").split(", "))
                .flatMap(version -> Version.parse(version).stream())
                .map(Version::series)
                .toList();
    }

    /** The claims of a deleted cluster are left out, unless they have been retained. */
    private static Stream<String> imagesOfClaims(Snapshot snapshot) {
        return snapshot.liveClaims()
                .filter(claim -> snapshot.owns(claim) || !Owners.of(claim).hasAny(Kind.RABBITMQ_CLUSTER))
                .flatMap(claim -> claim.meta().annotation(Annotations.LAST_IMAGE).stream());
    }

    private static Stream<String> imagesThatRan(Snapshot snapshot) {
        return snapshot.pods().stream()
                .filter(pod -> (pod.hasRun() || pod.ready()) && isOurs(pod, snapshot))
                .map(pod -> pod.image());
    }

    /** The pods of an earlier cluster of this name may still be stopping, and so may those of a deleted StatefulSet. */
    private static boolean isOurs(BrokerPod pod, Snapshot snapshot) {
        return pod.owner().isEmpty()
                || statefulSet(snapshot).filter(pod::isRunBy).isPresent()
                || snapshot.claims().stream()
                        .anyMatch(claim -> claim.name().endsWith("-" + pod.name()) && snapshot.owns(claim));
    }

    private static Optional<StatefulSetView> statefulSet(Snapshot snapshot) {
        return snapshot.cachedStatefulSet().filter(found -> snapshot.mayWrite(found.object()));
    }
}
