package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.podOverride;
import static dev.warrener.cluster.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.InheritedSettings;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenShift refuses a pod that names a user or group outside its namespace's range. */
class AssignedIdsTest {
    private static final ClusterSettings.Defaults OPENSHIFT =
            new ClusterSettings.Defaults(Fixtures.IMAGE, List.of(), "updater:1", true);

    @Test
    void noIdIsNamedAndTheRestOfTheContextStays() {
        JsonNode pod = pod(yaml("secretBackend: {vault: {role: r, defaultUserPath: p}}"));

        assertThat(pod.toString()).doesNotContain("runAsUser", "runAsGroup", "fsGroup");
        assertThat(pod.get("securityContext").propertyNames())
                .containsExactlyInAnyOrder("runAsNonRoot", "seccompProfile");
    }

    @Test
    void anOverrideStillDecides() {
        assertThat(pod(podOverride("securityContext: {fsGroup: 7}"))
                        .get("securityContext")
                        .propertyNames())
                .contains("fsGroup")
                .doesNotContain("runAsUser");
        assertThat(pod(podOverride("securityContext: {}")).has("securityContext"))
                .isFalse();
    }

    @Test
    void aClusterKeepsWhatItWasCreatedWith() {
        assertThat(Json.bind(Json.tree(OPENSHIFT), ClusterSettings.Defaults.class))
                .isEqualTo(OPENSHIFT);
        assertThat(Json.tree(Fixtures.DEFAULTS).has("platformAssignsIds")).isFalse();
        assertThat(Json.bind(Json.tree(Fixtures.DEFAULTS), ClusterSettings.Defaults.class))
                .isEqualTo(Fixtures.DEFAULTS);
        assertThat(OPENSHIFT.forRunning(
                        StatefulSetView.ofJson(yaml("spec: {template: {spec: {securityContext: {runAsUser: 999}}}}"))))
                .isEqualTo(Fixtures.DEFAULTS);
    }

    private static JsonNode pod(ObjectNode spec) {
        ClusterModel model = ClusterModel.of(
                Fixtures.cluster(Json.object(), spec),
                LastGoodSpec.of("uid", spec, OPENSHIFT).bind(),
                InheritedSettings.NONE);
        return PodTemplates.of(model).get("spec");
    }
}
