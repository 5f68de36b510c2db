package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {
    @ParameterizedTest
    @CsvSource({
        "rabbitmq:4.1.3-management, 4.1.3",
        "rabbitmq:4.2-alpine, 4.2.0",
        "registry.example:5000/mq:v3.13.7, 3.13.7",
        "rabbitmq:4.2.5@sha256:00, 4.2.5",
        "rabbitmq:4.3.0-rc.1, 4.3.0"
    })
    void theTagTellsTheRelease(String image, String version) {
        assertThat(Version.ofImage(image).map(Version::toString)).contains(version);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rabbitmq",
                "rabbitmq:latest",
                "rabbitmq:4-management",
                "10.0.0.1:5000/mq",
                "rabbitmq@sha256:4.2",
                "mq:2024.10.1",
                "mq:5.20241001"
            })
    void otherTagsTellNothing(String image) {
        assertThat(Version.ofImage(image)).isEmpty();
    }

    @Test
    void releasesAreOrderedByNumber() {
        assertThat(Stream.of("3.9.29", "3.13.0", "4.2.5", "4.2.10")
                        .map(text -> Version.parse(text).orElseThrow()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(new Version(4, 1, 0).isAtLeast(new Version(4, 1, 0))).isTrue();
        assertThat(new Version(4, 0, 9).isAtLeast(new Version(4, 1, 0))).isFalse();
    }
}
