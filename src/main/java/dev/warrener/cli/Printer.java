package dev.warrener.cli;

import static java.util.stream.Collectors.joining;

import dev.warrener.kube.Json;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Text for a terminal. What it shows comes from files and from the cluster, so control characters are taken out. */
record Printer(PrintWriter out) {

    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    void line(int depth, String text) {
        out.println("  ".repeat(depth) + printable(text));
    }

    void labelled(int depth, String label, Collection<String> texts) {
        texts.forEach(text -> line(depth, label + ": " + text));
    }

    void table(List<String> headings, List<List<String>> rows) {
        List<List<String>> all =
                Stream.concat(Stream.of(headings), rows.stream()).toList();
        String format = IntStream.range(0, headings.size())
                .map(column -> all.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(joining("  "));
        all.forEach(row -> line(1, format.formatted(row.toArray()).stripTrailing()));
    }

    void json(Object report) {
        out.println(Json.tree(report).toPrettyString());
    }

    static String ago(Instant time) {
        Duration age = Duration.between(time, Instant.now());
        if (age.toMinutes() < 2) {
            return Math.max(0, age.toSeconds()) + " s ago";
        }
        if (age.toHours() < 2) {
            return age.toMinutes() + " min ago";
        }
        return age.toDays() < 2 ? age.toHours() + " h ago" : age.toDays() + " days ago";
    }

    static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
