package dev.warrener.topology.schedule;

import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.Takeover;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How much one step of a pass takes on. The namespaces that share a broker take turns, and within each the most urgent
 * resource goes first.
 *
 * @param mostWrites how many resources to take of those that are sure to cost a write
 * @param mostBytes how much memory their declarations may take together; one resource always fits
 */
public record Batch(int mostWrites, long mostBytes) {
    static final Batch UNLIMITED = new Batch(Integer.MAX_VALUE, Long.MAX_VALUE);

    private record Placed(Task task, int placeInNamespace) {}

    public static long weightOf(Task task) {
        return task.resource().object().treeWeight();
    }

    /** @param marked in the order in which they were marked */
    List<Task> select(List<Task> marked) {
        List<Task> taken = new ArrayList<>();
        int writes = 0;
        long bytes = 0;
        for (Task task : inTurns(marked)) {
            Resource resource = task.resource();
            boolean costsAWrite = !resource.observed() || Takeover.isDue(resource);
            long weight = mostBytes == Long.MAX_VALUE ? 0 : weightOf(task);
            if (taken.isEmpty() || ((!costsAWrite || writes < mostWrites) && bytes + weight <= mostBytes)) {
                taken.add(task);
                writes += costsAWrite ? 1 : 0;
                bytes += weight;
            }
        }
        return taken;
    }

    private static List<Task> inTurns(List<Task> marked) {
        Map<String, Integer> counts = new HashMap<>();
        List<Placed> placed = new ArrayList<>();
        marked.stream()
                .sorted(Comparator.comparing(Task::urgency))
                .forEachOrdered(task -> placed.add(new Placed(task, counts.merge(task.namespace(), 1, Integer::sum))));
        return placed.stream()
                .sorted(Comparator.comparingInt(Placed::placeInNamespace))
                .map(Placed::task)
                .toList();
    }
}
