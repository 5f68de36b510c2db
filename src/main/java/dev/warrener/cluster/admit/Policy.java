package dev.warrener.cluster.admit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What the administrator has set for all clusters.
 *
 * @param controlImages whether the default images replace those that users name
 * @param pollInterval how often settled brokers are asked about themselves
 */
public record Policy(
        Defaults defaults,
        boolean controlImages,
        Set<Privilege> allowedPrivileges,
        Duration pollInterval,
        Duration deprecationsInterval,
        boolean checkDeprecatedFeatures,
        int mostRollsAtOnce) {

    /** What stands in for the fields that a spec leaves out. A cluster keeps those that it was created with. */
    public record Defaults(String image, List<String> imagePullSecrets, String userUpdaterImage) {
        public Defaults {
            requireNonNull(image);
            requireNonNull(userUpdaterImage);
            imagePullSecrets = List.copyOf(imagePullSecrets);
        }

        Defaults withImage(String other) {
            return new Defaults(other, imagePullSecrets, userUpdaterImage);
        }
    }
}
