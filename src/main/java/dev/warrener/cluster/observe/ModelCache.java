package dev.warrener.cluster.observe;

import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.kube.Meta;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** One cluster's latest models. They are kept because each caches what has been rendered from it. */
public final class ModelCache {
    private record Entry(Object source, ClusterModel model, long weight) {}

    /** A plan needs the models of the last good spec, of the wanted spec, and of its accepted part. */
    private static final int MOST = 3;

    private final Deque<Entry> recent = new ArrayDeque<>(MOST);

    /** The source is all that the model is made from, except the metadata. */
    public Optional<ClusterModel> find(Object source, Meta meta) {
        List<?> current = ClusterModel.renderedPartOf(meta);
        recent.removeIf(
                entry -> !ClusterModel.renderedPartOf(entry.model().meta()).equals(current));
        Optional<Entry> found =
                recent.stream().filter(entry -> entry.source().equals(source)).findFirst();
        found.ifPresent(entry -> {
            recent.remove(entry);
            recent.addFirst(entry);
        });
        return found.map(entry -> entry.model().withMeta(meta));
    }

    /** The weight is about how many bytes of the heap the source takes. */
    public void keep(Object source, ClusterModel model, long weight) {
        if (recent.size() == MOST) {
            recent.removeLast();
        }
        recent.addFirst(new Entry(source, model, weight));
    }

    public void clear() {
        recent.clear();
    }

    /** The weight of the models' sources, which may be far larger than the spec that the cluster has now. */
    public long weight() {
        return recent.stream().mapToLong(Entry::weight).sum();
    }
}
