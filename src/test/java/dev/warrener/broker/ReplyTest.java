package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            error: Object Not Found, reason: Not Found | true
            error: not_found, reason: vhost_not_found  | true
            error: not_found, reason: queue_not_found  | true
            error: not_found, reason: Not Found        | false
            message: no route                          | false
            """)
    void aHiddenVhostOrAProxysAnswerProvesNoAbsence(String body, boolean absent) {
        assertThat(new Reply(404, Manifests.parseOne("{" + body + "}")).isNotFound())
                .isEqualTo(absent);
    }
}
