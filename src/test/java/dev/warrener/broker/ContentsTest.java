package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The proof that a node may be reset. */
class ContentsTest {
    @ParameterizedTest(name = "{6}")
    @CsvSource({
        "1, 0, 0, 1, false, true,  as installed",
        "1, 9, 0, 5, true,  true,  definitions imported into an empty volume",
        "1, 1, 1, 1, true,  false, a message",
        "1, 1, 0, 1, false, false, a queue of unknown origin",
        "1, 0, 0, 2, false, false, a user of unknown origin",
        "2, 0, 0, 1, true,  false, part of another cluster"
    })
    void onlyALoneNodeWithNothingOfItsOwnIsEmpty(
            int members, int queues, long messages, int users, boolean startedEmpty, boolean empty, String what) {
        assertThat(new Contents(members, queues, messages, users, 1).proveEmpty(1, startedEmpty))
                .as(what)
                .isEqualTo(empty);
    }
}
