package dev.warrener.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.validate.LastGoodSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AnnotationCodecTest {
    private static final LastGoodSpec ACCEPTED = accepted("é = '🐇'\r\n");

    @Test
    void whatIsPackedComesBack() {
        assertThat(AnnotationCodec.unpack(AnnotationCodec.pack(ACCEPTED), LastGoodSpec.class))
                .contains(ACCEPTED);
    }

    @Test
    void anythingElseIsAbsent() {
        String packed = AnnotationCodec.pack(ACCEPTED);

        assertThat(List.of(
                        "",
                        "not base64!",
                        "AAAA",
                        packed.substring(0, 40),
                        AnnotationCodec.pack(List.of(1)),
                        AnnotationCodec.pack(Map.of("uid", "u"))))
                .allSatisfy(text -> assertThat(AnnotationCodec.unpack(text, LastGoodSpec.class))
                        .isEmpty());
    }

    @Test
    void aSmallTextDoesNotUnpackToAHugeOne() {
        assertThat(AnnotationCodec.unpack(AnnotationCodec.pack(accepted("x".repeat(3_000_000))), LastGoodSpec.class))
                .isEmpty();
    }

    private static LastGoodSpec accepted(String config) {
        return LastGoodSpec.of(Fixtures.UID, Fixtures.config("additionalConfig", config), Fixtures.DEFAULTS);
    }
}
