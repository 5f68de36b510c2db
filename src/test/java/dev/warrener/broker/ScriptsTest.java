package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import org.junit.jupiter.api.Test;

class ScriptsTest {
    @Test
    void anAnswerThatIsCutShortIsNeverReadAsAWholeOne() {
        String output = outputOf("{\"members\":[\"a\",\"b\"],\"queues\":[]}");
        assertThat(Scripts.result(output).orElseThrow().path("members")).hasSize(2);

        int end = output.replace("=", "").length();
        for (int length = "warrener:".length() + 1; length < end; length++) {
            String cut = output.substring(0, length);
            assertThatThrownBy(() -> Scripts.result(cut), cut).isInstanceOf(BrokerException.class);
        }
        assertThat(Scripts.result("warrener:")).isEmpty();
    }

    @Test
    void norIsOneThatIsPastALimit() {
        assertThatThrownBy(() -> Scripts.result(outputOf("[" + "0,".repeat(30_000) + "0]")))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("past the limit");
    }

    private static String outputOf(String json) {
        return "warrener:" + Base64.getEncoder().encodeToString(json.getBytes(UTF_8));
    }
}
