package dev.warrener.cluster.plan;

import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.step.Action;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Where the lookups and the writes of a {@link PlanLoop} go: to the API server, or for a forecast to memory. */
public interface Backend {
    /** The cluster as it is now; empty if it has gone. */
    Optional<Snapshot> observe(LookupResults lookups);

    Single<Optional<ObjectNode>> read(Ref ref);

    Single<Optional<KubeObject>> readSecret(Ref ref);

    Single<List<KubeObject>> listLabelled(Kind kind);

    /** Gives nothing if the list is forbidden. */
    Single<Optional<List<KubeObject>>> search(Lookup.Search search);

    /** Gives what the API server says against the patch, if anything. */
    Single<Optional<String>> tryPatch(Lookup.TryPatch patch);

    Completable dryRun(Proposal proposal);

    /** Gives the object as the server has stored it. */
    Single<KubeObject> send(Proposal proposal);

    Completable patch(Action.PatchMetadata patch);

    Completable patch(Action.Patch patch);

    Completable delete(Action.Delete delete);

    Completable change(Action.PodAction action);

    /** Is told of each write that has succeeded. */
    void done(Action action);

    /** What a refusal may quote of the server's rejection. */
    default String quote(ApiException rejection) {
        return rejection.getMessage();
    }
}
