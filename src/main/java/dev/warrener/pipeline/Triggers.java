package dev.warrener.pipeline;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The events that one run answers. Its size does not grow with their number.
 *
 * @param sample the first few distinct triggers
 * @param kinds the kinds of all of them
 * @param count how many events were merged
 */
public record Triggers(List<Trigger> sample, Set<String> kinds, long count) {
    static final int SAMPLE_SIZE = 8;
    static final Triggers NONE = new Triggers(List.of(), Set.of(), 0);

    Triggers plus(Trigger trigger) {
        boolean sampled = sample.size() < SAMPLE_SIZE && !sample.contains(trigger);
        return new Triggers(
                sampled ? Stream.concat(sample.stream(), Stream.of(trigger)).toList() : sample,
                Stream.concat(kinds.stream(), Stream.of(trigger.kind())).collect(Collectors.toUnmodifiableSet()),
                count + 1);
    }

    boolean isEmpty() {
        return count == 0;
    }

    @Override
    public String toString() {
        String shown = sample.stream().map(Trigger::toString).collect(joining(", "));
        return count > sample.size() ? shown + " (" + count + " events)" : shown;
    }
}
