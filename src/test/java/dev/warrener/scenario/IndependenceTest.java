package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A judge that shared the operator's code would share its mistakes. Sources are read, since constants get inlined. */
class IndependenceTest {
    private static final Pattern PACKAGE = Pattern.compile("dev[./]warrener[./](\\w+)");

    @ParameterizedTest
    @ValueSource(strings = {"scenario", "testing"})
    void theRunnerAndItsHarnessUseNothingOfTheOperator(String name) throws IOException {
        assertThat(Path.of("src/main/java/dev/warrener", name)).doesNotExist();
        try (Stream<Path> listing = Files.list(Path.of("src/test/java/dev/warrener", name))) {
            List<Path> files = listing.toList();
            assertThat(files).isNotEmpty();
            for (Path file : files) {
                assertThat(PACKAGE.matcher(Manifests.read(file)).results().map(found -> found.group(1)))
                        .as("the packages that %s names", file)
                        .isSubsetOf("scenario", "testing");
            }
        }
    }
}
