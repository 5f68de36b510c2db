package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The note that a node's removal has begun. It stays on the cluster until the pod has gone and the node is no member.
 * It may have been copied or brought back, so it never allows a removal: only the spec and the brokers' answers do.
 */
public final class LeavingNode {
    /** Format 2 may have a word after the ordinal. */
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,9})(?: unjoined)?");

    private LeavingNode() {}

    public static Optional<Integer> storedOn(KubeObject cluster) {
        return cluster.meta()
                .annotation(Annotations.LEAVING)
                .map(text -> FORMAT.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(found -> Integer.valueOf(found.group(1)));
    }

    public static boolean isOf(KubeObject cluster, int ordinal) {
        return storedOn(cluster).equals(Optional.of(ordinal));
    }

    static Action begin(KubeObject cluster, int ordinal, String reason) {
        return Action.PatchMetadata.annotation(cluster, Annotations.LEAVING, Integer.toString(ordinal), reason);
    }

    static Action end(KubeObject cluster, String reason) {
        return Action.PatchMetadata.annotation(cluster, Annotations.LEAVING, null, reason);
    }
}
