package dev.warrener.cluster.admit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PackedTest {
    private static final Accepted ACCEPTED = accepted("é = '🐇'\r\n");

    @Test
    void whatIsPackedComesBack() {
        assertThat(Packed.unpack(Packed.pack(ACCEPTED), Accepted.class)).contains(ACCEPTED);
    }

    @Test
    void anythingElseIsAbsent() {
        String packed = Packed.pack(ACCEPTED);

        assertThat(List.of(
                        "",
                        "not base64!",
                        "AAAA",
                        packed.substring(0, 40),
                        Packed.pack(List.of(1)),
                        Packed.pack(Map.of("uid", "u"))))
                .allSatisfy(
                        text -> assertThat(Packed.unpack(text, Accepted.class)).isEmpty());
    }

    @Test
    void aSmallTextDoesNotUnpackToAHugeOne() {
        assertThat(Packed.unpack(Packed.pack(accepted("x".repeat(3_000_000))), Accepted.class))
                .isEmpty();
    }

    private static Accepted accepted(String config) {
        return Accepted.of(Fixtures.UID, Fixtures.config("additionalConfig", config), Fixtures.DEFAULTS);
    }
}
