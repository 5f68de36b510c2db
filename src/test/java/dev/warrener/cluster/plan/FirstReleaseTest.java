package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.admit.Admission;
import dev.warrener.cluster.admit.Admitted;
import dev.warrener.cluster.admit.Marks;
import dev.warrener.cluster.admit.Packed;
import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.admit.Privilege;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.kube.Diff;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What the first release stored must open in this one, and restart no pod. The fixture is never regenerated. */
class FirstReleaseTest {
    private final List<ObjectNode> stored =
            Manifests.parse(Manifests.read(Path.of("src/test/resources/dev/warrener/cluster/first-release.yaml")));
    private final ObjectNode cluster = stored.get(0);
    private final ObjectNode statefulSet = stored.get(1);
    private final ObjectNode configMap = stored.get(2);

    @Test
    void itsTemplateAndFilesStayAsTheyAre() {
        TemplateChoice choice = choose();

        assertThat(templateDeparture(choice)).isEmpty();
        assertThat(choice.serverConf(3).body().path("data")).isEqualTo(configMap.path("data"));
    }

    @Test
    void soTheyDoWhenThisReleaseWouldRenderThemOtherwise() {
        statefulSet.withObject("/spec/template/spec").put("priorityClassName", "no-longer-rendered");
        statefulSet.withObject("/metadata/annotations").put("warrener.dev/applied-hash", "of-that-template");
        configMap.withObjectProperty("data").put("operatorDefaults.conf", "log.console = false\n");

        TemplateChoice choice = choose();

        assertThat(templateOf(choice).at("/spec/priorityClassName").asString()).isEqualTo("no-longer-rendered");
        assertThat(templateDeparture(choice)).isEmpty();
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

        TemplateChoice choice = choose();

        assertThat(choice.kept()).isPresent();
        assertThat(templateOf(choice).at("/spec/containers/0/image").asString()).isEqualTo(image);
        assertThat(templateOf(choice).toString()).doesNotContain("THEIRS");
    }

    @Test
    void anEditMadeDuringTheUpgradeIsApplied() {
        cluster.withObjectProperty("spec").put("terminationGracePeriodSeconds", 77);

        assertThat(templateOf(choose())
                        .at("/spec/terminationGracePeriodSeconds")
                        .asInt())
                .isEqualTo(77);
    }

    @Test
    void aForgedKeptTemplateGainsNoPrivilege() {
        ObjectNode privileged = statefulSet.withObject("/spec/template").deepCopy();
        privileged.withObjectProperty("spec").put("hostPID", true);
        statefulSet
                .withObject("/metadata/annotations")
                .put(Marks.TEMPLATE_INTENT, "")
                .put(Marks.KEPT_TEMPLATE, Packed.pack(new KeptTemplate(privileged, Map.of(), "", revision(), false)));

        assertThat(templateOf(choose(Privilege.HOST_PID)).path("spec").has("hostPID"))
                .isTrue();
        assertThat(templateOf(choose()).path("spec").has("hostPID")).isFalse();
    }

    private String revision() {
        return statefulSet.at("/status/updateRevision").asString();
    }

    private TemplateChoice choose(Privilege... allowed) {
        KubeObject live = KubeObject.of(Kind.STATEFUL_SET, statefulSet);
        Snapshot snapshot = Fixtures.snapshot(
                KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster), live, KubeObject.of(Kind.CONFIG_MAP, configMap));
        snapshot.answers().read(live.ref(), Optional.of(statefulSet));
        Draft draft = new Draft(new Inquiry(snapshot));
        Policy policy = Fixtures.policy(allowed);
        Admitted admitted = Admission.decide(draft.inquiry(), policy, Optional.of(live));
        assertThat(admitted.refusals()).isEmpty();
        return TemplateChoice.of(draft, admitted, policy, Optional.of(live));
    }

    private ObjectNode templateOf(TemplateChoice choice) {
        return choice.statefulSet(Optional.of(statefulSet), 3).body().withObject("/spec/template");
    }

    private Optional<String> templateDeparture(TemplateChoice choice) {
        return Diff.first(templateOf(choice), statefulSet.withObject("/spec/template"));
    }
}
