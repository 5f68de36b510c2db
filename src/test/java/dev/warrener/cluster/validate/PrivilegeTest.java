package dev.warrener.cluster.validate;

import static dev.warrener.cluster.Fixtures.model;
import static dev.warrener.cluster.Fixtures.podOverride;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrivilegeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HOST_PID | hostPID | hostPID: true
            HOST_IPC | hostIPC | hostIPC: true
            HOST_NETWORK | hostNetwork | hostNetwork: true
            SERVICE_ACCOUNT_NAME | serviceAccountName | serviceAccountName: admin
            HOST_PATH | volumes[pod-info].hostPath | volumes: [{name: pod-info, hostPath: {path: /}}]
            RUN_AS_USER | securityContext.runAsUser | securityContext: {runAsUser: 0}
            RUN_AS_NON_ROOT | securityContext.runAsNonRoot | securityContext: {runAsNonRoot: false}
            PRIVILEGED | containers[s].securityContext.privileged | containers: [{name: s, securityContext: {privileged: true}}]
            RUN_AS_USER | initContainers[s].securityContext.runAsUser | initContainers: [{name: s, securityContext: {runAsUser: 0}}]
            CAPABILITIES | containers[s].securityContext.capabilities | containers: [{name: s, securityContext: {capabilities: {add: [NET_ADMIN]}}}]
            ALLOW_PRIVILEGE_ESCALATION | containers[s].securityContext.allowPrivilegeEscalation | containers: [{name: s, securityContext: {allowPrivilegeEscalation: true}}]
            READ_ONLY_ROOT_FILESYSTEM | containers[rabbitmq].securityContext.readOnlyRootFilesystem | containers: [{name: rabbitmq, securityContext: {readOnlyRootFilesystem: false}}]
            """)
    void eachIsForbiddenUntilItIsAllowedByName(Privilege privilege, String path, String override) {
        Privilege[] others = Stream.of(Privilege.values())
                .filter(other -> other != privilege)
                .toArray(Privilege[]::new);

        assertThat(forbidden(override, others)).containsExactly(new Privilege.Use(privilege, path));
        assertThat(forbidden(override, privilege)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "hostNetwork: false",
                "serviceAccountName: mq-server",
                "securityContext: {}",
                "securityContext: {runAsUser: 1000}"
            })
    void theseAskForNothing(String override) {
        assertThat(forbidden(override)).isEmpty();
    }

    private static List<Privilege.Use> forbidden(String override, Privilege... allowed) {
        ClusterModel cluster = model(podOverride(override));
        return Privilege.forbiddenIn(PodTemplates.of(cluster).path("spec"), cluster.names(), Set.of(allowed));
    }
}
