package dev.warrener.shard;

import dev.warrener.kube.KubeObject;
import dev.warrener.kube.cache.Shard;
import dev.warrener.runtime.Events.Notice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;

/** The shards that run, by the names of their Leases. */
record Division(SortedMap<String, Share> shards) {

    /** @param namespaces none stands for all */
    record Share(Shard shard, Set<String> namespaces) {
        boolean watches(KubeObject cluster) {
            return namespaces.isEmpty() || namespaces.contains(cluster.ref().namespace());
        }
    }

    /** A cluster that has not exactly one shard, and the Leases of those that it has. */
    record Fault(String uid, List<String> leases) {
        Notice notice() {
            String remedy = ". Correct its labels, or the selectors";
            return leases.isEmpty()
                    ? Notice.warning("NoShard", "No running shard selects this cluster, so it is not served" + remedy)
                    : Notice.warning(
                            "SeveralShards",
                            "The holders of the Leases %s all act on this cluster, which is not safe%s"
                                    .formatted(String.join(", ", leases), remedy));
        }
    }

    /** Of the shards that see a fault, only the first reports it. A process with no selector does not check. */
    Optional<Fault> toBeReportedBy(String lease, KubeObject cluster) {
        List<String> selecting =
                leasesOf(share -> share.watches(cluster) && share.shard().includes(cluster));
        List<String> reporters =
                leasesOf(share -> share.watches(cluster) && !share.shard().isEverything());
        boolean reports = selecting.size() != 1 && reporters.indexOf(lease) == 0;
        return reports ? Optional.of(new Fault(cluster.meta().uid(), selecting)) : Optional.empty();
    }

    private List<String> leasesOf(Predicate<Share> test) {
        return shards.entrySet().stream()
                .filter(shard -> test.test(shard.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
