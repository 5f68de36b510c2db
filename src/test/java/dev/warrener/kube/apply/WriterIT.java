package dev.warrener.kube.apply;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Rig;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.client.ApiException;
import dev.warrener.runtime.Events;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestNamespace;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@OnApiServer
class WriterIT {
    private static final List<Kind> BUILT_IN_AND_CUSTOM = List.of(Kind.SERVICE, Kind.RABBITMQ_CLUSTER);
    private static final ObjectNode LABEL = parseOne("metadata: {labels: {late: 'true'}}");
    private static final ObjectNode STATUS = parseOne(
            "conditions: [{type: Late, status: 'True', reason: Late, message: late, lastTransitionTime: '2020-01-01T00:00:00Z'}]");

    private TestNamespace namespace;
    private Rig rig;
    private Writer writer;
    private Instant now = Instant.now();

    @BeforeEach
    void connect(TestNamespace namespace) {
        this.namespace = namespace;
        rig = new Rig(namespace);
        writer = rig.writer;
    }

    @AfterEach
    void disconnect() {
        rig.close();
    }

    @Test
    void aDeletedObjectIsNotBroughtBack() {
        for (Kind kind : BUILT_IN_AND_CUSTOM) {
            KubeObject gone = create(kind);
            namespace.delete(kind.name(), "one");

            assertEveryChangeIsStale(gone);
            rig.await(() -> writer.delete(gone).toSingleDefault(true));
            assertThat(namespace.find(kind.name(), "one")).isEmpty();
        }
    }

    @Test
    void aSuccessorOfTheSameNameIsNotHit() {
        for (Kind kind : BUILT_IN_AND_CUSTOM) {
            KubeObject gone = create(kind);
            namespace.delete(kind.name(), "one");
            create(kind);
            JsonNode successor = namespace.get(kind.name(), "one");

            assertEveryChangeIsStale(gone);
            assertStale(kind + " delete", () -> writer.delete(gone).toSingleDefault(gone));
            assertStale(kind + " create-only apply", () -> writer.apply(desired(kind), Optional.empty()));
            assertThat(namespace.get(kind.name(), "one")).isEqualTo(successor);
        }
    }

    @Test
    void aStatusIsWrittenOverAnEditAndAnInvalidOneIsARejection() {
        KubeObject cluster = create(Kind.RABBITMQ_CLUSTER);
        namespace.patch("RabbitmqCluster", "one", "spec: {replicas: 3}");

        rig.await(() -> writer.writeStatus(cluster, STATUS));
        assertThat(namespace
                        .get("RabbitmqCluster", "one")
                        .at("/status/conditions/0/type")
                        .asString())
                .isEqualTo("Late");
        assertThatThrownBy(() -> rig.await(() -> writer.writeStatus(cluster, parseOne("conditions: none"))))
                .isInstanceOfSatisfying(
                        ApiException.class,
                        failure -> assertThat(failure.isRejection()).isTrue());
    }

    @Test
    void aWriteIsInTheCacheAtOnceAndADryRunNever() {
        // The informer is not started, so only the writer can have told the cache.
        Cache cache = rig.informers.cache(Selection.all(Kind.SERVICE));
        KubeObject service = create(Kind.SERVICE);
        rig.await(() -> writer.dryRun().patch(service, LABEL));
        rig.await(() -> writer.dryRun().delete(service).toSingleDefault(true));

        assertThat(rig.onLoop(() -> cache.get(service.ref()).map(KubeObject::meta)))
                .contains(service.meta());
        assertThat(namespace
                        .get("Service", "one")
                        .at("/metadata/resourceVersion")
                        .asLong())
                .isEqualTo(service.meta().resourceVersion());
    }

    @Test
    void aClosedFenceSendsNothing() {
        Writer fenced = new Writer(rig.informers, Optional::empty, rig.metrics);

        assertThatThrownBy(() -> rig.await(() -> fenced.apply(desired(Kind.SERVICE), Optional.empty())))
                .hasMessageContaining("no longer holds the Lease");
        assertThat(namespace.find("Service", "one")).isEmpty();
    }

    @Test
    void anEventIsRepeatedOnlyAfterAnEditOrTenMinutes() {
        Events events = new Events(writer, new TestClock(), "test");
        KubeObject cluster = create(Kind.RABBITMQ_CLUSTER);
        KubeObject edited = rig.await(() -> writer.patch(cluster, parseOne("spec: {replicas: 3}")));

        assertThat(eventsAfter(events, cluster, "one")).isEqualTo(1);
        assertThat(eventsAfter(events, cluster, "one")).isEqualTo(1);
        assertThat(eventsAfter(events, cluster, "long ".repeat(1_000))).isEqualTo(2);
        assertThat(eventsAfter(events, edited, "one")).isEqualTo(3);
        now = now.plus(Duration.ofMinutes(9));
        assertThat(eventsAfter(events, edited, "one")).isEqualTo(3);
        now = now.plus(Duration.ofMinutes(1));
        assertThat(eventsAfter(events, edited, "one")).isEqualTo(4);
    }

    @Test
    void routineEventsAreRationedByTheMinuteAndWarningsAreNot() {
        Events events = new Events(writer, new TestClock(), "test");
        KubeObject cluster = create(Kind.RABBITMQ_CLUSTER);
        IntConsumer routine = number ->
                rig.await(() -> events.recordUnlessFlooding(cluster, Events.Notice.normal("Test", "news " + number))
                        .toSingleDefault(true));

        IntStream.rangeClosed(0, Events.MOST_ROUTINE_A_MINUTE).forEach(routine);
        assertThat(eventsAfter(events, cluster, "a warning")).isEqualTo(Events.MOST_ROUTINE_A_MINUTE + 1);

        now = now.plus(Duration.ofMinutes(1));
        routine.accept(-1);
        assertThat(namespace.list("Event")).hasSize(Events.MOST_ROUTINE_A_MINUTE + 2);
    }

    private int eventsAfter(Events events, KubeObject subject, String message) {
        rig.await(() ->
                events.record(subject, Events.Notice.warning("Test", message)).toSingleDefault(true));
        return namespace.list("Event").size();
    }

    private void assertEveryChangeIsStale(KubeObject gone) {
        Kind kind = gone.ref().kind();
        assertStale(kind + " apply", () -> writer.apply(desired(kind), Optional.of(gone)));
        assertStale(kind + " patch", () -> writer.patch(gone, LABEL));
        assertStale(kind + " guarded patch", () -> writer.patchUnchanged(gone, LABEL));
        assertStale(kind + " status", () -> writer.writeStatus(gone, STATUS));
    }

    private void assertStale(String what, Callable<Single<KubeObject>> write) {
        assertThatThrownBy(() -> rig.await(write), what).isInstanceOfSatisfying(ApiException.class, failure -> {
            assertThat(ApiException.isConflict(failure))
                    .as("%s: %d %s", what, failure.code(), failure)
                    .isTrue();
            assertThat(failure.isRejection()).isFalse();
        });
    }

    private KubeObject create(Kind kind) {
        return rig.await(() -> writer.apply(desired(kind), Optional.empty()));
    }

    private Desired desired(Kind kind) {
        String spec = kind.equals(Kind.SERVICE) ? "{clusterIP: None}" : "{replicas: 1}";
        return Desired.of(
                kind, parseOne("{metadata: {namespace: %s, name: one}, spec: %s}".formatted(namespace.name(), spec)));
    }

    private final class TestClock extends Clock {
        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}
