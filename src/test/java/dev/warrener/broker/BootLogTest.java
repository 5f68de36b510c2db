package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@link RecordedAnswersTest} has the mistakes in a configuration. These are the errors that have no rule. */
class BootLogTest {
    @Test
    void onlyTheNamesOfErrorsArePassedOn() {
        String log = """
                BOOT FAILED
                ===========
                Error during startup: {error,{could_not_start,<<"top_secret">>,"other_secret, ",{bad_return,'my_pass}'}}}
                """;

        assertThat(BootLog.cause(log)).contains("its boot fails with could_not_start, bad_return");
    }

    @Test
    void aLogWithNoFailureGivesNoCause() {
        assertThat(BootLog.cause("Starting broker... {error,not_yet}")).isEmpty();
    }
}
