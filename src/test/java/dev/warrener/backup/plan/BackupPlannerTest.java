package dev.warrener.backup.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.Condition;
import dev.warrener.api.backup.BackupContents;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.job.Jobs;
import dev.warrener.job.Manifest;
import dev.warrener.job.ResticAccess;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.Conditions;
import dev.warrener.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each case plans as the controller does: it stores the status, and carries the commands out on a few objects. */
class BackupPlannerTest {
    private static final Instant CREATED = Instant.parse("2027-01-01T03:00:00Z");
    private static final String DONE = "{terminated: {exitCode: 0}}";

    private final ObjectNode cluster = Manifests.parseOne("metadata: {name: mq, namespace: shop, uid: cluster}");
    private final Map<String, ObjectNode> jobs = new TreeMap<>();
    private final Map<String, ObjectNode> jobPods = new TreeMap<>();
    private final List<ObjectNode> brokers = new ArrayList<>(List.of(broker(0, "first"), broker(1, "first")));
    private JsonNode status = Json.object();
    private Optional<Duration> resumedAfter = Optional.empty();
    private Instant now = CREATED;

    @Test
    void theBrokersStopOnlyOnceTheHoldIsGrantedAndThePhaseIsStored() {
        copyAhead();

        assertThat(plan()).containsExactly("RequestHold");
        assertThat(plan()).isEmpty();
        grant();
        assertThat(plan()).isEmpty();
        assertThat(phase()).isEqualTo("Stopped");
        assertThat(plan()).containsExactly("StopBrokers");
    }

    @Test
    void aGrantFromBeforeAnOutageIsAskedForAgain() {
        copyAhead();
        plan();
        grant();
        now = now.plusSeconds(61);

        assertThat(plan()).containsExactly("ReleaseHold");
        assertThat(plan()).containsExactly("RequestHold");
    }

    @Test
    void aPodThatIsReplacedBeforeTheStopStartsTheBackupAgain() {
        copyAhead();
        plan();
        brokers.set(1, broker(1, "second"));

        assertThat(plan()).containsExactly("DeleteJob", "ReleaseHold", "DeleteJob", "DeleteJob");
        assertThat(phase()).isEqualTo("Exporting");
    }

