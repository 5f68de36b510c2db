package dev.warrener.topology.stream;

import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Statuses;
import java.util.List;
import java.util.Optional;

/** What a SuperStream comes to, as far as the resource alone shows. */
public final class SuperStreams {
    private SuperStreams() {}

    /** Why the spec cannot be applied. */
    public static Optional<ReadyState> flawOf(KubeObject stream) {
        try {
            layoutOf(stream);
            return Optional.empty();
        } catch (Problem problem) {
            return Optional.of(Problem.stateOf(problem));
        }
    }

    /** The resources that a stream with no {@link #flawOf flaw} consists of. */
    public static List<KubeObject> plannedPartsOf(KubeObject stream) {
        return layoutOf(stream).parts().stream()
                .map(part -> KubeObject.of(part.ref().kind(), part.manifest()))
                .toList();
    }

    private static Layout layoutOf(KubeObject stream) {
        // Only its parts could tell which partitions of a stream that is not Ready have reached the broker.
        List<String> created = Statuses.wasReady(stream.status()) ? Layout.partitionsIn(stream.status()) : List.of();
        return Layout.of(stream, created, part -> Optional.empty());
    }
}
