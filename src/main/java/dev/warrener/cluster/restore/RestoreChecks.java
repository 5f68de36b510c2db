package dev.warrener.cluster.restore;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.broker.Version;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.validate.UpgradeGate;
import dev.warrener.job.JobFailure;
import dev.warrener.job.Manifest;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Says why a backup's messages cannot go into a cluster. */
final class RestoreChecks {
    private static final String OR_DEFINITIONS =
            ", or set spec.restore.contents to Definitions to leave the messages out";
    private static final BigDecimal USABLE_SHARE = new BigDecimal("0.9");

    private RestoreChecks() {}

    static Optional<JobFailure> mismatch(Manifest backup, ClusterModel model) {
        String about = "backup " + backup.id();
        if (backup.contents() != BackupContents.Everything) {
            return refuse("BackupHasNoMessages", about + " has only definitions. Choose another");
        }
        Names names = model.names();
        if (!backup.namespace().equals(names.namespace()) || !backup.cluster().equals(names.cluster())) {
            String message =
                    "%s is of the cluster %s/%s, and RabbitMQ opens messages only under the same name and namespace. Restore it there";
            return refuse("NameMismatch", message.formatted(about, backup.namespace(), backup.cluster()));
        }
        if (backup.nodes() != model.replicas()) {
            String message =
                    "%1$s has %2$d nodes, and all of them must come back. Set spec.replicas to %2$d until the cluster is Ready";
            return refuse("ReplicasMismatch", message.formatted(about, backup.nodes()));
        }
        return versionObstacle(backup, model)
                .flatMap(why -> refuse(
                        "VersionMismatch",
                        "%s is of RabbitMQ %s, and %s. Set spec.image to %s"
                                .formatted(about, backup.broker().version(), why, backup.image())))
                .or(() -> volumeMismatch(backup, model));
    }

    private static Optional<String> versionObstacle(Manifest backup, ClusterModel model) {
        String image = model.brokerImage();
        Optional<Version> stored = Version.parse(backup.broker().version());
        Optional<Version> wanted = Version.ofImage(image);
        if (image.equals(backup.image())) {
            return Optional.empty();
        }
        if (stored.isEmpty() || wanted.isEmpty()) {
            return Optional.of("the tag of " + image + " does not say whether it can open that data");
        }
        // A tag such as 4.2-management stands for the newest release of its series.
        boolean namesPatch = image.matches(".*:v?\\d+\\.\\d+\\.\\d+[^/]*");
        boolean sameSeries = stored.get().series().equals(wanted.get().series());
        if (!wanted.get().isAtLeast(stored.get()) && (namesPatch || !sameSeries)) {
            return Optional.of(image + " is older");
        }
        Manifest.Broker broker = backup.broker();
        if (sameSeries) {
            return Optional.empty();
        }
        if (!broker.disabledFlags().isEmpty()) {
            return Optional.of(
                    "an upgrade needs feature flags that it lacks: " + String.join(", ", broker.disabledFlags()));
        }
        return UpgradeGate.opensInPlace(stored.get(), broker.khepri(), broker.deprecatedFeatures(), wanted.get(), model)
                ? Optional.empty()
                : Optional.of("that data cannot be upgraded straight to "
                        + wanted.get().seriesName());
    }

    private static Optional<JobFailure> volumeMismatch(Manifest backup, ClusterModel model) {
        Map<String, BigDecimal> sizes = new TreeMap<>();
        ClaimTemplates.of(model)
                .forEach(template -> sizes.put(ClaimTemplates.nameOf(template), ClaimTemplates.sizeOf(template)));
        if (!sizes.keySet().equals(backup.volumes().keySet())) {
            String message = "backup %s has the volumes %s, and this cluster has %s. Give it the same claim templates";
            return refuse(
                    "VolumesMismatch",
                    message.formatted(backup.id(), backup.volumes().keySet(), sizes.keySet()));
        }
        return backup.volumes().entrySet().stream()
                .filter(volume -> BigDecimal.valueOf(volume.getValue())
                                .compareTo(requireNonNull(sizes.get(volume.getKey()))
                                        .multiply(USABLE_SHARE))
                        > 0)
                .findFirst()
                .flatMap(volume -> refuse(
                        "VolumeTooSmall",
                        "backup %s has %d MiB for the volume %s, which is more than nine tenths of its size. Raise that"
                                .formatted(backup.id(), (volume.getValue() >> 20) + 1, volume.getKey())));
    }

    private static Optional<JobFailure> refuse(String reason, String message) {
        return Optional.of(new JobFailure(reason, message + OR_DEFINITIONS));
    }
}
