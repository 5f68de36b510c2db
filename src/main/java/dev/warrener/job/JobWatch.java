package dev.warrener.job;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Selection;
import java.util.List;
import java.util.function.Consumer;

/** Tells a controller when the pod of one of its Jobs has changed. The controller then reads its Jobs afresh. */
public final class JobWatch {
    private JobWatch() {}

    /** The listener gets the resource that the Job works for, if that is of this kind. */
    public static void listen(Informers informers, Kind kind, Consumer<Ref> listener) {
        Selection pods = Selection.labelled(Kind.POD, JobBuilder.OWNER_LABEL);
        String prefix = kind.name() + "/";
        informers.cache(pods, pod -> pod.remove(List.of("spec", "status"))).onChange(change -> {
            KubeObject pod = change.latest();
            pod.meta()
                    .annotation(JobBuilder.OWNER_ANNOTATION)
                    .filter(owner -> owner.startsWith(prefix))
                    .ifPresent(owner ->
                            listener.accept(kind.ref(pod.ref().namespace(), owner.substring(prefix.length()))));
        });
    }
}
