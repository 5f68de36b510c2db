package dev.warrener.kube;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Kubernetes quantities by value: {@code 2}, {@code "2"} and {@code 2000m} are one. */
public final class Quantities {
    /** Bounded, because an exponent such as {@code 1e999999999} would take minutes to expand. */
    private static final Pattern FORM =
            Pattern.compile("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

    private static final Set<String> MAPS = Set.of("limits", "requests", "overhead");
    private static final Set<String> FIELDS = Set.of("sizeLimit", "divisor");

    private Quantities() {}

    /** Empty if the text is no quantity. */
    public static Optional<BigDecimal> parse(String text) {
        if (!FORM.matcher(text).matches()) {
            return Optional.empty();
        }
        return Optional.of(Quantity.parse(text).getNumericalAmount().stripTrailingZeros());
    }

    public static Optional<BigDecimal> of(JsonNode quantity) {
        return parse(quantity.asString(""));
    }

    public static Optional<BigDecimal> of(@Nullable Quantity quantity) {
        return quantity == null ? Optional.empty() : parse(quantity.toString());
    }

    /** Whether a field with this name, in an object with this name, holds a quantity. */
    public static boolean isAt(String parent, String field) {
        return MAPS.contains(parent) || FIELDS.contains(field);
    }
}
