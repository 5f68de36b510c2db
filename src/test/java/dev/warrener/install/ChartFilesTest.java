package dev.warrener.install;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart holds copies, since Flux leaves symbolic links out of a Git source. {@code scripts/generate} makes them. */
class ChartFilesTest {

    @ParameterizedTest
    @CsvSource({"k8s/crds, crds", "k8s/admission, admission", "dashboards, dashboards"})
    void theCopiesAreUpToDate(Path originals, String copies) throws IOException {
        assertThat(filesIn(Path.of(Helm.CHART, "files", copies)))
                .as("run scripts/generate")
                .isNotEmpty()
                .isEqualTo(filesIn(originals));
    }

    @Test
    void theChartHasNoSymbolicLink() throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of(Helm.CHART))) {
            assertThat(paths).noneMatch(Files::isSymbolicLink);
        }
    }

    /** The hash of each manifest, by its name. */
    private static Map<String, Integer> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(
                            file -> file.toString().matches(".*\\.(yaml|json)") && !file.endsWith("kustomization.yaml"))
                    .collect(toMap(
                            file -> file.getFileName().toString(),
                            file -> Manifests.read(file).hashCode()));
        }
    }
}
