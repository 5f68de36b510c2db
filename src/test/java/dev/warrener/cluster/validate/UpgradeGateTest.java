package dev.warrener.cluster.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Refusal;
import dev.warrener.broker.ConfFile;
import dev.warrener.broker.NodeReport;
import dev.warrener.broker.Version;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LogCheck;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Validation of an image, for one node whose StatefulSet and last good spec have 4.2.5 unless a test says otherwise. */
class UpgradeGateTest {
    private static final String OLD = "rabbitmq:4.1.3";
    private static final String RUNNING = "rabbitmq:4.2.5";
    private static final String NEW = "rabbitmq:4.3.4";
    private static final String TRANSIENT = "transient_nonexcl_queues";
    private static final String PERMIT = "deprecated_features.permit.transient_nonexcl_queues = true";
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

    private final ObjectNode annotations = Json.object();
    private final ObjectNode status = Json.object().put("version", "4.2.5");
    private final ClusterMemory memory = new ClusterMemory(Fixtures.UID);
    private ObjectNode lastGood = image(RUNNING);
    private ObjectNode applied = image(RUNNING);
    private List<BrokerPod> pods = List.of(pod(RUNNING, "{running: {}}"));

    @Test
    void anAnswerFromBeforeTheEditLetsNothingPass() {
        answer(2);
        Refusal held = refusal(image(NEW));
        assertThat(held.reason()).isEqualTo("CheckingUpgrade");

        report(held, 1);
        assertThat(refusal(image(NEW)).reason()).isEqualTo("CheckingUpgrade");

        answer(0);
        assertThat(decide(image(NEW)).refusals()).isEmpty();
    }

    @Test
    void waitingForAnAnswerEnds() {
        report(refusal(image(NEW)), 121);

        assertThat(refusal(image(NEW)).reason()).isEqualTo("UpgradeBlocked");
        assertThat(refusal(image(NEW)).message()).contains("no broker answers", "Set the image back");
    }

    @Test
    void whatIsBlockedStaysSoWhenTheAnswerGrowsOld() {
        answer(0, TRANSIENT);
        Refusal blocked = refusal(image(NEW));
        assertThat(blocked.message()).contains("Delete the queues", PERMIT);

        report(blocked, 60);
        answer(50, TRANSIENT);
        assertThat(refusal(image(NEW))).isEqualTo(blocked);
    }

    @Test
    void thePermitGoesOutTogetherWithTheImage() {
        answer(0, TRANSIENT);

        ValidatedSpec validated =
                decide(Fixtures.config("additionalConfig", PERMIT).put("image", NEW));

        assertThat(validated.refusals()).isEmpty();
        assertThat(validated.partial()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "classic_queue_mirroring, 4.0, true",
        "transient_nonexcl_queues, 4.2, false",
        "transient_nonexcl_queues, 4.3, true",
        "ram_node_type, 4.3, true",
        "management_metrics_collection, 4.3, false",
        "management_metrics_collection, 4.4, true"
    })
    void aFeatureHoldsTheSeriesThatLackIt(String feature, String series, boolean holds) {
        Version to = Version.parse(series).orElseThrow();

        assertThat(DeprecatedFeatures.obstacle(List.of(feature), to, ConfFile.EMPTY)
                        .isPresent())
                .isEqualTo(holds);
    }

    @Test
    void anUpgradeThatTheStatefulSetHasIsNotHeldAgain() {
        lastGood = image(NEW);
        applied = image(NEW);

        assertThat(decide(image(NEW)).refusals()).isEmpty();
    }

    @Test
    void anExportOfAnUpgradeThatWasCalledOffMeetsTheGateAgain() {
        lastGood = image(NEW);
        answer(0, TRANSIENT);

        assertThat(refusal(image(NEW)).reason()).isEqualTo("UpgradeBlocked");
    }

    @Test
    void aFailedBootRulesOutTheWayBackAndNotTheWayOn() {
        lastGood = image(NEW);
        applied = image(NEW);
        pods = List.of(pod(NEW, "{waiting: {reason: ImagePullBackOff}}"));
        assertThat(decide(image(RUNNING)).refusals()).isEmpty();

        pods = List.of(pod(NEW, "{terminated: {exitCode: 1}}"));
        assertThat(refusal(image(RUNNING)).message()).contains("downgrade");
        assertThat(decide(image("rabbitmq:4.3.5")).refusals()).isEmpty();
    }

    @Test
    void anOldExportIsHeldAtZeroReplicasAndTheRestIsApplied() {
        applied.put("replicas", 0).putObject("persistence").put("storage", "20Gi");
        pods = List.of();
        lastGood = image(OLD).put("terminationGracePeriodSeconds", 5);
        annotations.put(Annotations.VERSION, "4.1.3");

        ValidatedSpec validated = decide(lastGood);

        assertThat(validated.refusals()).map(Refusal::field).containsExactly("spec.image", "spec.persistence.storage");
        assertThat(validated.canRunPods()).isTrue();
        assertThat(validated.model().orElseThrow().image()).isEqualTo(RUNNING);
        assertThat(validated.model().orElseThrow().spec().terminationGracePeriodSeconds())
                .isEqualTo(5);
    }

    @Test
    void anOldExportsImageIsHeldInTheOverrideToo() {
        lastGood = Fixtures.podOverride("containers: [{name: rabbitmq, image: '" + OLD + "'}]");

        assertThat(decide(lastGood).model().orElseThrow().brokerImage()).isEqualTo(RUNNING);
    }

