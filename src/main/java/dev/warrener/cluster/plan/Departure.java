package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Marks;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The note that a node's removal has begun. It stays on the cluster until the pod has gone and the node is no member.
 * It may have been copied or brought back, so it never allows a removal: only the spec and the brokers' answers do.
 */
final class Departure {
    /** Format 2 may have a word after the ordinal. */
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,9})(?: unjoined)?");

    private Departure() {}

    static Optional<Integer> storedOn(KubeObject cluster) {
        return cluster.meta()
                .annotation(Marks.LEAVING)
                .map(text -> FORMAT.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(found -> Integer.valueOf(found.group(1)));
    }

    static boolean isOf(KubeObject cluster, int ordinal) {
        return storedOn(cluster).equals(Optional.of(ordinal));
    }

    static Action begin(KubeObject cluster, int ordinal, String reason) {
        return Action.Mark.annotation(cluster, Marks.LEAVING, Integer.toString(ordinal), reason);
    }

    static Action end(KubeObject cluster, String reason) {
        return Action.Mark.annotation(cluster, Marks.LEAVING, null, reason);
    }
}
