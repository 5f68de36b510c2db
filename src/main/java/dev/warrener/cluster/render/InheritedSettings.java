package dev.warrener.cluster.render;

import dev.warrener.broker.AdditionalConfig;
import dev.warrener.broker.ConfFile;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a cluster's pods had under the operator that made them, and would lose under ours. The cluster keeps it.
 *
 * @param writableRoot whether the broker could write to its root file system, as it could up to upstream's 2.16
 * @param semicolonComments whether a value in the configuration was cut at a {@code ;} that may be part of it
 */
public record InheritedSettings(boolean writableRoot, boolean semicolonComments) {
    public static final InheritedSettings NONE = new InheritedSettings(false, false);

    /** Empty if we have rendered the pod template. */
    public static Optional<InheritedSettings> of(JsonNode statefulSet, String additionalConfig) {
        if (statefulSet.at("/spec/template/metadata/annotations").has(PodTemplates.CONFIG_HASH)) {
            return Optional.empty();
        }
        JsonNode broker = StatefulSets.brokerIn(statefulSet);
        return Optional.of(new InheritedSettings(
                !broker.at("/securityContext/readOnlyRootFilesystem").asBoolean(false),
                hasDoubtfulSemicolon(additionalConfig)));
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
