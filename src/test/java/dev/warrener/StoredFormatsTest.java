package dev.warrener;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import dev.warrener.cluster.task.BrokerTask;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names in the code that users have stored, or that their tools read. A class may be renamed, but these may not. */
class StoredFormatsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cluster.validate.LastGoodSpec             | uid spec defaults intent imageGeneration untried
            cluster.validate.TemplateIntent           | id switches partial
            cluster.validate.Unapproved               | replicas image
            cluster.validate.ClusterSettings$Defaults | image imagePullSecrets userUpdaterImage platformAssignsIds heritage
            cluster.render.InheritedSettings          | writableRoot semicolonComments
            cluster.membership.PendingBackfill        | added returned strays vacated seen
            cluster.template.KeptTemplate             | template files insteadOf revision inherited
            cluster.storage.StatefulSetReplacement    | oldUid successor managedFields
            cluster.hold.BackupHold                   | clusterUid backup id seconds grantedAt
            cluster.move.VolumeMark                   | claim oldClaimUid stagingUid podUid oldVolume newVolume reclaimPolicy
            job.Manifest                              | format id namespace cluster contents image nodes volumes sizeBytes broker
            job.Manifest$Broker                       | version disabledFlags khepri deprecatedFeatures
            cluster.Diagnostics                       | leading policy uid passes lastRestart brokers
            cluster.Diagnostics$Broker                | version erlang flags
            cluster.ReconcileHistory$Entry            | at times triggers writes failed
            cluster.ReconcileHistory$Restart          | at pod reason
            cluster.validate.ClusterSettings          | defaults controlImages allowedPrivileges pollInterval deprecationsInterval checkDeprecatedFeatures mostRollsAtOnce backupImage operatorNamespace
            topology.model.ObjectKey                  | table key
            topology.model.ManagedObjects$Stored      | uid kind namespace name since keys heldSince run inherited passwordFrom
            topology.model.ManagedObjects$Run         | generation confirmed
            """)
    void aRecordThatIsWrittenAsJsonKeepsItsFields(String type, String fields) throws Exception {
        assertThat(Class.forName("dev.warrener." + type).getRecordComponents())
                .extracting(RecordComponent::getName)
                .containsExactly(fields.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cluster.rollout.RolloutState$Phase | NONE DUE PAUSED HELD AWAITING_TURN DELEGATED
            topology.model.ObjectType          | VHOSTS VHOST_LIMITS USERS GLOBAL_PARAMETERS PERMISSIONS TOPIC_PERMISSIONS POLICIES OPERATOR_POLICIES EXCHANGES QUEUES BINDINGS UPSTREAMS SHOVELS
            """)
    void anEnumThatIsWrittenKeepsItsNames(String type, String names) throws Exception {
        assertThat(Stream.of(Class.forName("dev.warrener." + type).getEnumConstants())
                        .map(Object::toString))
                .contains(names.split(" ", -1));
    }

    @Test
    void brokerTasksKeepTheirMetricLabels() {
        List<String> labels = ArchitectureTest.PRODUCT.stream()
                .filter(type -> type.isAssignableTo(BrokerTask.class) && !type.isInterface())
                .map(StoredFormatsTest::labelOf)
                .toList();

        assertThat(labels)
                .doesNotHaveDuplicates()
                .contains(
                        "AllowRestart",
                        "EnableFlags",
                        "FetchCredentials",
                        "FindPlugins",
                        "ForgetNode",
                        "GuardVhosts",
                        "MoveMembers",
                        "NudgeNamespace",
                        "ReadBootFailure",
                        "Rebalance",
                        "RejoinNode",
                        "Release",
                        "RemoveNode",
                        "ReopenNode",
                        "ResumeJob",
                        "ReviveNode",
                        "SetPlugins",
                        "SetUser",
                        "TakeInventory",
                        "TakeSurvey");
    }

    private static String labelOf(JavaClass task) {
        Constructor<?> constructor = task.reflect().getDeclaredConstructors()[0];
        Map<Class<?>, Object> primitives = Map.of(int.class, 0, boolean.class, false);
        Object[] empty = Arrays.stream(constructor.getParameterTypes())
                .map(primitives::get)
                .toArray();
        try {
            return ((BrokerTask) constructor.newInstance(empty)).label();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
