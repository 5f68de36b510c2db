package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.assertYaml;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class SpecFieldTest {
    @Test
    void changesAreSplitAsFarAsTheirPartsCanStandAlone() {
        ObjectNode before = yaml("{replicas: 1, image: a, tls: {secretName: a}, persistence: {storage: 1Gi}}");
        ObjectNode after = yaml(
                "{replicas: 1, tls: {secretName: b, caSecretName: b}, persistence: {storage: 2Gi}, service: {nodePorts: {amqp: 1}}}");

        assertThat(SpecField.changed(before, after))
                .map(SpecField::toString)
                .containsExactly("spec.image", "spec.persistence.storage", "spec.service.nodePorts.amqp", "spec.tls");
    }

    @Test
    void aValueOfTheWrongShapeIsOneField() {
        assertThat(SpecField.changed(yaml("service: {type: NodePort}"), yaml("service: oops")))
                .map(SpecField::toString)
                .containsExactly("spec.service");
    }

    @Test
    void aHugeMapCostsOneTrial() {
        ObjectNode spec = Json.object();
        IntStream.range(0, 10_000)
                .forEach(number -> spec.withObject("/service/nodePorts").put("p" + number, number));

        assertThat(SpecField.changed(Json.object(), spec))
                .map(SpecField::toString)
                .containsExactly("spec.service.nodePorts");
    }

    @Test
    void copyingSetsOrRemovesOneFieldOfACopy() {
        ObjectNode target = yaml("service: {type: NodePort, labels: {a: b}}");
        SpecField type = new SpecField(List.of("service", "type"));

        assertYaml(
                SpecField.copied(List.of(type), yaml("{replicas: 3, service: {type: ClusterIP}}"), target),
                "service: {type: ClusterIP, labels: {a: b}}");
        assertYaml(SpecField.copied(List.of(type), Json.object(), target), "service: {labels: {a: b}}");
        assertYaml(target, "service: {type: NodePort, labels: {a: b}}");
    }

    @ParameterizedTest
    @CsvSource({"spec.image, false", "spec.imagePullSecrets, true", "spec, true"})
    void aParentIsMatchedByWholeNames(String parent, boolean within) {
        assertThat(new SpecField(List.of("imagePullSecrets")).isWithin(List.of(parent)))
                .isEqualTo(within);
    }
}
