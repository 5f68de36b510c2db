package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeApi;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the brokers said of themselves. Whatever could not be learned is empty.
 *
 * @param subject tells which pods were ready at the time
 * @param quorumStatus as the status has it
 */
public record Survey(
        String subject,
        Instant at,
        String quorumStatus,
        Optional<NodeApi.Versions> versions,
        Optional<List<String>> deprecatedFeatures,
        List<String> disabledFlags) {

    public static final String QUORUM_OK = "ok";
    public static final String QUORUM_UNKNOWN = "unavailable";
}
