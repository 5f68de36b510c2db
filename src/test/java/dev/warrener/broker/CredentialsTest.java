package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    private static final Credentials USER = new Credentials("admin", "p#ss");

    @Test
    void theLineEndThatEchoAddsIsNoPartOfAValue() {
        assertThat(Credentials.fromSecret(Map.of("username", "admin\n", "password", "p#ss\r\n")))
                .contains(USER);
    }

    @Test
    void lineEndsWithinAValueStay() {
        String password = "\n".repeat(100_000) + "x";

        assertThat(Credentials.fromSecret(Map.of("username", "admin", "password", password)))
                .contains(new Credentials("admin", password));
    }

    @Test
    void theFileStandsInForMissingKeys() {
        assertThat(Credentials.fromSecret(Map.of(
                        "username", "other", "default_user.conf", USER.asConf().orElseThrow())))
                .contains(USER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "default_user = admin", "default_user: admin"})
    void anIncompleteOrUnreadableFileHoldsNoUser(String text) {
        assertThat(Credentials.fromConf(text)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\nloopback_users = none", "$(log.console)", "it's #1", "pass:word", "pé", "p€"})
    void aPasswordThatTheFileCannotHoldIsNotWritten(String password) {
        assertThat(new Credentials("admin", password).asConf()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"encrypted:abc", "a-b:c", ":a", "a:"})
    void otherColonsAreWritten(String password) {
        assertThat(new Credentials("admin", password).asConf())
                .contains("default_user = admin\ndefault_pass = " + password + "\n");
    }

    @Test
    void theyAreNeverPrinted() {
        assertThat(USER.toString()).doesNotContain("admin", "p#ss");
    }
}
