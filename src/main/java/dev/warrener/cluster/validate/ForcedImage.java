package dev.warrener.cluster.validate;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.kube.KubeObject;
import java.util.Optional;

/** The annotation that lets one image past the upgrade gate. */
public final class ForcedImage {

    static boolean is(String image, Snapshot snapshot) {
        return named(snapshot).equals(Optional.of(image)) && !cameWithAnOldExport(snapshot);
    }

    /** Whether an old export has brought the annotation back, so that it would force an unwanted downgrade. */
    public static boolean cameWithAnOldExport(Snapshot snapshot) {
        KubeObject cluster = snapshot.cluster();
        return named(snapshot)
                .filter(image -> UpgradeGate.isDowngrade(image, snapshot))
                .filter(image -> !StartedVersion.templateImage(snapshot).equals(Optional.of(image)))
                .flatMap(image -> LastGoodSpec.storedOn(cluster)
                        .filter(accepted -> LastGoodSpecRepair.imageOf(accepted).equals(image)))
                .filter(accepted -> accepted.isFor(cluster) && !LastGoodSpecRepair.isJustAccepted(accepted, snapshot))
                .isPresent();
    }

    private static Optional<String> named(Snapshot snapshot) {
        return snapshot.annotation(Annotations.FORCE_IMAGE).map(String::strip);
    }
}
