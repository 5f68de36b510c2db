package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.template.KeptTemplate;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.testing.Manifests;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The first release stored no intent, so the template that runs is kept where this one would render another. */
class FirstReleaseTest {
    private final StoredCluster stored = StoredCluster.read("first-release.yaml");
    private final ObjectNode statefulSet = stored.statefulSet();
    private final ObjectNode configMap = stored.configMap();

    @Test
    void itsTemplateAndFilesStayWhenThisReleaseWouldRenderThemOtherwise() {
        statefulSet.withObject("/spec/template/spec").put("priorityClassName", "no-longer-rendered");
        statefulSet.withObject("/metadata/annotations").put("warrener.dev/applied-hash", "of-that-template");
        configMap.withObjectProperty("data").put("operatorDefaults.conf", "log.console = false\n");

        TemplateChoice choice = stored.choose();

        assertThat(stored.templateOf(choice).at("/spec/priorityClassName").asString())
                .isEqualTo("no-longer-rendered");
        assertThat(stored.templateDeparture(choice)).isEmpty();
        assertThat(choice.serverConf(3).body().path("data")).isEqualTo(configMap.path("data"));
    }

    @Test
    void driftInAKeptTemplateIsRepairedAndWhatOthersAddedStaysTheirs() {
        statefulSet.withObject("/metadata/annotations").put("warrener.dev/applied-hash", "of-another-rendering");
        ObjectNode broker = statefulSet.withObject("/spec/template/spec/containers/0");
        String image = broker.path("image").asString();
        broker.put("image", "drifted").withArrayProperty("env").addObject().put("name", "THEIRS");
        statefulSet.withArray("/metadata/managedFields").add(Manifests.parseOne("""
                manager: kubectl
                fieldsV1:
                  f:spec:
                    f:template:
                      f:spec:
                        f:containers:
                          'k:{"name":"rabbitmq"}': {'f:image': {}, 'f:env': {'k:{"name":"THEIRS"}': {.: {}}}}
                """));

        TemplateChoice choice = stored.choose();

        assertThat(choice.kept()).isPresent();
        assertThat(stored.templateOf(choice).at("/spec/containers/0/image").asString())
                .isEqualTo(image);
        assertThat(stored.templateOf(choice).toString()).doesNotContain("THEIRS");
    }

    @Test
    void aForgedKeptTemplateGainsNoPrivilege() {
        ObjectNode privileged = statefulSet.withObject("/spec/template").deepCopy();
        privileged.withObjectProperty("spec").put("hostPID", true);
        statefulSet
                .withObject("/metadata/annotations")
                .put(Annotations.TEMPLATE_INTENT, "")
                .put(
                        Annotations.KEPT_TEMPLATE,
                        AnnotationCodec.pack(new KeptTemplate(privileged, Map.of(), "", revision(), false)));

        assertThat(stored.templateOf(stored.choose(Privilege.HOST_PID))
                        .path("spec")
                        .has("hostPID"))
                .isTrue();
        assertThat(stored.templateOf(stored.choose()).path("spec").has("hostPID"))
                .isFalse();
    }

    private String revision() {
        return statefulSet.at("/status/updateRevision").asString();
    }
}
