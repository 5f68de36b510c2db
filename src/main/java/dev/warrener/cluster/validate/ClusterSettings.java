package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.cluster.render.InheritedSettings;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.runtime.Installation;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the administrator has set for all clusters.
 *
 * @param controlImages whether the default images replace those that users name
 * @param pollInterval how often settled brokers are asked about themselves
 * @param operatorNamespace whose operator pods a cluster's NetworkPolicy admits
 */
public record ClusterSettings(
        Defaults defaults,
        boolean controlImages,
        Set<Privilege> allowedPrivileges,
        Duration pollInterval,
        Duration deprecationsInterval,
        boolean checkDeprecatedFeatures,
        int mostRollsAtOnce,
        String backupImage,
        String operatorNamespace) {

    public static final String DEFAULT_BACKUP_IMAGE = "restic/restic:0.18.1";

    public ClusterSettings {
        // The commands read these settings from operators of earlier releases too.
        backupImage = requireNonNullElse(backupImage, DEFAULT_BACKUP_IMAGE);
        operatorNamespace = requireNonNullElse(operatorNamespace, Installation.USUAL_NAMESPACE);
    }

    /**
     * What stands in for the fields that a spec leaves out. A cluster keeps those that it was created with.
     *
     * @param platformAssignsIds whether pods name no user or group, as OpenShift demands
     * @param heritage the inherited settings, under their stored name; null unless the cluster was taken over
     */
    public record Defaults(
            String image,
            List<String> imagePullSecrets,
            String userUpdaterImage,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean platformAssignsIds,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            InheritedSettings heritage) {
        public Defaults {
            requireNonNull(image);
            requireNonNull(userUpdaterImage);
            imagePullSecrets = List.copyOf(imagePullSecrets);
        }

        public Defaults(
                String image, List<String> imagePullSecrets, String userUpdaterImage, boolean platformAssignsIds) {
            this(image, imagePullSecrets, userUpdaterImage, platformAssignsIds, null);
        }

        Defaults withImage(String other) {
            return new Defaults(other, imagePullSecrets, userUpdaterImage, platformAssignsIds, heritage);
        }

        Defaults with(InheritedSettings found) {
            return new Defaults(image, imagePullSecrets, userUpdaterImage, platformAssignsIds, found);
        }

        /** Pods that run with IDs keep them, since their volumes belong to that user. */
        Defaults forRunning(StatefulSetView statefulSet) {
            boolean namesUser =
                    statefulSet.template().at("/spec/securityContext").has("runAsUser");
            return new Defaults(image, imagePullSecrets, userUpdaterImage, platformAssignsIds && !namesUser, heritage);
        }
    }
}
