package dev.warrener.topology.access;

import dev.warrener.kube.Kind;
import dev.warrener.kube.client.ApiClient;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Set;

/** Asks the API server which CRDs are installed. */
public final class Crds {
    private Crds() {}

    /** Those of the kinds that the API server serves. It makes no call if the set is empty. */
    public static Single<List<Kind>> installed(ApiClient api, Set<Kind> kinds) {
        return Flowable.fromStream(kinds.stream().map(Kind::apiVersion).distinct())
                .concatMapSingle(api::servedKinds)
                .<Kind>flatMapIterable(served -> served)
                .filter(kinds::contains)
                .toList();
    }
}
