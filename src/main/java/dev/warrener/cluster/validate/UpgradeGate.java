package dev.warrener.cluster.validate;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds an image back until the running nodes can be upgraded to it in place. */
public final class UpgradeGate {
    private static final Version KHEPRI_EXPERIMENTAL = new Version(3, 13, 0);
    private static final Version FIRST_WITH_DEPRECATIONS = new Version(3, 13, 0);

    /** Each of these can be upgraded straight to any later one of them. */
    private static final List<Version> FREE_JUMPS =
            List.of(new Version(3, 13, 0), new Version(4, 0, 0), new Version(4, 1, 0), new Version(4, 2, 0));

    /** How long the brokers may take to answer before somebody has to look. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    public static boolean isDowngrade(String image, Snapshot snapshot) {
        return StartedVersion.seriesOf(image)
                .flatMap(target -> StartedVersion.newestSeries(snapshot).filter(started -> !target.isAtLeast(started)))
                .isPresent();
    }

    /** Whether the stopped data of one release, with every stable feature flag, opens on a later series. */
    public static boolean opensInPlace(
            Version from, boolean khepri, List<String> deprecatedFeatures, Version to, ClusterModel model) {
        Version series = from.series();
        Version target = to.series();
        return obstacleInPath(series, target).isEmpty()
                && !(khepri && series.equals(KHEPRI_EXPERIMENTAL))
                && DeprecatedFeatures.obstacle(deprecatedFeatures, target, model.userConfig())
                        .isEmpty();
    }

    static boolean breaksUpgradePath(String image, Snapshot snapshot) {
        Optional<Version> started = StartedVersion.newestSeries(snapshot).filter(StartedVersion::isRelease);
        Optional<Version> target = StartedVersion.seriesOf(image);
        return target.flatMap(to -> started.flatMap(from -> obstacleInPath(from, to)))
                .isPresent();
    }

    static Optional<Refusal> check(ClusterModel model, Snapshot snapshot) {
        String image = model.brokerImage();
        Optional<Version> target = StartedVersion.seriesOf(image);
        Optional<Version> started = StartedVersion.newestSeries(snapshot);
        if (ForcedImage.is(image, snapshot) || target.isEmpty() || started.isEmpty() || target.equals(started)) {
            return Optional.empty();
        }
        HeldImage held = new HeldImage(image, snapshot);
        Optional<String> badPath = obstacleInPath(started.get(), target.get());
        // A cluster that has never booted has nothing to ask about, and a newer image may be what it lacks.
        if (badPath.isPresent() || !StartedVersion.hasServed(snapshot)) {
            return badPath.map(held::blocked);
        }
        Optional<NodeStatuses> statuses = snapshot.brokers().polls().statuses();
        List<NodeReport> reports =
                statuses.stream().flatMap(NodeStatuses::runningReports).toList();
        // A queue may have been declared a moment before the edit, so the answer must be from after it.
        Optional<Instant> askedAt = statuses.flatMap(NodeStatuses::deprecations).map(NodeStatuses.Deprecations::at);
        Optional<NodeStatuses> sinceEdit =
                askedAt.filter(at -> !at.isBefore(held.since())).flatMap(at -> statuses);
        Optional<List<String>> inUse = started.get().isAtLeast(FIRST_WITH_DEPRECATIONS)
                ? sinceEdit.flatMap(found -> found.freshDeprecations(snapshot.now()))
                : Optional.of(List.of());
        // A flag is never disabled again, so an old answer can hold an upgrade for a moment but never allow a bad one.
        Optional<String> obstacle = obstacleInNodes(started.get(), reports)
                .or(() -> inUse.flatMap(used -> DeprecatedFeatures.obstacle(used, target.get(), model.userConfig())));
        if (obstacle.isPresent() || (inUse.isPresent() && !reports.isEmpty())) {
            return obstacle.map(held::blocked);
        }
        return Optional.of(unanswered(held, started.get(), model, snapshot));
    }

    /** What is blocked stays so until an answer says otherwise, so that the status does not flap. */
    private static Refusal unanswered(HeldImage held, Version from, ClusterModel model, Snapshot snapshot) {
        String why = "the feature flags and the deprecated features in use must be checked before an upgrade, and ";
        if (snapshot.pods().isEmpty()
                && (model.replicas() == 0
                        || StartedVersion.templateImage(snapshot).isEmpty())) {
            return held.blocked(why + "no broker runs. Start the cluster on " + from.seriesName() + " first");
        }
        if (!held.isBlocked() && held.since().plus(PATIENCE).isAfter(snapshot.now())) {
            return held.checking();
        }
        return held.storedRefusal()
                .orElseGet(() -> held.blocked(why + "no broker answers. Set the image back to " + from.seriesName()
                        + " until the cluster is ready and the operator can reach it"));
    }

    private static Optional<String> obstacleInPath(Version from, Version to) {
        if (!to.isAtLeast(from)) {
            String message = "going from %1$s to %2$s is a downgrade, which RabbitMQ does not support: even a boot that"
                    + " failed may have migrated the data. Set the image to a release of %1$s";
            return Optional.of(message.formatted(from.seriesName(), to.seriesName()));
        }
        if (!isOneStep(from, to)) {
            return Optional.of("%s cannot be upgraded straight to %s. Go through %s first"
                    .formatted(
                            from.seriesName(),
                            to.seriesName(),
                            furthestStep(from).seriesName()));
        }
        return Optional.empty();
    }

    private static Optional<String> obstacleInNodes(Version from, List<NodeReport> reports) {
        Stream<Optional<Version>> running = reports.stream().map(report -> Version.parse(report.version()));
        if (!running.map(version -> version.map(Version::series)).allMatch(Optional.of(from)::equals)) {
            return Optional.of("not every node runs %s yet. Set the image back to that until its upgrade has finished"
                    .formatted(from.seriesName()));
        }
        if (from.equals(KHEPRI_EXPERIMENTAL)
                && reports.stream().anyMatch(report -> report.flags().khepri())) {
            return Optional.of("3.13 with the khepri_db flag cannot be upgraded in place. Move to a new cluster");
        }
        Stream<String> flags = reports.stream().flatMap(report -> report.flags().disabledStable().stream());
        String disabled = flags.distinct().collect(joining(", "));
        String message = "these feature flags must be enabled first: " + disabled
                + ". Run `rabbitmqctl enable_feature_flag all`, or set spec.autoEnableAllFeatureFlags";
        return disabled.isEmpty() ? Optional.empty() : Optional.of(message);
    }

    /** Releases that we know nothing of are taken one series at a time. */
    private static boolean isOneStep(Version from, Version to) {
        boolean nextMajor = from.major() >= 4 && to.equals(new Version(from.major() + 1, 0, 0));
        return nextMajor || furthestStep(from).isAtLeast(to);
    }

    private static Version furthestStep(Version from) {
        int last = FREE_JUMPS.size() - 1;
        return FREE_JUMPS.subList(0, last).contains(from)
                ? FREE_JUMPS.get(last)
                : new Version(from.major(), from.minor() + 1, 0);
    }
}
