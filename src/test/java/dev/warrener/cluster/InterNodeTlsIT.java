package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.warrener.testing.Backups;
import dev.warrener.testing.Certificates;
import dev.warrener.testing.LongScenario;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS between real nodes, judged by what their own sockets speak and by messages read back. */
@LongScenario
class InterNodeTlsIT extends WithRealBrokers {

    private static final String ON = "tls: {interNode: {enabled: true, secretName: peers}}";
    private static final String PROTOCOLS = """
            lists:usort([Protocol || {Node, _} <- element(2, net_kernel:nodes_info()), lists:member(Node, nodes()),
                {ok, {net_address, _, _, Protocol, _}} <- [net_kernel:node_info(Node, address)]]).""";

    @BeforeEach
    void issueCertificate(@TempDir Path folder) {
        new Certificates(folder).applyPeerSecret(namespace, "peers", "DNS:*.mq-nodes." + namespace.name());
    }

    @Test
    void threeNodesClusterOverTlsAndPassARollABackupAndAScaleDown() throws Exception {
        Mq mq = awaitReady(Mq.create(
                namespace,
                "{replicas: 3, networkPolicy: {enabled: true}, service: {ports: [amqp, management]}, " + ON + "}"));
        Stock stock = Stock.leftWith(brokers, 1, 50);
        assertSpeaks("tls", 3);
        assertThat(eval(0, "application:get_env(osiris, replication_transport)."))
                .isEqualTo("{ok,ssl}");
        assertThat(brokers.exec(
                        0,
                        "sh",
                        "-c",
                        "RABBITMQ_CONF_ENV_FILE=/dev/null rabbitmq-diagnostics -t 10 ping >/dev/null 2>&1; echo $?"))
                .as("a tool without a certificate")
                .doesNotStartWith("0");

        try (Ledger ledger = new Ledger(brokers, 3)) {
            List<String> before = mq.podUids();
            awaitReady(mq.edit("rabbitmq: {additionalConfig: heartbeat = 31}"));
            assertThat(mq.podUids()).hasSize(3).doesNotContainAnyElementsOf(before);
            assertSpeaks("tls", 3);
            Backups.onClaim(namespace).take("under-tls", "Definitions");

            awaitReady(mq.edit("replicas: 2"));
            assertSpeaks("tls", 2);
            ledger.assertNothingLost();
        }
        stock.assertAllThere(brokers);
    }

    @Test
    void switchingALiveClusterWaitsForApprovalAndSurvivesACrash() throws Exception {
        Mq mq = create(3, "4.2.5");
        Stock stock = Stock.leftWith(brokers, 3, 50);
        List<String> plain = mq.podUids();

        assertThat(mq.edit(ON).awaitRefusal("spec.tls.interNode").get("message").asString())
                .contains("\"secret/peers\"");
        operator.awaitQuiet();
        assertThat(mq.podUids()).isEqualTo(plain);
        assertSpeaks("tcp", 3);

        try (Ledger ledger = new Ledger(brokers, 3)) {
            approve("secret/peers");
            crashOperatorWhen(
                    "the nodes are told to stop",
                    () -> mq.statefulSet().at("/spec/replicas").asInt() == 0);
            awaitReplaced(mq, plain);
            assertSpeaks("tls", 3);
            ledger.assertNothingLost();
        }

        // The earlier approval does not cover the way back, which is taken while the cluster is idle.
        List<String> secure = mq.podUids();
        assertThat(mq.edit("tls: null")
                        .awaitRefusal("spec.tls.interNode")
                        .get("message")
                        .asString())
                .contains("\"plain\"");
        approve("plain");
        awaitReplaced(mq, secure);
        assertSpeaks("tcp", 3);
        stock.assertAllThere(brokers);
        assertThat(mq.get().at("/status/operations").findValuesAsString("type"))
                .filteredOn("FullStop"::equals)
                .hasSize(2);
    }

    private void approve(String mode) {
        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {warrener.dev/approve-full-stop: %s}}".formatted(mode));
    }

    private void awaitReplaced(Mq mq, List<String> old) {
        await("every pod is a new one", () -> {
            List<String> now = mq.podUids();
            assertThat(Collections.disjoint(now, old) || old.containsAll(now))
                    .as("old and new pods never run together")
                    .isTrue();
            return now.size() == old.size() && Collections.disjoint(now, old);
        });
        awaitReady(mq);
    }

    private void assertSpeaks(String protocol, int nodes) {
        for (int ordinal = 0; ordinal < nodes; ordinal++) {
            assertThat(eval(ordinal, PROTOCOLS)).isEqualTo("[" + protocol + "]");
            assertThat(eval(ordinal, "length(rabbit_nodes:list_running()).")).isEqualTo(Integer.toString(nodes));
        }
    }
}
