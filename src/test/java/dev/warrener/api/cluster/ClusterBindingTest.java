package dev.warrener.api.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Condition;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

class ClusterBindingTest {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    @Test
    void anEmptySpecIsComplete() {
        var spec = bind("{}");

        assertThat(spec).hasNoNullFieldsOrPropertiesExcept("image", "imagePullSecrets", "affinity", "restore");
        assertThat(spec.replicas()).isEqualTo(1);
        assertThat(spec.service().type()).isEqualTo(ClientService.Type.ClusterIP);
        assertThat(spec.persistence().storage()).isEqualTo(new Quantity("10Gi"));
        assertThat(spec.resources().getLimits()).containsEntry("cpu", new Quantity("2"));
        assertThat(spec.override().statefulSet().spec().template().spec()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
        {"service": {}, "persistence": {"emptyDir": {}}, "rabbitmq": {}, "tls": {}, "tolerations": [],
         "secretBackend": {"vault": {"tls": {}}, "externalSecret": {}},
         "override": {"service": {"metadata": {}}, "statefulSet": {"spec": {"template": {"metadata": {}}}}}}""", """
        {"image": "", "tls": {"secretName": "", "caSecretName": ""}, "rabbitmq": {"envConfig": ""},
         "secretBackend": {"vault": {"defaultUserPath": ""}, "externalSecret": {"name": ""}}}""", """
        {"replicas": null, "service": null, "skipPostDeploySteps": null, "override": {"service": {"spec": null}}}""", """
        {"fieldOfANewerRelease": true}"""})
    void everyWayOfSayingNothingIsTheDefaultSpec(String json) {
        assertThat(bind(json)).isEqualTo(bind("{}"));
    }

    @Test
    void emptyValuesThatMeanSomethingAreKept() {
        var spec = bind("""
                {"replicas": 0, "resources": {}, "imagePullSecrets": [],
                 "persistence": {"storage": 0, "storageClassName": ""},
                 "secretBackend": {"vault": {"defaultUserUpdaterImage": ""}},
                 "override": {"statefulSet": {"spec": {"template": {"spec": {"tolerations": []}}}}}}""");

        assertThat(spec.replicas()).isZero();
        assertThat(spec.resources().getLimits()).isEmpty();
        assertThat(spec.imagePullSecrets()).isEmpty();
        assertThat(spec.persistence().storage().getNumericalAmount()).isZero();
        assertThat(spec.persistence().storageClassName()).isEmpty();
        assertThat(spec.secretBackend().vault().defaultUserUpdaterImage()).isEmpty();
        assertThat(spec.override().statefulSet().spec().template().spec()).hasToString("{\"tolerations\":[]}");
        assertThat(JSON.treeToValue(JSON.valueToTree(spec), ClusterSpec.class)).isEqualTo(spec);
    }

    @Test
    void aStatusIsWrittenWithoutNullsOrEmptyLists() {
        var ready = new Condition("Ready", Condition.Status.True, null, "", null, 3L);
        var status = new ClusterStatus(List.of(ready), null, 0, 0, null, List.of(), null, null, null, List.of(), null);

        assertThat(JSON.readTree(JSON.writeValueAsString(status))).isEqualTo(JSON.readTree("""
                {"conditions": [{"type": "Ready", "status": "True", "observedGeneration": 3}],
                 "replicas": 0, "readyReplicas": 0}"""));
        assertThat(JSON.readValue("{}", ClusterStatus.class)).isEqualTo(ClusterStatus.EMPTY);
    }

    private static ClusterSpec bind(String json) {
        return JSON.readValue(json, ClusterSpec.class);
    }
}
