package dev.warrener.cluster.render;

import java.util.IdentityHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * What has been rendered from one model. A reconcile plans several times, and most reconciles follow no edit. Without
 * this cache the same objects would be rendered, hashed and checked again each time.
 */
public final class RenderCache {
    private record Result(Object input, Object value) {}

    private final IdentityHashMap<Object, Result> latest = new IdentityHashMap<>();

    /** Gives the same function, but cached in each model. Keep it in a constant. Its results must be immutable. */
    public static <T> Function<ClusterModel, T> cached(Function<ClusterModel, T> render) {
        BiFunction<ClusterModel, String, T> cached = cachedByInput((model, unused) -> render.apply(model));
        return model -> cached.apply(model, "");
    }

    /** Like {@link #cached}. Only the result for the latest input is kept. */
    @SuppressWarnings("unchecked") // One function always gives one type.
    public static <I, T> BiFunction<ClusterModel, I, T> cachedByInput(BiFunction<ClusterModel, I, T> render) {
        return (model, input) -> {
            IdentityHashMap<Object, Result> latest = model.renderings().latest;
            Result result = latest.get(render);
            if (result == null || !result.input().equals(input)) {
                result = new Result(input, render.apply(model, input));
                latest.put(render, result);
            }
            return (T) result.value();
        };
    }
}