    @Test
    void aForcedImageThatCameWithAnOldExportForcesNothing() {
        annotations.put(Annotations.FORCE_IMAGE, OLD);
        assertThat(decide(image(OLD)).refusals()).isEmpty();

        lastGood = image(OLD);
        assertThat(refusal(image(OLD)).message()).contains("downgrade");
    }

    @ParameterizedTest
    @CsvSource({"4.2.5, 4.1.3, downgrade", "3.13.7, 4.3.4, Go through 4.2 first", "4.1.3, 4.2.5,", "4.2.5, 4.2.4,"})
    void aNewClusterMustFitTheClaimsThatItFinds(String ran, String wanted, String objection) {
        KubeObject claim = KubeObject.of(Kind.CLAIM, Fixtures.yaml("""
                metadata: {name: persistence-mq-server-0, namespace: shop, annotations: {%s: 'rabbitmq:%s'}}
                """.formatted(Annotations.LAST_IMAGE, ran)));
        Snapshot snapshot = Fixtures.snapshot(Fixtures.cluster(Json.object(), image("rabbitmq:" + wanted)), claim);

        ValidatedSpec validated = Fixtures.validate(snapshot, Fixtures.settings(), Optional.empty());

        assertThat(validated.canRunPods()).isEqualTo(objection == null);
        if (objection != null) {
            assertThat(validated.refusals()).map(Refusal::message).anyMatch(message -> message.contains(objection));
        }
    }

    @Test
    void aSeriesWithNoListOfDeprecatedFeaturesIsNotWaitedForToGiveOne() {
        lastGood = image("rabbitmq:3.12.14");
        applied = lastGood;
        status.put("version", "3.12.14");
        pods = List.of(pod("rabbitmq:3.12.14", "{running: {}}"));
        setStatuses("3.12.14", NOW, Optional.empty());

        assertThat(decide(image("rabbitmq:3.13.7")).refusals()).isEmpty();
    }

    @Test
    void annotationsFromANewerClusterHoldNothing() {
        annotations.put(Annotations.VERSION, "4.3.4").put(Annotations.NEWEST_STARTED, "4.3");

        assertThat(decide(image("rabbitmq:4.2.6")).refusals()).isEmpty();
    }

    @Test
    void onlyAChangeBesideTheHeldImageMakesTheTemplatePartial() {
        assertThat(decide(image(OLD)).partial()).isFalse();
        assertThat(decide(image(OLD).put("terminationGracePeriodSeconds", 5)).partial())
                .isTrue();
    }

    private Refusal refusal(ObjectNode spec) {
        List<Refusal> refusals = decide(spec).refusals();
        assertThat(refusals).hasSize(1);
        return refusals.get(0);
    }

    private ValidatedSpec decide(ObjectNode spec) {
        LastGoodSpec accepted = LastGoodSpec.of(Fixtures.UID, lastGood, Fixtures.DEFAULTS)
                .with(lastGood)
                .with(TemplateIntent.of(Fixtures.model(lastGood)), 0);
        ObjectNode cluster = Fixtures.cluster(Json.object(), spec).tree().set("status", status);
        cluster.withObjectProperty("metadata")
                .put("uid", Fixtures.UID)
                .set("annotations", annotations.put(LastGoodSpec.ANNOTATION, AnnotationCodec.pack(accepted)));
        KubeObject statefulSet = KubeObject.of(
                Kind.STATEFUL_SET,
                StatefulSets.of(Fixtures.model(applied), Optional.empty()).body());
        KubeObject object = KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster);
        Snapshot snapshot = Snapshot.of(
                object,
                Map.of(statefulSet.ref(), statefulSet),
                pods,
                List.of(),
                List.of(),
                true,
                new LookupResults(),
                memory,
                GeneratedCredentials.draw(),
                NOW);
        return Fixtures.validate(snapshot, Fixtures.settings(), Optional.of(statefulSet));
    }

    private void answer(int secondsAgo, String... inUse) {
        Instant at = NOW.minusSeconds(secondsAgo);
        setStatuses("4.2.5", at, Optional.of(new NodeStatuses.Deprecations(List.of(inUse), at)));
    }

    private void setStatuses(String version, Instant at, Optional<NodeStatuses.Deprecations> deprecations) {
        NodeReport report = new NodeReport(
                true,
                version,
                "27",
                Set.of(),
                Set.of(),
                false,
                List.of(),
                Optional.empty(),
                new NodeReport.Flags(List.of(), true),
                NodeReport.Data.UNKNOWN);
        memory.brokers()
                .setStatuses(new NodeStatuses(
                        NodeStatuses.Scope.NONE,
                        at,
                        Map.of("mq-server-0", report),
                        "ok",
                        false,
                        Optional.empty(),
                        deprecations,
                        new LogCheck.NotNeeded()));
    }

    /** Puts the held field into the stored status. */
    private void report(Refusal held, int secondsAgo) {
        status.set("refusals", Json.trees(held.reason().equals(RefusalReasons.UPGRADE) ? List.of(held) : List.of()));
        status.putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "False")
                .put("message", held.message())
                .put("lastTransitionTime", NOW.minusSeconds(secondsAgo).toString());
    }

    private static ObjectNode image(String image) {
        return Json.object().put("image", image);
    }

    private static BrokerPod pod(String image, String state) {
        return BrokerPod.of(KubeObject.of(Kind.POD, Fixtures.yaml("""
                metadata: {name: mq-server-0, namespace: shop}
                spec: {containers: [{name: rabbitmq, image: '%s'}]}
                status: {containerStatuses: [{name: rabbitmq, state: %s}]}
                """.formatted(image, state))));
    }
}
