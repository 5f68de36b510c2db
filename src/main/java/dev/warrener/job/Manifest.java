package dev.warrener.job;

import static java.util.Objects.requireNonNull;

import dev.warrener.api.Absent;
import dev.warrener.api.backup.BackupContents;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What a repository says of one proved backup. This is a stored format, which verify.sh completes and stores.
 *
 * @param nodes how many nodes' volumes the backup has; 0 if it has only definitions
 * @param volumes for each claim template, the bytes that the fullest of its volumes held
 */
public record Manifest(
        int format,
        String id,
        String namespace,
        String cluster,
        BackupContents contents,
        String image,
        int nodes,
        Map<String, Long> volumes,
        long sizeBytes,
        Broker broker) {

    public static final String PART_PREFIX = "node-";

    public static final int FORMAT = 1;

    /** What decides on which versions the data opens. */
    public record Broker(String version, List<String> disabledFlags, boolean khepri, List<String> deprecatedFeatures) {
        public static final Broker UNKNOWN = new Broker("", List.of(), false, List.of());

        public Broker {
            requireNonNull(version);
            disabledFlags = Absent.asEmpty(disabledFlags);
            deprecatedFeatures = Absent.asEmpty(deprecatedFeatures);
        }
    }

    public Manifest {
        Stream.of(id, namespace, cluster, contents, image, broker).forEach(Objects::requireNonNull);
        volumes = Absent.asEmpty(volumes);
    }

    /** Empty if the Job has reported none, or one that this release cannot read. */
    public static Optional<Manifest> reportedBy(JobState job) {
        JsonNode json = job.report().path("manifest");
        try {
            return json.path("format").asInt(0) == FORMAT
                    ? Optional.of(Json.bind(json, Manifest.class))
                    : Optional.empty();
        } catch (JacksonException unreadable) {
            return Optional.empty();
        }
    }

    /** The tag value of the snapshot that holds one node's volumes. */
    public static String part(int ordinal) {
        return PART_PREFIX + ordinal;
    }
}
