package dev.warrener.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void onlyConfirmedMessagesAreOwed() {
        ledger.confirm(ledger.nextNumber());
        ledger.nextNumber();
        ledger.confirm(ledger.nextNumber());

        assertThat(ledger.missingFrom(Set.of(0L))).containsExactly(2L);
    }

    @Test
    void aWriteOffCoversWhatWasSentBeforeItAndNoMore() {
        ledger.confirm(ledger.nextNumber());
        long underWay = ledger.nextNumber();
        ledger.writeOff();
        ledger.confirm(underWay);
        ledger.confirm(ledger.nextNumber());

        assertThat(ledger.missingFrom(Set.of())).containsExactly(2L);
    }
}
