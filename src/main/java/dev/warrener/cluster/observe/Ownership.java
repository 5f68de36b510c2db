package dev.warrener.cluster.observe;

import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.Names;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.util.Map;
import java.util.Optional;

/** Who owns an object that has the name of one of the cluster's children. */
public enum Ownership {
    OURS,
    /** Nobody controls it, and it is a Secret or was this cluster's child before. */
    ADOPTABLE,
    /** It belongs to an earlier cluster of the same name, and the garbage collector is about to take it. */
    LEFT_OVER,
    FOREIGN;

    public static Ownership of(KubeObject object, KubeObject cluster) {
        Optional<Meta.Owner> controller = object.meta().controller();
        if (controller.isEmpty()) {
            Map<String, String> ours = ChildMetadata.baseLabels(Names.of(cluster.ref()));
            boolean labelled = object.meta().labels().entrySet().containsAll(ours.entrySet());
            return labelled || object.ref().kind().equals(Kind.SECRET) ? ADOPTABLE : FOREIGN;
        }
        if (object.meta().isControlledBy(cluster)) {
            return OURS;
        }
        Meta.Owner owner = controller.get();
        return owner.kind().equals(cluster.ref().kind().name()) && owner.name().equals(cluster.name())
                ? LEFT_OVER
                : FOREIGN;
    }

    public boolean mayWrite() {
        return this == OURS || this == ADOPTABLE;
    }
}
