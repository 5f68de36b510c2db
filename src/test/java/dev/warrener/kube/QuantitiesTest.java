package dev.warrener.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "0Gi, 0",
        "+2, 2",
        "-1k, -1000",
        "2., 2",
        ".5, 0.5",
        "2000m, 2",
        "5n, 0.000000005",
        "1.5Gi, 1610612736",
        "1G, 1000000000",
        "1e3, 1000",
        "1E+3, 1000",
        "1e-3, 0.001",
        "1E, 1000000000000000000",
        "1Pi, 1125899906842624"
    })
    void isReadByValue(String text, BigDecimal value) {
        assertThat(Quantities.parse(text)).contains(value.stripTrailingZeros());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Gi", "1GB", "1 Gi", "1gi", "1K", "1,5", "1e", "1e999999999"})
    void isNoQuantity(String text) {
        assertThat(Quantities.parse(text)).isEmpty();
    }
}
