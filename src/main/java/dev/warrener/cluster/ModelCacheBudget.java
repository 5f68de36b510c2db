package dev.warrener.cluster;

import dev.warrener.cluster.observe.ModelCache;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.Reservation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What has been rendered is as large as the children themselves, so it is kept only for the clusters last worked on. */
final class ModelCacheBudget {
    private record Kept(ModelCache models, Reservation memory) {}

    private static final int MOST_CLUSTERS = 128;
    private static final int BYTES_OF_PLAIN_CHILDREN = 30_000;

    /** Each model has its spec as a tree, as records and in its children. */
    private static final int COPIES_OF_A_SPEC = 3;

    /** Every child inherits the cluster's labels and annotations. */
    private static final int COPIES_OF_THE_CLUSTER = 12;

    private final MemoryBudget budget;
    private final Map<Ref, Kept> leastRecentFirst = new LinkedHashMap<>();

    ModelCacheBudget(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Call it when a reconcile has ended. */
    void keep(KubeObject cluster, ModelCache models) {
        Ref ref = cluster.ref();
        lend(ref);
        Reservation memory = budget.forWork(ref.namespace(), () -> drop(ref));
        leastRecentFirst.put(ref, new Kept(models, memory));
        if (leastRecentFirst.size() > MOST_CLUSTERS) {
            drop(leastRecentFirst.keySet().iterator().next());
        }
        memory.resize(weightOf(cluster, models));
    }

    static long weightOf(KubeObject cluster, ModelCache models) {
        return BYTES_OF_PLAIN_CHILDREN + COPIES_OF_A_SPEC * models.weight() + COPIES_OF_THE_CLUSTER * cluster.weight();
    }

    /** Call it when a reconcile begins. That reconcile is charged for the cached models until it ends. */
    void lend(Ref cluster) {
        Optional.ofNullable(leastRecentFirst.remove(cluster))
                .ifPresent(kept -> kept.memory().release());
    }

    void drop(Ref cluster) {
        Optional.ofNullable(leastRecentFirst.get(cluster))
                .ifPresent(kept -> kept.models().clear());
        lend(cluster);
    }
}
