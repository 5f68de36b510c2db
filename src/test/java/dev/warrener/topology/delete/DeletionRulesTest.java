package dev.warrener.topology.delete;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Guard;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.BrokerResources;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.ownership.Protections;
import dev.warrener.topology.ownership.Rights.Right;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DeletionRulesTest {
    private static final ObjectKey QUEUE = ObjectType.QUEUES.of("/", "q");
    private static final ObjectKey VHOST = ObjectType.VHOSTS.of("/");
    private static final String LEAVING =
            "deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [deletion.finalizers.queues.rabbitmq.com]";

    @Test
    void theMostCarefulOfThoseWhoLeaveTogetherDecides() {
        Resource plain = queue("name: plain, " + LEAVING, "");

        assertThat(claims(plain, queue("name: b, " + LEAVING, "")).outlives(plain, QUEUE))
                .isFalse();
        assertThat(claims(plain, queue("name: b", "")).outlives(plain, QUEUE)).isTrue();
        assertThat(claims(plain, queue("name: b, " + LEAVING, "deletionPolicy: retain"))
                        .outlives(plain, QUEUE))
                .isTrue();
        assertThat(claims(
                                plain,
                                queue("name: b, " + LEAVING, "deleteIfEmpty: true"),
                                queue("name: c, " + LEAVING, "deleteIfUnused: true"))
                        .guard(QUEUE))
                .isEqualTo(new Guard(true, true));
    }

    @Test
    void aProtectionOutlastsItsResourceButNotAChangeOfMind() {
        Protections recorded = Protections.NONE.updated(claims(queue("", "deletionPolicy: retain")), VHOST);
        Protections reread = Protections.of(vhostWith(recorded.text().orElseThrow()));

        assertThat(reread.updated(claims(), VHOST).retained()).containsExactly(QUEUE);
        assertThat(reread.updated(claims(queue("", "")), VHOST).text()).isEmpty();
    }

    @Test
    void tooManyProtectionsOrUnreadableOnesCoverEveryQueue() {
        Set<ObjectKey> many = IntStream.range(0, 5000)
                .mapToObj(number -> ObjectType.QUEUES.of("/", "q" + number))
                .collect(toSet());
        String text = new Protections(false, Set.of(), many).text().orElseThrow();

        assertThat(text).hasSizeLessThan(10_000);
        assertThat(Protections.of(vhostWith(text)).everyQueue()).isTrue();
        assertThat(Protections.of(vhostWith("nonsense")).everyQueue()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            messages: 0, consumers: 0                  |
            messages: 1, consumers: 0                  | is not empty
            messages: 0, consumers: 1                  | has consumers
            consumers: 0                               | has no current counts in the broker
            messages: 0, consumers: 0, state: minority | has no current counts in the broker
            """)
    void unknownCountsAreNotZero(String counts, String objection) {
        assertThat(QueueGuard.objection(Manifests.parseOne("{" + counts + "}"), new Guard(true, true)))
                .isEqualTo(Optional.ofNullable(objection));
    }

    @Test
    void withNoCountOfConsumersOnlyTheBrokersOwnCheckLetsAQueueGo() {
        JsonNode counts = Manifests.parseOne("{messages: 0, state: running}");
        Guard unused = new Guard(false, true);

        assertThat(QueueGuard.objection(counts, unused).orElseThrow())
                .contains("metrics collector", "remove deleteIfUnused");
        assertThat(QueueGuard.objection(QueueGuard.leavingConsumersToBroker(counts), unused))
                .isEmpty();
        assertThat(QueueGuard.objection(
                        QueueGuard.leavingConsumersToBroker(Manifests.parseOne("{consumers: 1}")), unused))
                .contains("has consumers");
    }

    @Test
    void aForgedListOfProtectionsIsCutShort() {
        String many = IntStream.range(0, 3000)
                .mapToObj("{\"table\":\"QUEUES\",\"key\":[\"/\",\"q%d\"]}"::formatted)
                .collect(joining(",", "{\"retained\":[", "]}"));
        Protections read = Protections.of(vhostWith(many));

        assertThat(read.retained()).hasSize(100);
        assertThat(read.everyQueue()).isTrue();
    }

    private static KubeObject vhostWith(String protections) {
        return Samples.resource(
                        "Vhost", "annotations: {%s: '%s'}".formatted(Protections.ANNOTATION, protections), "name: /")
                .object();
    }

    private static Resource queue(String metadata, String spec) {
        return Samples.resource("Queue", metadata, "name: q, " + spec);
    }

    private static ObjectOwners claims(Resource... resources) {
        return new ObjectOwners(brokerWith(resources), "", (resource, object) -> Right.DECIDES);
    }

    private static List<BrokerResources> brokerWith(Resource... resources) {
        var broker = new BrokerResources(Kind.RABBITMQ_CLUSTER.ref("shop", "mq"));
        Stream.of(resources).forEach(broker::put);
        return List.of(broker);
    }
}
