package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.ChildMetadata;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.template.TemplateStep;
import dev.warrener.cluster.template.UpstreamDifferences;
import dev.warrener.cluster.validate.LastGoodSpec;
import dev.warrener.runtime.AnnotationCodec;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What pods had under the upstream operator is still theirs after the restart that brings our template. */
class TakenOverTest {
    private final StoredCluster stored = StoredCluster.read("second-release.yaml");

    @BeforeEach
    void makeItUpstreams() {
        stored.cluster().withObjectProperty("metadata").remove("annotations");
        stored.statefulSet().withObjectProperty("metadata").remove("annotations");
        stored.statefulSet().withObject("/spec/template/metadata").remove("annotations");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRootFileSystemStaysAsItWas(boolean readOnly) {
        if (!readOnly) {
            stored.statefulSet().withObject("/spec/template/spec/containers/0").remove("securityContext");
        }

        assertThat(PodTemplates.of(afterTheRestart())
                        .at("/spec/containers/0/securityContext")
                        .has("readOnlyRootFilesystem"))
                .isEqualTo(readOnly);
    }

    @Test
    void aSemicolonStillStartsAComment() {
        stored.cluster().withObject("/spec/rabbitmq").put("additionalConfig", "log.console.level = info;quiet");

        assertThat(afterTheRestart().userConfig().value("log.console.level")).contains("info");
    }

    @Test
    void podsThatTheOperatorCannotSeeAreNamed() {
        assertThat(UpstreamDifferences.unseenPods(stored.templateOf(stored.choose())))
                .isEmpty();

        stored.statefulSet().withObject("/spec/template/metadata/labels").put(ChildMetadata.PART_OF_LABEL, "shop");

        assertThat(UpstreamDifferences.unseenPods(stored.templateOf(stored.choose())))
                .isPresent();
    }

    @Test
    void labelsThatARestoreOwnsStillCount() {
        stored.statefulSet()
                .withObjectProperty("metadata")
                .putArray("managedFields")
                .add(Fixtures.yaml("""
                manager: velero
                operation: Update
                fieldsV1: {'f:spec': {'f:template': {'f:metadata': {'f:labels': {'f:app.kubernetes.io/part-of': {}}}}}}
                """));
        assertThat(stored.templateOf(stored.choose()).at("/metadata/labels").has(ChildMetadata.PART_OF_LABEL))
                .isFalse();
        assertThat(plannedRefusals()).doesNotContain("cannot see pods");

        stored.statefulSet().withObject("/spec/template/metadata/labels").put(ChildMetadata.PART_OF_LABEL, "shop");

        assertThat(plannedRefusals()).contains("cannot see pods");
    }

    @Test
    void aSemicolonThatIsTypedAfterTheTakeoverIsNoComment() {
        LastGoodSpec atTakeover = stored.validate().toStore().orElseThrow();
        stored.statefulSet().withObject("/metadata/annotations").put(Annotations.TEMPLATE_INTENT, "taken over");
        stored.cluster()
                .withObject("/metadata/annotations")
                .put(LastGoodSpec.ANNOTATION, AnnotationCodec.pack(atTakeover));
        String policy = "default-src 'self';img-src *";
        stored.cluster().withObject("/spec/rabbitmq").put("additionalConfig", "management.csp.policy = " + policy);

        LastGoodSpec edited = stored.validate().toStore().orElseThrow();
        stored.cluster().withObject("/metadata/annotations").put(LastGoodSpec.ANNOTATION, AnnotationCodec.pack(edited));

        assertThat(stored.choose().model().userConfig().value("management.csp.policy"))
                .contains(policy);
        assertThat(stored.validate().toStore()).isEmpty();
    }

    private String plannedRefusals() {
        Optional<StatefulSetView> live = Optional.of(StatefulSetView.ofJson(stored.statefulSet()));
        return TemplateStep.plan(stored.snapshot(List.of()), stored.choose(), live)
                .refusals()
                .toString();
    }

    private ClusterModel afterTheRestart() {
        LastGoodSpec accepted = stored.validate().toStore().orElseThrow();
        StoredCluster later = StoredCluster.read("second-release.yaml");
        later.cluster().set("spec", stored.cluster().get("spec"));
        later.cluster()
                .withObject("/metadata/annotations")
                .put(LastGoodSpec.ANNOTATION, AnnotationCodec.pack(accepted));
        return later.choose().model();
    }
}
