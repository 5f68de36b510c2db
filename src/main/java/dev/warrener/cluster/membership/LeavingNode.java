package dev.warrener.cluster.membership;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The annotation that says that a node's removal has begun. It stays on the cluster until the pod has gone and the node
 * is no member. It may have been copied or brought back, so it never allows a removal: only the spec and the brokers'
 * answers do.
 */
public final class LeavingNode {
    /** Format 2 may have a word after the ordinal. */
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,9})(?: unjoined)?");

    public static Optional<Integer> storedOn(KubeObject cluster) {
        Matcher stored = FORMAT.matcher(
                cluster.meta().annotation(Annotations.LEAVING).orElse("").strip());
        return stored.matches() ? Optional.of(Integer.valueOf(stored.group(1))) : Optional.empty();
    }

    public static boolean isOf(KubeObject cluster, int ordinal) {
        return storedOn(cluster).equals(Optional.of(ordinal));
    }

    static StepResult begin(KubeObject cluster, int ordinal, String reason) {
        return StepResult.writeAnnotation(cluster, Annotations.LEAVING, Integer.toString(ordinal), reason);
    }

    static StepResult end(KubeObject cluster, String reason) {
        return StepResult.writeAnnotation(cluster, Annotations.LEAVING, null, reason);
    }
}
