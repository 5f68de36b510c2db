package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.testing.TestNamespace;
import dev.warrener.topology.model.ManagedObjects;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Another namespace's attempts on what a scene owns, as steps for a test whose operator watches both. The rivals are
 * all older than the owners. Call {@link #arrange}, then {@link #assertOwnersDecide} as often as wanted, and
 * {@link #assertOwnersCanRevoke} last.
 */
final class Rivals implements AutoCloseable {
    private static final String PERMISSION = "vhost: $V, user: $V-app, permissions: {read: %s}";
    private static final List<String> IMPOSTORS = List.of("not-allowed", "any-password");

    private final Scene owner;
    private final Scene rival;

    Rivals(Scene owner, TestNamespace other) {
        this.owner = owner;
        rival = new Scene(other, owner.home);
    }

    /** The scene's Vhost must be declared. */
    void arrange() {
        rival.secret("renamed", Map.of("username", "$V-own", "password", "the rival's"));
        rival.declare("User", "renamed", "importCredentialsSecret: {name: renamed}");

        String address = "%s.%s.svc.cluster.local:15672".formatted(Scene.CLUSTER, owner.home.name());
        owner.useSecret("owners-only", address);
        rival.use("namespace: %s, connectionSecret: {name: owners-only}".formatted(owner.namespace.name()));
        applyAsIfRestored("not-allowed");
        rival.secret("guessed", Map.of("uri", address, "username", "nobody", "password", "anything"));
        rival.use("connectionSecret: {name: guessed}");
        applyAsIfRestored("any-password");
        rival.awaitSaying("Permission", "not-allowed", "does not list namespace");
        rival.awaitSaying("Permission", "any-password", "answered 401");

        // The Permission comes by the connection Secret, and the User by the cluster.
        owner.apply("Permission", "contested", PERMISSION.formatted("narrow"));
        owner.useCluster();
        owner.secret("contested", Map.of("username", "$V-app", "password", "the owner's"));
        owner.declare("User", "contested", "importCredentialsSecret: {name: contested}");
        owner.awaitReady("Permission", "contested");
        rival.secret("renamed", Map.of("username", owner.fill("$V-app"), "password", "the rival's"));
    }

    void assertOwnersDecide() throws TimeoutException {
        rival.awaitSaying("User", "renamed", owner.fill("User $V/contested is older"));
        // Each edit needs a pass, in which the owner is the one that writes.
        int mark = 100
                + owner.namespace
                        .get("User", "contested")
                        .at("/metadata/generation")
                        .asInt();
        owner.edit("User", "contested", "limits: {channels: %d}".formatted(mark));
        owner.edit("Permission", "contested", "permissions: {write: '%d'}".formatted(mark));
        owner.awaitReady("User", "contested");
        owner.awaitReady("Permission", "contested");
        rival.awaitSaying("User", "renamed", "max-channels is " + mark);

        assertThat(owner.get("permissions/$V/$V-app").path("write").asString()).isEqualTo(Integer.toString(mark));
        assertThat(owner.canConnect("$V-app", "the owner's")).isTrue();
        assertThat(owner.namespace
                        .get("Vhost", "home")
                        .at("/metadata/annotations")
                        .toString())
                .doesNotContain("contested");
    }

    void assertOwnersCanRevoke() throws TimeoutException {
        owner.deleteAndAwait("Permission", "contested");

        assertThat(owner.column("vhosts/$V/permissions", "user")).doesNotContain(owner.fill("$V-app"));
        assertThat(owner.canConnect("$V-app", "the owner's")).isFalse();
    }

    /** With the finalizer, and then with an annotation for its own UID, which a restore could not even bring. */
    private void applyAsIfRestored(String name) {
        forge("Permission", name, PERMISSION.formatted("wide"), "$V-app");
        forge("Queue", name, "vhost: $V, name: contested, deletionPolicy: retain", "contested");
    }

    private void forge(String kind, String name, String spec, String object) {
        ObjectNode manifest = rival.manifest(kind, name, owner.fill(spec));
        manifest.withObject("/metadata")
                .putArray("finalizers")
                .add(Samples.kind(kind).finalizer());
        rival.namespace.apply(manifest);
        rival.namespace.edit(kind, name, live -> {
            JsonNode reference = live.at("/spec/rabbitmqClusterReference");
            ObjectNode managed = Json.object()
                    .put("uid", Json.text(live, "/metadata/uid"))
                    .put("kind", "Secret")
                    .put("namespace", reference.path("namespace").asString(rival.namespace.name()))
                    .put("name", Json.text(reference, "/connectionSecret/name"))
                    .put("since", 1);
            managed.putArray("keys").addArray().add(owner.vhost).add(owner.fill(object));
            live.withObject("/metadata/annotations").put(ManagedObjects.ANNOTATION, managed.toString());
        });
    }

    /** Lets the rivals' namespace go, whether or not an operator still runs. */
    @Override
    public void close() {
        Map<String, List<String>> made =
                Map.of("User", List.of("renamed"), "Permission", IMPOSTORS, "Queue", IMPOSTORS);
        made.forEach((kind, names) -> names.stream()
                .filter(name -> rival.namespace.find(kind, name).isPresent())
                .forEach(name -> {
                    rival.namespace.delete(kind, name);
                    try {
                        rival.namespace.patch(kind, name, "metadata: {finalizers: null}");
                    } catch (KubernetesClientException e) {
                        assertThat(e.getCode())
                                .as("only the operator can have been quicker")
                                .isEqualTo(404);
                    }
                }));
    }
}
