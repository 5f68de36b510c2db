package dev.warrener.cluster.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.backup.BackupContents;
import dev.warrener.cluster.Fixtures;
import dev.warrener.job.JobFailure;
import dev.warrener.job.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoreChecksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.2.5  | ''     | rabbitmq:4.2.5-management  | true
            4.2.5  | ''     | rabbitmq:4.2.6             | true
            4.2.5  | ''     | rabbitmq:4.2-management    | true
            4.2.5  | ''     | rabbitmq:4.3.4-management  | true
            3.13.7 | ''     | rabbitmq:4.2.5-management  | true
            4.2.5  | a_flag | rabbitmq:4.2.6-management  | true
            4.2.5  | ''     | ours:as-backed-up          | true
            4.2.5  | ''     | rabbitmq:4.2.4-management  | false
            4.2.5  | ''     | rabbitmq:4.1-management    | false
            4.1.3  | ''     | rabbitmq:4.3.4-management  | false
            4.2.5  | a_flag | rabbitmq:4.3.4-management  | false
            4.2.5  | ''     | rabbitmq:latest            | false
            """)
    void dataOpensOnlyOnItsOwnSeriesOrTheNext(String version, String disabledFlag, String image, boolean opens) {
        Manifest backup = manifest("shop", version, disabledFlag.isEmpty() ? List.of() : List.of(disabledFlag));

        assertThat(RestoreChecks.mismatch(backup, Fixtures.model("{replicas: 3, image: '" + image + "'}"))
                        .map(JobFailure::reason))
                .isEqualTo(opens ? Optional.empty() : Optional.of("VersionMismatch"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            other | replicas: 3                              | NameMismatch
            shop  | replicas: 5                              | ReplicasMismatch
            shop  | replicas: 3, persistence: {storage: 0}   | VolumesMismatch
            shop  | replicas: 3, persistence: {storage: 1Gi} | VolumeTooSmall
            """)
    void anotherClusterIsRefusedWithTheWayOut(String namespace, String spec, String reason) {
        JobFailure refusal = RestoreChecks.mismatch(
                        manifest(namespace, "4.2.5", List.of()),
                        Fixtures.model("{image: 'ours:as-backed-up', " + spec + "}"))
                .orElseThrow();

        assertThat(refusal.reason()).isEqualTo(reason);
        assertThat(refusal.message()).contains("spec.restore.contents");
    }

    private static Manifest manifest(String namespace, String version, List<String> disabledFlags) {
        Manifest.Broker broker = new Manifest.Broker(version, disabledFlags, false, List.of());
        return new Manifest(
                1,
                "id",
                namespace,
                "mq",
                BackupContents.Everything,
                "ours:as-backed-up",
                3,
                Map.of("persistence", 1L << 30),
                0,
                broker);
    }
}
