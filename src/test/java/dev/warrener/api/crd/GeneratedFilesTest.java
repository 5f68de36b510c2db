package dev.warrener.api.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails when a committed file differs from what the records give. {@code scripts/generate} rewrites them. */
class GeneratedFilesTest {
    private static final int ANNOTATION_LIMIT = 256 * 1024;

    static List<Named<Kind>> kinds() {
        return Kinds.ALL.stream().map(kind -> Named.of(kind.name(), kind)).toList();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theCrdIsCurrent(Kind kind) throws IOException {
        assertCurrent(kind.file(), Generator.crd(kind));
        // YAML with few quotes could turn a string into a number or a boolean.
        assertThat(Trees.YAML.readTree(kind.file()))
                .hasToString(kind.definition().toString());
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theCrdFitsInTheAnnotationOfAClientSideApply(Kind kind) {
        assertThat(kind.definition().toString().getBytes(UTF_8).length).isLessThan(ANNOTATION_LIMIT);
    }

    @Test
    void theFieldReferenceIsCurrent() throws IOException {
        for (var file : Generator.fieldReferences().entrySet()) {
            assertCurrent(file.getKey(), file.getValue());
        }
    }

    private static void assertCurrent(Path file, String content) throws IOException {
        assertThat(Files.readString(file))
                .withFailMessage("%s is stale: run scripts/generate", file)
                .isEqualTo(content);
    }
}
