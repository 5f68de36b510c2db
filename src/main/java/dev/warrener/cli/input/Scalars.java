package dev.warrener.cli.input;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What kubectl takes an unquoted word for. That is close to YAML 1.1: {@code no} is false, and {@code 0644} is 420. */
final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
    private static final Pattern MAY_BE_NUMBER = Pattern.compile("[-+.0-9][-+.\\w]{0,99}");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d{1,3})?");
    private static final Map<Integer, Pattern> BY_RADIX = Map.of(
            2, Pattern.compile("([-+]?)0[bB]([01]+)"),
            8, Pattern.compile("([-+]?)0[oO]?([0-7]+)"),
            16, Pattern.compile("([-+]?)0[xX](\\p{XDigit}+)"));

    private Scalars() {}

    static JsonNode plain(String word) {
        if (NULL.contains(word)) {
            return NODES.nullNode();
        }
        if (TRUE.contains(word) || FALSE.contains(word)) {
            return NODES.booleanNode(TRUE.contains(word));
        }
        Optional<BigDecimal> number =
                MAY_BE_NUMBER.matcher(word).matches() ? parseNumber(word.replace("_", "")) : Optional.empty();
        return number.map(Scalars::number).orElseGet(() -> NODES.stringNode(word));
    }

    /** {@code 3.0} reaches the API server as {@code 3}. */
    static JsonNode number(BigDecimal value) {
        try {
            long whole = value.longValueExact();
            return whole == (int) whole ? NODES.numberNode((int) whole) : NODES.numberNode(whole);
        } catch (ArithmeticException notWhole) {
            // The number is a fraction, or too large for a long.
            return NODES.numberNode(value.doubleValue());
        }
    }

    private static Optional<BigDecimal> parseNumber(String digits) {
        for (Map.Entry<Integer, Pattern> rule : BY_RADIX.entrySet()) {
            Matcher match = rule.getValue().matcher(digits);
            if (match.matches()) {
                return Optional.of(new BigDecimal(new BigInteger(match.group(1) + match.group(2), rule.getKey())));
            }
        }
        return Optional.of(digits)
                .filter(DECIMAL.asMatchPredicate())
                .map(BigDecimal::new)
                .filter(value -> Double.isFinite(value.doubleValue()));
    }
}
