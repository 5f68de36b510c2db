package dev.warrener.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** These tests count requests and reconciles, so their brokers must answer: a silent one is rightly asked again by exec. */
class ConvergedIT extends WithSimulatedBrokers {
    @Test
    void aConvergedReconcileMakesNoRequestAndLogsNothing() {
        awaitPolled(Mq.create(namespace, "{}"));
        AuditLog.Mark mark = settle();
        String log = operator.log();
        double reconciles = operator.metrics().sum("warrener_reconciles_total", "controller=cluster");

        namespace.patch(Mq.KIND, "mq", "metadata: {annotations: {example.kubernetes.io/not-inherited: x}}");
        Wait.until(
                "a reconcile has run",
                () -> operator.metrics().sum("warrener_reconciles_total", "controller=cluster") > reconciles);
        operator.awaitQuiet();

        assertThat(mark.requests())
                .filteredOn(request -> !request.verb().equals("watch"))
                .isEmpty();
        assertThat(operator.log()).isEqualTo(log);
    }

    @Test
    void foreignMetadataStaysAndOursGoesWhenUnwanted() {
        Mq mq = Mq.create(
                namespace,
                "labels: {team: payments}",
                "service: {annotations: {lb.test/scheme: internal, lb.test/idle-seconds: '900'}}");
        awaitPolled(mq);
        List<String> pods = mq.podUids();
        AuditLog.Mark mark = settle();
        double reconciles = operator.metrics().sum("warrener_reconciles_total", "controller=cluster");

        String foreign = "metadata: {labels: {audit.test/seen: 'yes'}, annotations: {audit.test/by: scanner}}";
        Map.of("mq", "Service", "mq-nodes", "Service", "mq-server-conf", "ConfigMap", "mq-default-user", "Secret")
                .forEach((name, kind) -> namespace.patch(kind, name, foreign));
        operator.awaitQuiet();
        assertThat(operator.metrics().sum("warrener_reconciles_total", "controller=cluster"))
                .isEqualTo(reconciles);
        namespace.patch("StatefulSet", "mq-server", foreign);
        namespace.edit(
                "Service",
                "mq",
                service -> service.withArray("/spec/ports")
                        .addObject()
                        .put("name", "theirs")
                        .put("port", 9999));
        operator.awaitQuiet();
        assertThat(mark.writes()).isEmpty();

        mq.edit("service: {annotations: {lb.test/idle-seconds: null}}").awaitReady();
        namespace.patch(Mq.KIND, "mq", "metadata: {labels: {team: null}}");
        operator.awaitQuiet();

        JsonNode service = namespace.get("Service", "mq");
        assertThat(service.at("/metadata/annotations").propertyNames())
                .contains("lb.test/scheme", "audit.test/by")
                .doesNotContain("lb.test/idle-seconds");
        assertThat(mq.nodePorts()).containsKey("theirs");
        for (JsonNode child : List.of(service, mq.statefulSet(), namespace.get("Secret", "mq-default-user"))) {
            assertThat(child.at("/metadata/labels").propertyNames())
                    .contains("audit.test/seen")
                    .doesNotContain("team");
        }
        assertThat(mq.podUids()).isEqualTo(pods);
        assertAtRest();
    }

    private void awaitPolled(Mq mq) {
        mq.awaitReady();
        namespace.await(
                Mq.KIND,
                "mq",
                "shows its broker's version",
                cluster -> cluster.path("status").has("version"));
    }
}
