package dev.warrener.topology.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.testing.Manifests;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ObjectType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DeclarationsTest {
    private static final String FEDERATION = "name: f, uriSecret: {name: s}";
    private static final String USER = "importCredentialsSecret: {name: s}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://u:p,w@a,amqps://b?x=1,2",
                "amqp://u:p,w@a, amqps://b?x=1,2\n",
                " amqp://u:p,w@a ,amqps://b?x=1,2,\r\n",
                "amqp://u:p,w@a\namqps://b?x=1,2",
                "\uFEFFamqp://u:p,w@a,,\tamqps://b?x=1,2"
            })
    void urisAreReadAsPeopleTypeThem(String typed) {
        assertThat(sent("Federation", FEDERATION, Map.of("uri", typed)).at("/value/uri"))
                .hasToString("[\"amqp://u:p,w@a\",\"amqps://b?x=1,2\"]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "\n", "\"amqp://u:hush@a\"", "u:hush@a", "amqp://u:hush hush@a", "amqp://a, http://u:hush@b"
            })
    void aBadUriIsNamedButNotQuoted(String typed) {
        assertThatThrownBy(() -> sent("Federation", FEDERATION, Map.of("uri", typed)))
                .hasMessageStartingWith("Secret s has")
                .hasMessageContaining("uri")
                .hasMessageNotContaining("hush");
    }

    @Test
    void onlyWhatIsStatedIsSentAndZeroStatesNothing() {
        String spec =
                "name: s, uriSecret: {name: s}, reconnectDelay: 0, prefetchCount: 0, srcPrefetchCount: 0, srcDeleteAfter: '5', destExchangeKey: k, srcQueue: '', destQueueArgs: {a: 1, b: null}";

        assertThat(sent("Shovel", spec, Map.of("srcUri", "amqp://", "destUri", "amqp://"))
                        .get("value"))
                .hasToString(
                        "{\"src-delete-after\":5,\"dest-exchange-key\":\"k\",\"dest-queue-args\":{\"a\":1},\"src-uri\":[\"amqp://\"],\"dest-uri\":[\"amqp://\"]}");
    }

    @Test
    void aFederationSendsOnlyTheZeroThatUpstreamDoes() {
        String zeros = ", expires: 0, messageTTL: 0, maxHops: 0, prefetch-count: 0, reconnectDelay: 0, exchange: ''";

        assertThat(sent("Federation", FEDERATION + zeros, Map.of("uri", "amqp://"))
                        .get("value"))
                .hasToString("{\"uri\":[\"amqp://\"],\"reconnect-delay\":0}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Shovel     | reconnectDelay | reconnect-delay | 1 | true
            Shovel     | reconnectDelay | reconnect-delay | 0 | false
            Federation | maxHops        | max-hops        | 1 | true
            Federation | expires        | expires         | 1 | false
            Federation | messageTTL     | message-ttl     | 1 | false
            """)
    void aHarmlessZeroThatAnEarlierReleaseSentStaysUntilAnEdit(
            String kind, String field, String key, int observedGeneration, boolean stays) {
        Map<String, String> secret = Map.of("uri", "amqp://", "srcUri", "amqp://", "destUri", "amqp://");
        String spec = "name: link, uriSecret: {name: s}, %s: 0".formatted(field);
        String status =
                "observedGeneration: %d, conditions: [{type: Ready, status: 'True'}]".formatted(observedGeneration);
        JsonNode live = sent(kind, spec, secret).deepCopy();
        live.withObject("/value").put(key, 0);

        Drift drift = Samples.declare(Samples.resource(kind, "", spec, status), secret)
                .drift()
                .apply(object -> Optional.of(live));

        assertThat(drift.calls().isEmpty()).isEqualTo(stays);
    }

    /** A pattern that starts afresh at each character would not end on these. */
    @Test
    void longValuesAreReadOrRefusedInOnePass() {
        String lineEnds = "\n".repeat(1_000_000);

        assertThat(sent("User", USER, Map.of("username", "u", "password", lineEnds + "x"))
                        .has("password_hash"))
                .isTrue();
        assertThatThrownBy(() -> sent("Federation", FEDERATION, Map.of("uri", "amqp://a" + lineEnds + "x")))
                .hasMessage("Secret s has a uri that is longer than 64 KiB");
        assertThatThrownBy(() -> sent("Federation", FEDERATION, Map.of("uri", "amqp://,".repeat(101))))
                .hasMessageContaining("more than 100 URIs");
        assertThatThrownBy(() -> sent("Vhost", "name: v, tags: ['%s']".formatted("a,".repeat(10_000)), Map.of()))
                .hasMessageContaining("spec.tags may have 16 KiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            administrator             | test12 | true  | 0 |
            administrator             | test12 | false | 0 |
            administrator, monitoring | test12 | true  | 1 |
            monitoring                | test12 | true  |   | must include administrator
            administrator             | other  | true  |   | password cannot be changed here
            administrator             | other  | false |   | password cannot be changed here
            """)
    void aUserForTheOperatorsLoginCannotLockItOut(
            String tags, String password, boolean showsHash, Integer calls, String refusal) {
        ObjectNode live =
                Manifests.parseOne("{tags: [administrator], hashing_algorithm: rabbit_password_hashing_sha256}");
        if (showsHash) {
            live.put("password_hash", "kI3GCqW5JLMJa4iX1lo7X4D6XbYqlLgxIs30+P6tENUV2POR");
        }
        Supplier<Drift> judged = () -> drift(
                "User", USER + ", tags: [" + tags + "]", Map.of("username", "operator", "password", password), live);

        if (refusal == null) {
            assertThat(judged.get().calls()).hasSize(calls);
        } else {
            assertThatThrownBy(judged::get).hasMessageContaining(refusal);
        }
    }

    @Test
    void vaultWinsOverTheSecretAndTheSpecOverItsEndpoints() {
        Map<String, String> secret = Map.of("username", "u\n", "password", "p\n", "endpoints", "a:1, b:2\n");

        assertThat(sent("SchemaReplication", "upstreamSecret: {name: s}", secret)
                        .get("value"))
                .hasToString("{\"username\":\"u\",\"password\":\"p\",\"endpoints\":[\"a:1\",\"b:2\"]}");
        assertThat(sent(
                                "SchemaReplication",
                                "upstreamSecret: {name: s}, endpoints: c, secretBackend: {vault: {secretPath: path}}",
                                secret)
                        .get("value"))
                .hasToString("{\"username\":\"from\",\"password\":\"path\",\"endpoints\":[\"c\"]}");
    }

    @ParameterizedTest(name = "{0} against {1}")
    @CsvSource(delimiter = '|', textBlock = """
            name: q                              | type: quorum, durable: true, arguments: {x-queue-type: quorum} |
            name: q                              | type: classic, durable: false, arguments: []                  |
            name: q, type: classic               | type: classic, durable: true, arguments: {}                   |
            name: q, arguments: {a: 5, b: {}}    | type: classic, arguments: {a: 5.0, b: [], theirs: 1}          |
            name: q, durable: true               | type: classic, durable: false                                 | durable is false, not true
            name: q, type: quorum                | type: classic                                                 | type is "classic", not "quorum"
            name: q, arguments: {a: 5}           | type: classic, arguments: {a: '5'}                            | a is "5", not 5
            name: q                              | type: classic, arguments: {x-max-length: 5}                   | x-max-length is 5, not unset
            """)
    void aQueueDiffersOnlyInWhatMatters(String spec, String row, String difference) {
        ObjectNode live =
                Manifests.parseOne("{durable: true, auto_delete: false}").setAll(Manifests.parseOne("{" + row + "}"));

        assertThat(drift("Queue", spec, Map.of(), live).differences())
                .isEqualTo(Stream.ofNullable(difference).toList());
    }

    @Test
    void aNewQueueIsDurableUnlessItSaysOtherwise() {
        assertThat(sent("Queue", "name: q", Map.of()).path("durable").asBoolean())
                .isTrue();
        assertThat(sent("Queue", "name: q, durable: false", Map.of())
                        .path("durable")
                        .asBoolean())
                .isFalse();
    }

    /** The hash is the worked example in RabbitMQ's guide to passwords. */
    @Test
    void aPasswordIsCheckedAgainstItsHashAndKeptWhenTagsChange() {
        String hash = "kI3GCqW5JLMJa4iX1lo7X4D6XbYqlLgxIs30+P6tENUV2POR";
        ObjectNode live = Manifests.parseOne("{tags: [], hashing_algorithm: rabbit_password_hashing_sha256}")
                .put("password_hash", hash);

        assertThat(drift("User", USER, Map.of("username", "u", "password", "test12\r\n"), live)
                        .calls())
                .isEmpty();
        assertThat(drift("User", USER, Map.of("username", "u", "passwordHash", hash + "\n"), live)
                        .calls())
                .isEmpty();
        assertThat(drift("User", USER, Map.of("username", "u", "password", "test13"), live)
                        .differences())
                .containsExactly("the password differs");
        assertThat(drift("User", USER + ", tags: [a]", Map.of("username", "u", "password", "test12"), live)
                        .calls()
                        .get(0)
                        .body()
                        .toString())
                .contains(hash)
                .doesNotContain("test12");
        assertThat(sent("User", USER, Map.of("username", "u", "passwordHash", "", "password", "x"))
                        .path("password_hash")
                        .asString())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "password, '', has an empty password",
        "passwordHash, hush, not a salted",
        "password, hush\uFFFD, not UTF-8",
        "Password, hush, must be password or passwordHash",
        "username, ' ', no value for the key username"
    })
    void aDoubtfulLoginIsRefused(String key, String value, String message) {
        var secret = new HashMap<>(Map.of("username", "u"));
        secret.put(key, value);

        assertThatThrownBy(() -> sent("User", USER, secret))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush");
    }

    @Test
    void aTopicPermissionIsWokenByItsExchangeButDoesNotWaitForIt() {
        Declaration declaration = declare("TopicPermission", "vhost: v, user: u, permissions: {exchange: e}", Map.of());

        assertThat(declaration.objectsToRead()).contains(ObjectType.EXCHANGES.of("v", "e"));
        assertThat(declaration.key().needs()).containsExactly(ObjectType.VHOSTS.of("v"), ObjectType.USERS.of("u"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Permission      | user: operator, permissions: {read: .*, write: .*}    | cannot be less than .*
            TopicPermission | user: operator, permissions: {exchange: e}            | read cannot be less than .*
            Permission      | userReference: {name: app}                            | User app, which does not exist
            TopicPermission | userReference: {name: app}                            | User app, which does not exist
            Permission      | user: u, userReference: {name: app}                   | give exactly one
            TopicPermission | permissions: {exchange: e}                            | give exactly one
            """)
    void aPermissionNeedsOneUserWhoIsNotTheOperator(String kind, String spec, String message) {
        assertThatThrownBy(() -> declare(kind, "vhost: v, " + spec, Map.of())).hasMessageContaining(message);
    }

    private static JsonNode sent(String kind, String spec, Map<String, String> secret) {
        return drift(kind, spec, secret, null).calls().get(0).body();
    }

    private static Drift drift(String kind, String spec, Map<String, String> secret, JsonNode live) {
        return declare(kind, spec, secret).drift().apply(object -> Optional.ofNullable(live));
    }

    private static Declaration declare(String kind, String spec, Map<String, String> secret) {
        return Samples.declare(Samples.resource(kind, "", spec), secret);
    }
}
