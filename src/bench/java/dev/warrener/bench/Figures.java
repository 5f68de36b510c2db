package dev.warrener.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What was measured, one figure a line, so that runs add up and one that fails loses nothing. */
public record Figures(Path file, String operator) {
    Figures of(String other) {
        return new Figures(file, other);
    }

    void add(String measure, double value) {
        System.out.printf(Locale.ROOT, "%-10s %-70s %s%n", operator, measure, rounded(value));
        try {
            Files.writeString(file, operator + "\t" + measure + "\t" + value + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Prints a file of figures as a Markdown table: the median, and the range if there were several runs. */
    public static void main(String[] arguments) throws IOException {
        Set<String> operators = new LinkedHashSet<>();
        Map<String, Map<String, List<Double>>> measures = new LinkedHashMap<>();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] cells = line.split("\t", 3);
            operators.add(cells[0]);
            measures.computeIfAbsent(cells[1], unused -> new HashMap<>())
                    .computeIfAbsent(cells[0], unused -> new ArrayList<>())
                    .add(Double.parseDouble(cells[2]));
        }
        System.out.println("| Measure | " + String.join(" | ", operators) + " |");
        System.out.println("| --- ".repeat(operators.size() + 1) + "|");
        measures.forEach((measure, runs) -> System.out.println(operators.stream()
                .map(operator -> summary(runs.getOrDefault(operator, List.of())))
                .collect(joining(" | ", "| " + measure + " | ", " |"))));
    }

    /** By nearest rank. */
    static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
    }

    static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }

    private static String summary(List<Double> runs) {
        if (runs.size() < 2) {
            return runs.isEmpty() ? "" : rounded(runs.get(0));
        }
        List<Double> sorted = runs.stream().sorted().toList();
        double median = (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
        return "%s (%s to %s in %d runs)"
                .formatted(
                        rounded(median), rounded(sorted.get(0)), rounded(sorted.get(sorted.size() - 1)), runs.size());
    }

    private static String rounded(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
