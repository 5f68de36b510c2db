package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.util.List;
import java.util.Optional;

/**
 * What a cluster's data is known by, as stored on the cluster. RabbitMQ draws an id when a cluster starts empty, and
 * every node that joins gets that id.
 *
 * @param clusterUid is stored too, so that a copied annotation means nothing
 */
public record DataId(String clusterUid, String id, List<String> claimUids) {
    private static final String UNKNOWN = "restored";

    public DataId {
        id = asWord(id);
    }

    public static Optional<DataId> storedOn(KubeObject cluster) {
        Meta meta = cluster.meta();
        List<String> words =
                List.of(meta.annotation(Annotations.DATA_ID).orElse("").split(" ", -1));
        return words.size() >= 2 && words.get(0).equals(meta.uid())
                ? Optional.of(new DataId(words.get(0), words.get(1), words.subList(2, words.size())))
                : Optional.empty();
    }

    /** Whether that is the id of the data which the cluster had when it was last whole. */
    static boolean isStored(KubeObject cluster, String id) {
        return storedOn(cluster).filter(stored -> stored.id.equals(asWord(id))).isPresent();
    }

    /** For restored claims that no broker has opened yet, so that losing them is noticed too. */
    public static DataId ofRestored(String clusterUid, List<String> claimUids) {
        return new DataId(clusterUid, UNKNOWN, claimUids);
    }

    /** The data claims of that many nodes. Every writer must list them alike, or a loss is reported wrongly. */
    public static List<String> claimUidsOf(Snapshot snapshot, int nodes) {
        return snapshot.claimsFrom(ClaimTemplates.DATA).stream()
                .filter(claim -> snapshot.ordinalOf(claim) < nodes)
                .map(claim -> claim.meta().uid())
                .sorted()
                .toList();
    }

    public boolean isKnown() {
        return !id.equals(UNKNOWN);
    }

    public String text() {
        return String.join(" ", clusterUid, id, String.join(" ", claimUids)).strip();
    }

    private static String asWord(String id) {
        return id.replace(' ', '_');
    }
}
