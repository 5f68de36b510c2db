package dev.warrener.cluster.plan;

import dev.warrener.cluster.admit.Marks;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The node whose removal has begun. It is stored on the cluster until the pod has gone and the node is no member.
 *
 * @param member false for one that was not in the cluster. Nobody has checked what it holds, so it is not reset
 */
record Departure(int ordinal, boolean member) {
    private static final String UNJOINED = " unjoined";
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,9})(" + UNJOINED + ")?");

    static Optional<Departure> storedOn(KubeObject cluster) {
        return cluster.meta()
                .annotation(Marks.LEAVING)
                .map(text -> FORMAT.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(found -> new Departure(Integer.parseInt(found.group(1)), found.group(2) == null));
    }

    static boolean isOf(KubeObject cluster, int ordinal) {
        return storedOn(cluster).filter(stored -> stored.ordinal == ordinal).isPresent();
    }

    Action store(KubeObject cluster, String reason) {
        return Action.Mark.annotation(cluster, Marks.LEAVING, ordinal + (member ? "" : UNJOINED), reason);
    }
}
