package dev.warrener.cli.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Kind;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.Samples;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LintTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            Queue | type: qourum | spec.type | Did you mean quorum?
            Queue | type: Classic | spec.type | Did you mean classic?
            Queue | arguments: {x-queue-type: streams} | spec.arguments.x-queue-type | Did you mean stream?
            Queue | arguments: {x-message-ttl: '60000'} | spec.arguments.x-message-ttl | must be a whole number, not text
            Queue | arguments: {x-message-ttl: 1.5} | spec.arguments.x-message-ttl | must be a whole number
            Queue | arguments: {x-expires: 0} | spec.arguments.x-expires | must be at least 1
            Queue | arguments: {x-max-priority: 256} | spec.arguments.x-max-priority | must be at most 255
            Queue | arguments: {x-single-active-consumer: 'true'} | spec.arguments.x-single-active-consumer | true or false
            Queue | arguments: {x-overflow: reject_publish} | spec.arguments.x-overflow | Did you mean reject-publish?
            Queue | arguments: {x-max-age: 7d} | spec.arguments.x-max-age | such as 7D
            Queue | arguments: {x-dead-letter-routing-key: a} | spec.arguments.x-dead-letter-routing-key | needs the argument
            Queue | type: stream, arguments: {x-message-ttl: 1} | spec.arguments.x-message-ttl | for classic and quorum
            Queue | type: quorum, autoDelete: true | spec.autoDelete | cannot be true
            Queue | type: stream, durable: false | spec.durable | cannot be false
            Exchange | type: header | spec.type | Did you mean headers?
            Exchange | arguments: {alternate-exchange: 1} | spec.arguments.alternate-exchange | must be text
            Policy | definition: {x-max-length: 1} | spec.definition.x-max-length | Did you mean max-length?
            Policy | definition: {max-length: '1'} | spec.definition.max-length | must be a whole number
            Policy | definition: {expires: null} | spec.definition | at least one key
            Policy | pattern: '*', definition: {expires: 1} | spec.pattern | write .*
            OperatorPolicy | definition: {dead-letter-exchange: a} | spec.definition.dead-letter-exchange | is for a Policy
            Permission | permissions: {read: '*', write: .*} | spec.permissions.read | write .*
            Shovel | srcDeleteAfter: queue_length | spec.srcDeleteAfter | never, queue-length
            """)
    void whatEveryBrokerRefusesIsAMistake(String kind, String spec, String field, String message) {
        assertFinds(true, kind, spec, field, message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            Queue | type: jms | spec.type | unless a plugin adds it
            Queue | type: quorum, arguments: {x-queue-type: classic} | spec.arguments.x-queue-type | is ignored
            Queue | arguments: {x-mesage-ttl: 1} | spec.arguments.x-mesage-ttl | Did you mean x-message-ttl?
            Queue | arguments: {maxLength: 1} | spec.arguments.maxLength | Did you mean x-max-length?
            Queue | arguments: {x-delivery-limit: '5'} | spec.arguments.x-delivery-limit | must be a whole number
            Queue | type: classic, arguments: {x-consumer-timeout: 1} | spec.arguments.x-consumer-timeout | RabbitMQ 4.3 refuses
            Exchange | type: consistent-hash | spec.type | Did you mean x-consistent-hash?
            Exchange | type: x-topic | spec.type | unless a plugin adds it
            Exchange | type: x-delayed-message | spec.type | x-delayed-type
            Exchange | arguments: {x-alternate-exchange: a} | spec.arguments.x-alternate-exchange | Did you mean alternate-exchange?
            Policy | definition: {ha-mode: all} | spec.definition.ha-mode | RabbitMQ 4 has no mirrored queues
            Policy | definition: {remote-dc-replicate: true} | spec.definition.remote-dc-replicate | unless a plugin adds it
            Policy | definition: {'password = hunter2': 1} | spec.definition | unless a plugin adds it
            Binding | arguments: {x-match: ALL} | spec.arguments.x-match | Did you mean all?
            Shovel | destQueueArgs: {x-max-length: '1'} | spec.destQueueArgs.x-max-length | must be a whole number
            User | tags: [management, admin] | spec.tags[1] | Did you mean administrator?
            """)
    void whatABrokerMayTakeIsAWarning(String kind, String spec, String field, String message) {
        assertFinds(false, kind, spec, field, message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            Queue | type: '', arguments: {x-queue-type: null, x-message-ttl: null, team: shop, x-cache-ttl: 1}
            Queue | type: quorum, arguments: {x-queue-type: quorum, x-delivery-limit: -1, x-message-ttl: 0}
            Queue | arguments: {x-dead-letter-exchange: '', x-dead-letter-routing-key: a, x-max-priority: 10}
            Queue | type: stream, arguments: {x-max-age: 12h, x-max-length-bytes: 20000000000}
            Exchange | type: x-delayed-message, arguments: {x-delayed-type: topic}
            Policy | pattern: .*, definition: {federation-upstream-set: all, delivery-limit: -1}
            OperatorPolicy | definition: {target-group-size: 3}
            Shovel | srcDeleteAfter: ' 5', deleteAfter: never
            User | tags: [monitoring, billing]
            """)
    void whatIsSoundRaisesNoAlarm(String kind, String spec) {
        assertThat(check(kind, spec)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            Queue | name: q, type: quorum | name: q, type: classic | spec.type
            Queue | name: q, arguments: {x-max-length: 1} | name: q | spec.arguments
            Queue | name: q, durable: false | name: q, durable: true | spec.durable
            Exchange | name: e | name: e, durable: true | spec.durable
            User | importCredentialsSecret: {name: s} | importCredentialsSecret: {name: s}, tags: [a] | spec.tags
            Permission | vhost: v, user: u, permissions: {read: a} | vhost: v, user: u, permissions: {} | spec.permissions
            Queue | name: q, type: quorum, durable: true | name: q, autoDelete: false, deletionPolicy: retain | ~~
            Queue | name: q, type: quorum | name: q, arguments: {x-queue-type: quorum, x-expires: null} | ~~
            Vhost | name: v, tags: [a, b], defaultQueueType: quorum | name: v, tags: [b, a] | ~~
            Permission | vhost: v, user: u, permissions: {read: ''} | vhost: v, user: u, permissions: {} | ~~
            """)
    void twoResourcesForOneObjectDifferOnlyInWhatReachesTheBroker(String kind, String one, String other, String field) {
        Declared first = declared(kind, one);
        Declared second = declared(kind, other);

        assertThat(first.subject()).isEqualTo(second.subject());
        assertThat(List.of(first.differenceFrom(second), second.differenceFrom(first)))
                .containsOnly(Optional.of(field).filter(name -> !name.isEmpty()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"name: other", "name: q, vhost: other", "name: q, rabbitmqClusterReference: {name: other}"})
    void anotherNameVhostOrBrokerIsAnotherObject(String spec) {
        assertThat(declared("Queue", spec).subject())
                .isNotEqualTo(declared("Queue", "name: q").subject());
    }

    private static void assertFinds(boolean certain, String kind, String spec, String field, String message) {
        assertThat(check(kind, spec)).singleElement().satisfies(violation -> {
            assertThat(violation.certain()).isEqualTo(certain);
            assertThat(violation.field()).isEqualTo(field);
            assertThat(violation.message()).contains(message);
        });
    }

    private static List<Violation> check(String kind, String spec) {
        return Lint.check(new Kind("rabbitmq.com/v1beta1", kind, ""), Manifests.parseOne("{" + spec + "}"));
    }

    private static Declared declared(String kind, String spec) {
        var resource = Samples.resource(kind, "", spec);
        return Declared.of(resource.ref().kind(), resource.object().tree()).orElseThrow();
    }
}
