package dev.warrener.cluster.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.kube.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterModelTest {
    @Test
    void aRenderingIsKeptUntilItsInputsChange() {
        ClusterModel model = Fixtures.model("{}");
        AtomicInteger renderings = new AtomicInteger();
        BiFunction<ClusterModel, String, Integer> render =
                RenderCache.cachedByInput((same, input) -> renderings.incrementAndGet());

        assertThat(Stream.of("a", "a", "b", "b", "a").map(input -> render.apply(model, input)))
                .containsExactly(1, 1, 2, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "labels: {team: payments}",
                "annotations: {team: payments}",
                "annotations: {warrener.dev/accepted: x}",
                "annotations: {warrener.dev/restart: x}",
                "finalizers: [example.com/wait]",
                "generation: 7"
            })
    void renderingsAreSharedOnlyByMetadataThatGivesTheSameChildren(String metadata) {
        ClusterModel plain = Fixtures.model("{}");
        ClusterModel other = Fixtures.model(Fixtures.yaml(metadata), Json.object());

        assertThat(ClusterModel.renderedPartOf(other.meta()).equals(ClusterModel.renderedPartOf(plain.meta())))
                .isEqualTo(childrenOf(other).equals(childrenOf(plain)));
    }

    private static List<?> childrenOf(ClusterModel model) {
        return List.of(
                Services.client(model).body(),
                ConfigMaps.plugins(model).body(),
                StatefulSets.body(model, Optional.empty(), 1));
    }
}