    @Test
    void theHoldLastsUntilTheBrokersRunAndNothingIsReadyBeforeItIsVerified() {
        stop();
        run("node-0", "copy-rest", DONE);
        assertThat(plan()).containsExactly("StopBrokers");
        run("node-1", "copy-rest", DONE);

        assertThat(plan()).containsExactly("ResumeBrokers");
        assertThat(plan()).containsExactly("ResumeBrokers");
        resumedAfter = Optional.of(Duration.ofMillis(7100));
        plan();
        assertThat(plan()).startsWith("ReleaseHold").endsWith("CreateJob");
        assertThat(status.path("stoppedSeconds").asInt()).isEqualTo(8);

        run("verify", "verify", DONE);
        plan();
        assertThat(phase()).as("the Job has reported no manifest").isEqualTo("Failed");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            a copy fails,          StoreFull
            the stop lasts,        StopTimeoutExceeded
            a Job is deleted,      Interrupted
            a pod is deleted,      Interrupted
            the hold is taken off, Interrupted
            """)
    void whateverEndsTheStopTheBrokersStartFirstAndAreNotStoppedAgain(String mishap, String reason) {
        stop();
        switch (mishap) {
            case "a copy fails" ->
                run("node-1", "copy-rest", "{terminated: {exitCode: 1, message: 'StoreFull: no space'}}");
            case "the stop lasts" -> now = now.plusSeconds(100);
            case "a Job is deleted" -> jobs.remove("all-abcde-node-0");
            case "a pod is deleted" -> brokers.remove(1);
            default -> hold(null);
        }

        assertThat(plan()).isEmpty();
        assertThat(Conditions.in(status, "Stalled").map(Condition::reason)).contains(reason);
        assertThat(plan()).containsExactly("ResumeBrokers");
        resumedAfter = Optional.of(Duration.ofSeconds(5));
        assertThat(plan()).contains("DeleteJob").doesNotContain("StopBrokers");
        assertThat(plan()).isEmpty();
        assertThat(status.has("completedAt")).isTrue();
        assertThat(storedHold()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            conditions: [{type: NoWarnings, status: 'False', reason: DataLost}] | DataLost
            conditions: [{type: Reconciling, status: 'True'}]                   | ClusterNotReady
            restore: {phase: Importing}                                         | ClusterNotReady
            """)
    void aClusterThatWouldGiveAMisleadingBackupIsNotRead(String clusterStatus, String reason) {
        cluster.set("status", Manifests.parseOne(clusterStatus));

        assertThat(plan()).isEmpty();
        assertThat(Conditions.in(status, "Ready").map(Condition::reason)).contains(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DeadlineExceeded", "Interrupted"})
    void aBackupWhoseManifestIsStoredIsProvedWhateverBecomesOfThePruning(String mishap) {
        status = Manifests.parseOne("{phase: Verifying, nodes: 2}");
        plan();
        run("verify", "prune", "{running: {}}");
        Manifest manifest = new Manifest(
                1, "id", "shop", "mq", BackupContents.Everything, "image", 2, Map.of(), 7, Manifest.Broker.UNKNOWN);
        jobPods.get("all-abcde-verify")
                .withArray("/status/initContainerStatuses")
                .addObject()
                .put("name", "verify")
                .withObject("/state/terminated")
                .put("exitCode", 0)
                .put(
                        "message",
                        Json.object().set("manifest", Json.tree(manifest)).toString());
        plan();
        assertThat(phase()).isEqualTo("Verifying");

        if (mishap.equals("Interrupted")) {
            jobs.clear();
            jobPods.clear();
        } else {
            now = now.plus(Duration.ofDays(1));
        }
        plan();

        assertThat(phase()).isEqualTo("Ready");
        assertThat(Conditions.in(status, "Pruned").map(Condition::reason)).contains(mishap);
    }

    private void copyAhead() {
        assertThat(plan()).containsExactly("CreateJob");
        run("export", "store", DONE);
        assertThat(plan()).containsExactly("CreateJob", "CreateJob");
        run("node-0", "copy-rest", "{running: {}}");
        run("node-1", "copy-ahead", "{running: {}}");
        assertThat(plan()).isEmpty();
        run("node-1", "copy-rest", "{running: {}}");
    }

    private void stop() {
        copyAhead();
        plan();
        grant();
        plan();
        assertThat(plan()).containsExactly("StopBrokers");
    }

    private List<String> plan() {
        Backup backup = Backup.of(KubeObject.of(
                        Kind.BACKUP, Manifests.parseOne("""
                metadata: {name: all, namespace: shop, uid: abcde, creationTimestamp: '%s'}
                spec: {cluster: mq, contents: Everything, stopTimeoutSeconds: 100, repository: {claimName: backups}}
                """.formatted(CREATED)).set("status", status)))
                .orElseThrow();
        KubeObject statefulSet = KubeObject.of(Kind.STATEFUL_SET, Manifests.parseOne("""
                metadata: {name: mq-server, namespace: shop, uid: set, ownerReferences: [{uid: cluster, controller: true}]}
                spec:
                  replicas: 2
                  volumeClaimTemplates: [{metadata: {name: persistence}}]
                  template:
                    spec:
                      containers:
                        - {name: rabbitmq, volumeMounts: [{name: persistence, mountPath: /var/lib/rabbitmq/mnesia/}]}
                """));
        KubeObject current = KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster.deepCopy());
        BackupPlan plan = new BackupPlanner(new BackupView(
                        backup,
                        Optional.of(current),
                        Source.of(current, statefulSet, objects(Kind.POD, brokers)),
                        new ResticAccess("restic", backup.spec().repository(), Optional.empty(), false),
                        false,
                        Jobs.of(backup.object(), objects(Kind.JOB, jobs.values()), objects(Kind.POD, jobPods.values())),
                        Optional.empty(),
                        Optional.empty(),
                        resumedAfter,
                        Optional.empty(),
                        now))
                .plan();
        status = Json.tree(plan.status());
        plan.commands().forEach(this::carryOut);
        return plan.commands().stream()
                .map(command -> command.getClass().getSimpleName())
                .toList();
    }

    private void carryOut(BackupPlan.Command command) {
        if (command instanceof BackupPlan.CreateJob create) {
            String name = Json.text(create.job(), "/metadata/name");
            create.job().withObject("/metadata").put("uid", name).put("creationTimestamp", now.toString());
            jobs.put(name, create.job());
        } else if (command instanceof BackupPlan.DeleteJob delete) {
            jobs.remove(delete.job().name());
            jobPods.remove(delete.job().name());
        } else if (command instanceof BackupPlan.RequestHold request) {
            hold(request.hold());
        } else if (command instanceof BackupPlan.ReleaseHold) {
            hold(null);
        }
    }

    private void run(String job, String container, String state) {
        jobPods.put("all-abcde-" + job, Manifests.parseOne("""
                metadata:
                  name: all-abcde-%1$s-pod
                  namespace: shop
                  labels: {batch.kubernetes.io/job-name: all-abcde-%1$s}
                  ownerReferences: [{uid: all-abcde-%1$s, controller: true}]
                status: {containerStatuses: [{name: %2$s, state: %3$s}]}
                """.formatted(job, container, state)));
    }

    private void grant() {
        BackupHold asked = storedHold().orElseThrow();
        hold(new BackupHold(asked.clusterUid(), asked.backup(), asked.id(), asked.seconds(), now.getEpochSecond()));
    }

    private void hold(BackupHold hold) {
        ObjectNode annotations = cluster.withObject("/metadata").putObject("annotations");
        if (hold != null) {
            annotations.put(BackupHold.ANNOTATION, hold.text());
        }
    }

    private Optional<BackupHold> storedHold() {
        return BackupHold.storedOn(KubeObject.of(Kind.RABBITMQ_CLUSTER, cluster.deepCopy()));
    }

    private String phase() {
        return Json.text(status, "/phase");
    }

    private static ObjectNode broker(int ordinal, String uid) {
        return Manifests.parseOne("""
                metadata: {name: mq-server-%1$d, namespace: shop, uid: %2$s-%1$d, ownerReferences: [{uid: set, controller: true}]}
                spec: {nodeName: node-%1$d}
                status:
                  phase: Running
                  conditions: [{type: Ready, status: 'True'}]
                  containerStatuses: [{name: rabbitmq, ready: true, state: {running: {startedAt: '2027-01-01T00:00:00Z'}}}]
                """.formatted(ordinal, uid));
    }

    private static List<KubeObject> objects(Kind kind, Collection<ObjectNode> trees) {
        return trees.stream().map(tree -> KubeObject.of(kind, tree.deepCopy())).toList();
    }
}
