package dev.warrener.cluster.validate;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.apply.Desired;

/** Whether a StatefulSet is another operator's work, and whether its user has allowed what adopting it would disrupt. */
public final class Takeover {
    public static final String HOW_TO_APPROVE = "set the annotation " + Annotations.APPROVE_TAKEOVER + " to \"true\"";

    /** True until our first write to it, and again if the upstream operator has had it since. */
    public static boolean isDue(KubeObject statefulSet) {
        boolean neverOurs = !Desired.isStamped(statefulSet)
                && statefulSet.meta().annotation(Annotations.TEMPLATE_INTENT).isEmpty();
        return neverOurs || statefulSet.meta().upstreamsAgain();
    }

    public static boolean isApproved(Meta cluster) {
        return cluster.annotation(Annotations.APPROVE_TAKEOVER)
                .filter(value -> value.strip().equalsIgnoreCase("true"))
                .isPresent();
    }
}
