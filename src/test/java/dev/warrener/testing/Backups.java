package dev.warrener.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The RabbitmqBackups of the cluster {@code mq} in a test's namespace. */
public record Backups(TestNamespace namespace, String repository) {
    public static final String KIND = "RabbitmqBackup";
    public static final String IN_STORE = "{secretName: store}";
    public static final String RESTORE = "restore: {repository: %s}".formatted(IN_STORE);

    private static final Duration LIMIT = Duration.ofMinutes(10);

    public static Backups inStore(TestNamespace namespace, S3Server store) {
        store.createSecret(namespace);
        return new Backups(namespace, IN_STORE);
    }

    public static Backups onClaim(TestNamespace namespace) {
        namespace.apply("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: backups}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
                """);
        return new Backups(namespace, "{claimName: backups}");
    }

    /** Takes more fields of the spec, as in {@code contents: Everything}. */
    public void create(String name, String fields) {
        namespace.apply(
                "{apiVersion: warrener.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: {cluster: mq, repository: %s, %s}}"
                        .formatted(KIND, name, repository, fields));
    }

    /** Makes a backup, and returns its status once it is proved. */
    public JsonNode take(String name, String contents) {
        create(name, "contents: " + contents);
        return awaitProved(name);
    }

    public JsonNode awaitProved(String name) {
        JsonNode backup = awaitEnd(name);
        assertThat(TestNamespace.condition(backup, "Ready").path("status").asString())
                .as("%s", backup.path("status"))
                .isEqualTo("True");
        return backup.path("status");
    }

    /** Returns the message of the failure. */
    public String awaitFailed(String name, String reason) {
        JsonNode backup = awaitEnd(name);
        JsonNode stalled = TestNamespace.condition(backup, "Stalled");
        assertThat(backup.at("/status/phase").asString() + " "
                        + stalled.path("reason").asString())
                .as("%s", stalled)
                .isEqualTo("Failed " + reason);
        return stalled.path("message").asString();
    }

    public void awaitPhase(String name, String phase) {
        await(name, "is " + phase, backup -> {
            assertThat(backup.at("/status/completedAt"))
                    .as("%s", backup.path("status"))
                    .isInstanceOf(MissingNode.class);
            return backup.at("/status/phase").asString("").equals(phase);
        });
    }

    public JsonNode awaitEnd(String name) {
        return await(name, "has ended", backup -> backup.path("status").has("completedAt"));
    }

    private JsonNode await(String name, String what, Predicate<JsonNode> test) {
        return Wait.patiently(KIND + " " + name + " " + what)
                .atMost(LIMIT)
                .until(() -> namespace.get(KIND, name), test);
    }
}
