package dev.warrener.cluster.admit;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.Refusal;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.Survey;
import dev.warrener.kube.Meta;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds an image back until the running nodes can be upgraded to it in place. */
public final class UpgradeGate {
    private static final Version KHEPRI_EXPERIMENTAL = new Version(3, 13, 0);

    /** The last series of 3, and the series of 4 up to the second of these, can be upgraded to any later one of them. */
    private static final List<Version> FREE_JUMPS =
            List.of(new Version(3, 13, 0), new Version(4, 0, 0), new Version(4, 1, 0), new Version(4, 2, 0));

    private UpgradeGate() {}

    /** The newest series that has ever started a node, and so has had its hands on the data. */
    public static Optional<Version> newestStarted(Snapshot snapshot) {
        Meta meta = snapshot.cluster().meta();
        Stream<Optional<Version>> noted = Stream.of(Marks.VERSION, Marks.NEWEST_STARTED)
                .map(key -> meta.annotation(key).flatMap(Version::parse));
        Stream<Optional<Version>> ready = snapshot.pods().stream()
                .filter(BrokerPod::ready)
                .map(pod -> Version.ofImage(pod.origin().image()));
        return Stream.concat(noted, ready)
                .flatMap(Optional::stream)
                .map(UpgradeGate::series)
                .max(Version::compareTo);
    }

    public static String name(Version series) {
        return series.major() + "." + series.minor();
    }

    static Optional<Refusal> check(String image, Snapshot snapshot) {
        Optional<Version> target = Version.ofImage(image).map(UpgradeGate::series);
        Optional<Version> started = newestStarted(snapshot);
        boolean overridden = snapshot.cluster()
                .meta()
                .annotation(Marks.FORCE_IMAGE)
                .map(String::strip)
                .filter(image::equals)
                .isPresent();
        if (overridden || target.isEmpty() || started.isEmpty() || target.equals(started)) {
            return Optional.empty();
        }
        return obstacle(started.get(), target.get(), snapshot.memory().brokers().survey())
                .map(why -> new Refusal(
                        "spec",
                        Reasons.UPGRADE,
                        why + ". To go ahead regardless, set the annotation " + Marks.FORCE_IMAGE + " to " + image));
    }

    private static Optional<String> obstacle(Version from, Version to, Optional<Survey> survey) {
        if (!to.isAtLeast(from)) {
            return Optional.of("going from %s to %s is a downgrade, which RabbitMQ does not support. Set the image back"
                    .formatted(name(from), name(to)));
        }
        if (!isOneStep(from, to)) {
            return Optional.of("%s cannot be upgraded straight to %s. Go through %s first"
                    .formatted(name(from), name(to), name(furthestStep(from))));
        }
        // A flag is never disabled again, so an old answer can hold an upgrade for a moment but not let a bad one pass.
        List<NodeReport> reports =
                survey.stream().flatMap(Survey::runningReports).toList();
        if (reports.isEmpty()) {
            return Optional.of("the feature flags must be checked before an upgrade, and no broker has answered yet");
        }
        if (!reports.stream()
                .allMatch(report ->
                        Version.parse(report.version()).map(UpgradeGate::series).equals(Optional.of(from)))) {
            return Optional.of("not every node runs %s yet. Let that upgrade finish first".formatted(name(from)));
        }
        if (from.equals(KHEPRI_EXPERIMENTAL)
                && reports.stream().anyMatch(report -> report.flags().khepri())) {
            return Optional.of("3.13 with the khepri_db flag cannot be upgraded in place. Move to a new cluster");
        }
        String disabled = reports.stream()
                .flatMap(report -> report.flags().disabledStable().stream())
                .distinct()
                .collect(joining(", "));
        return disabled.isEmpty()
                ? Optional.empty()
                : Optional.of("these feature flags must be enabled first: " + disabled
                        + ". Run `rabbitmqctl enable_feature_flag all`, or set spec.autoEnableAllFeatureFlags");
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

    private static Version series(Version version) {
        return new Version(version.major(), version.minor(), 0);
    }
}
