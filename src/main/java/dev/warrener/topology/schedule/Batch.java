package dev.warrener.topology.schedule;

import dev.warrener.pipeline.Urgency;
import dev.warrener.topology.ownership.Takeover;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many resources a step takes from the work queue. The namespaces that share a broker are served in rotation, and
 * within each the most urgent resource goes first.
 *
 * @param mostWrites how many resources to take of those that are sure to cost a write
 * @param mostBytes how much memory their declarations may take together; one resource always fits
 */
public record Batch(int mostWrites, long mostBytes) {
    public static final Batch UNLIMITED = new Batch(Integer.MAX_VALUE, Long.MAX_VALUE);

    public static long weightOf(Task task) {
        return task.resource().object().treeWeight();
    }

    /** @param pending in the order in which they were enqueued */
    List<Task> select(List<Task> pending) {
        List<Task> taken = new ArrayList<>();
        int writes = 0;
        long bytes = 0;
        for (Task task : inRotation(pending)) {
            boolean costsAWrite = !task.resource().observed() || Takeover.isDue(task.resource());

            // Those writes use up the reconcile, so whatever follows them but an edit would be prepared for nothing.
            boolean hasTurn = writes < mostWrites || (!costsAWrite && task.urgency() == Urgency.EDIT);
            long weight = hasTurn && mostBytes != Long.MAX_VALUE ? weightOf(task) : 0;
            if (taken.isEmpty() || (hasTurn && bytes + weight <= mostBytes)) {
                taken.add(task);
                writes += costsAWrite ? 1 : 0;
                bytes += weight;
            }
        }
        return taken;
    }

    /** The first task of every namespace, then the second of every namespace, and so on. */
    private static List<Task> inRotation(List<Task> pending) {
        List<Task> byUrgency = new ArrayList<>(pending);
        byUrgency.sort(Comparator.comparing(Task::urgency));
        Map<String, Integer> counts = new HashMap<>();
        Map<Integer, List<Task>> rounds = new TreeMap<>();
        for (Task task : byUrgency) {
            int round = counts.merge(task.namespace(), 1, Integer::sum);
            rounds.computeIfAbsent(round, unused -> new ArrayList<>(1)).add(task);
        }
        return rounds.values().stream().flatMap(List::stream).toList();
    }
}
