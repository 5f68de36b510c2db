package dev.warrener.runtime;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Kind;
import dev.warrener.kube.client.ApiClient;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the API server which CRDs are installed. */
public final class Crds {
    private static final Logger LOG = LoggerFactory.getLogger(Crds.class);
    private static final int RECHECK_SECONDS = 10;

    private Crds() {}

    /**
     * Asks until no kind is missing. Each answer goes to the function, which takes those that it turns on out of the set.
     */
    public static Completable await(
            ControllerContext context, Set<Kind> missing, Function<List<Kind>, Completable> turnOn) {
        return Single.defer(() -> installed(context.api(), missing))
                .doOnError(error -> LOG.debug("Cannot list the CRDs; will retry: {}", Failures.cause(error)))
                .onErrorComplete()
                .flatMapCompletable(turnOn::apply)
                .repeatWhen(ended -> ended.takeWhile(unused -> !missing.isEmpty())
                        .delay(RECHECK_SECONDS, TimeUnit.SECONDS, context.loop()));
    }

    /** Those of the kinds that the API server serves. It makes no call if the set is empty. */
    public static Single<List<Kind>> installed(ApiClient api, Set<Kind> kinds) {
        return Flowable.fromStream(kinds.stream().map(Kind::apiVersion).distinct())
                .concatMapSingle(api::servedKinds)
                .<Kind>flatMapIterable(served -> served)
                .filter(kinds::contains)
                .toList();
    }
}
