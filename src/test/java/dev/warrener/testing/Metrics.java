package dev.warrener.testing;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One scrape, in Prometheus's text format. */
public record Metrics(String text) {
    /** The sum of the metric's series that have all the given labels, as in {@code sum(name, "kind=Pod")}. */
    public double sum(String name, String... labels) {
        return samples()
                .filter(sample -> nameOf(sample).equals(name))
                .filter(sample -> Stream.of(labels).allMatch(label -> hasLabel(sample, label)))
                .mapToDouble(sample -> Double.parseDouble(sample.substring(sample.lastIndexOf(' ') + 1)))
                .sum();
    }

    public Set<String> names() {
        return samples().map(Metrics::nameOf).collect(Collectors.toSet());
    }

    private Stream<String> samples() {
        return text.lines().filter(line -> !line.isBlank() && !line.startsWith("#"));
    }

    private static String nameOf(String sample) {
        return sample.split("[{ ]", 2)[0];
    }

    private static boolean hasLabel(String sample, String label) {
        String quoted = label.replaceFirst("=", "=\"") + '"';
        return sample.contains("{" + quoted) || sample.contains("," + quoted);
    }
}
