package dev.warrener.cluster.render;


import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What has been worked out from one blueprint. A pass plans several times and most passes follow no edit, so without
 * this the same objects would be rendered, hashed and checked over and over.
 */
public final class RenderCache {
    private record Result(List<?> inputs, Object value) {}

    /** By the class of the lambda, which stands for the place in the code that asks. */
    private final Map<Class<?>, Result> latest = new HashMap<>();

    @SuppressWarnings("unchecked") // One lambda always gives one type.
    <T> T get(ClusterModel model, List<?> inputs, Function<ClusterModel, T> render) {
        Result result = latest.get(render.getClass());
        if (result == null || !result.inputs().equals(inputs)) {
            result = new Result(inputs, render.apply(model));
            latest.put(render.getClass(), result);
        }
        return (T) result.value();
    }
}
