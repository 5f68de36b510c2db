package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.Meta;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class UnapprovedTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {replicas: 3, image: old}                                   | 3 |   |   |
            {replicas: 5}                                               | 3 |   |   |
            {replicas: 1, image: new}                                   | 3 |   | 1 | new
            {replicas: 0}                                               | 3 |   | 0 |
            {replicas: 0}                                               | 0 | 3 |   |
            {replicas: 3}                                               | 0 | 3 |   |
            {replicas: 1}                                               | 0 | 3 | 1 |
            {replicas: 1, override: {statefulSet: {spec: {replicas: 3}}}} | 3 |   |   |
            {replicas: 3, override: {statefulSet: {spec: {replicas: 2}}}} | 3 |   | 2 |
            """)
    void onlyFewerNodesOrAnotherImageWait(String spec, int running, String beforeZero, Integer replicas, String image) {
        ObjectNode metadata = Json.object();
        if (beforeZero != null) {
            metadata.putObject("annotations").put(Annotations.BEFORE_ZERO, beforeZero);
        }
        Meta cluster = Fixtures.cluster(metadata, Json.object()).meta();

        assertThat(Unapproved.between(yaml(spec), StatefulSetView.ofJson(statefulSet(running)), cluster))
                .isEqualTo(new Unapproved(replicas, image));
    }

    @Test
    void anOverriddenImageIsHeldWhereItIsSet() {
        ObjectNode spec = Fixtures.podOverride("containers: [{name: rabbitmq, image: new}]")
                .put("image", "old");
        Unapproved unapproved = Unapproved.between(
                spec,
                StatefulSetView.ofJson(statefulSet(1)),
                Fixtures.cluster(Json.object(), spec).meta());
        assertThat(unapproved.check(Fixtures.model(spec))).hasSize(1);

        unapproved.undo(spec, StatefulSetView.ofJson(statefulSet(1)));

        assertThat(unapproved.check(Fixtures.model(spec))).isEmpty();
    }

    private static ObjectNode statefulSet(int replicas) {
        return yaml("spec: {replicas: %d, template: {spec: {containers: [{name: rabbitmq, image: old}]}}}"
                .formatted(replicas));
    }
}
