package dev.warrener.cluster;

import static java.util.stream.Collectors.joining;

import dev.warrener.cluster.step.Action;
import dev.warrener.limit.Excerpt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One cluster's latest reconciles. They are kept in memory alone, since a converged reconcile must write nothing. */
public final class ReconcileHistory {
    /**
     * A reconcile, or several that wrote nothing and are otherwise alike.
     *
     * @param at when the last of them ended
     * @param writes what it wrote, the status aside, and why; "" for nothing
     */
    public record Entry(Instant at, int times, String triggers, String writes, boolean failed) {}

    /** A pod that the operator deleted for the StatefulSet to replace. */
    public record Restart(Instant at, String pod, String reason) {}

    /** These two limits keep a history below 4 KB. */
    static final int MOST_ENTRIES = 8;

    private static final int LONGEST_TEXT = 160;

    private final List<Entry> entries = new ArrayList<>(MOST_ENTRIES + 1);
    private Optional<Restart> lastRestart = Optional.empty();

    void add(Instant at, String triggers, List<Action> actions, boolean failed) {
        for (Action action : actions) {
            if (action instanceof Action.Restart) {
                lastRestart = Optional.of(new Restart(at, action.target().name(), action.reason()));
            }
        }
        String cause = Excerpt.of(triggers, LONGEST_TEXT);
        int earlier = actions.isEmpty() ? removeLike(cause, failed) : 0;
        entries.add(new Entry(at, earlier + 1, cause, Excerpt.of(describe(actions), LONGEST_TEXT), failed));
        if (entries.size() > MOST_ENTRIES) {
            entries.remove(0);
        }
    }

    /** Oldest first. */
    List<Entry> entries() {
        return List.copyOf(entries);
    }

    Optional<Restart> lastRestart() {
        return lastRestart;
    }

    /** Merges idle entries, or a few minutes of polling would push out the last reconcile that wrote. */
    private int removeLike(String triggers, boolean failed) {
        for (int i = entries.size() - 1; i >= 0 && entries.get(i).writes().isEmpty(); i--) {
            if (entries.get(i).triggers().equals(triggers) && entries.get(i).failed() == failed) {
                return entries.remove(i).times();
            }
        }
        return 0;
    }

    private static String describe(List<Action> actions) {
        // The cluster's own annotations are the least telling, and the text may be cut.
        return actions.stream()
                .sorted(Comparator.comparing(action -> action instanceof Action.PatchMetadata))
                .map(action -> action.target().label() + " (" + action.reason() + ")")
                .collect(joining(", "));
    }
}
