package dev.warrener.cluster.render;

import dev.warrener.broker.AdditionalConfig;
import dev.warrener.broker.ConfFile;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The settings that a cluster's pods had under the previous operator. The cluster keeps them after a takeover.
 *
 * @param writableRoot whether the broker could write to its root file system, as it could up to upstream's 2.16
 * @param semicolonComments whether a value in the configuration was cut at a {@code ;} that may be part of it
 */
public record InheritedSettings(boolean writableRoot, boolean semicolonComments) {
    public static final InheritedSettings NONE = new InheritedSettings(false, false);

    /** Empty if we have rendered the pod template. */
    public static Optional<InheritedSettings> of(StatefulSetView statefulSet, String additionalConfig) {
        if (statefulSet.template().at("/metadata/annotations").has(PodTemplates.CONFIG_HASH)) {
            return Optional.empty();
        }
        JsonNode readOnly = statefulSet.broker().at("/securityContext/readOnlyRootFilesystem");
        return Optional.of(new InheritedSettings(!readOnly.asBoolean(false), hasDoubtfulSemicolon(additionalConfig)));
    }

    AdditionalConfig.Semicolon semicolon() {
        return semicolonComments
                ? AdditionalConfig.Semicolon.STARTS_A_COMMENT
                : AdditionalConfig.Semicolon.PART_OF_THE_VALUE;
    }

    private static boolean hasDoubtfulSemicolon(String additionalConfig) {
        try {
            return !AdditionalConfig.parse(additionalConfig, AdditionalConfig.Semicolon.STARTS_A_COMMENT)
                    .withSemicolon()
                    .isEmpty();
        } catch (ConfFile.SyntaxException e) {
            return false;
        }
    }
}
