package dev.warrener.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Manifests;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelSelectorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | {}
            true  | matchLabels: {app.kubernetes.io/name: mq}
            false | matchLabels: {app.kubernetes.io/name: postgres}
            true  | matchLabels: {statefulset.kubernetes.io/pod-name: mq-server-0}
            false | matchLabels: {statefulset.kubernetes.io/pod-name: postgres-0}
            false | matchLabels: {controller-revision-hash: postgres-5d4f}
            true  | matchLabels: {apps.kubernetes.io/pod-index: "0"}
            true  | matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: In, values: [a, mq-server-1]}]
            false | matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: In, values: [postgres-0]}]
            true  | matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: NotIn, values: [mq-server-0]}]
            true  | matchExpressions: [{key: controller-revision-hash, operator: Exists}]
            false | matchExpressions: [{key: controller-revision-hash, operator: DoesNotExist}]
            false | matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [mq]}]
            true  | matchExpressions: [{key: team, operator: DoesNotExist}]
            """)
    void aSelectorCoversOnlyPodsThatCanBeOurs(boolean covers, String selector) {
        assertThat(LabelSelectors.match(Manifests.parseOne(selector), Map.of("app.kubernetes.io/name", "mq")))
                .isEqualTo(covers);
    }
}
