package dev.warrener.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warrener.testing.Certificates;
import dev.warrener.testing.Commands;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.LongScenario;
import dev.warrener.testing.NeedsLab;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The ways into a broker that need more than the shared one has. */
@EndToEnd
@LongScenario
@ExtendWith(SharedBroker.class)
class AccessIT {
    private static final String VAULT = "http://127.0.0.1:18200";

    @Test
    void aClusterWithTlsAPathPrefixAndClientCertificatesIsReached(TestNamespace namespace, @TempDir Path folder) {
        var certificates = new Certificates(folder);
        certificates.applyServerSecret(namespace, "server", "DNS:broker.example.test");
        certificates.applyServerSecret(namespace, "client", "DNS:operator");
        certificates.applyCaSecret(namespace, "authority");
        var scene = new Scene(namespace, namespace);
        scene.start();
        namespace.apply(SharedBroker.cluster(1, """
                tls: {secretName: server, caSecretName: authority, disableNonTLSListeners: true},
                  rabbitmq: {additionalConfig: "management.path_prefix = /mq\\nmanagement.ssl.verify = verify_peer\\nmanagement.ssl.fail_if_no_peer_cert = true"}"""));
        scene.apply("Queue", "q", "name: q");
        namespace.awaitCondition(Scene.CLUSTER, "AllReplicasReady", "True");
        scene.awaitSaying("Queue", "q", ":15671 (broker.example.test)");

        namespace.patch(
                "RabbitmqCluster",
                Scene.CLUSTER,
                "metadata: {annotations: {warrener.dev/client-certificate-secret: client}}");

        scene.awaitReady("Queue", "q");
        assertThat(scene.broker
                        .exec(0, "rabbitmqctl", "list_queues", "--silent", "name")
                        .strip())
                .isEqualTo("q");
    }

    /** Founding fault 5: the pod has the node's resolver, which knows no Service. */
    @Test
    void anOperatorOnTheHostNetworkNeedsNoClusterDns(Scene scene) {
        String image = System.getenv("WARRENER_IMAGE");
        assumeTrue(image != null, "needs the operator's image, which scripts/test --all loads");
        String user = scene.operator().user();
        scene.namespace.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: operator}
                spec:
                  hostNetwork: true
                  dnsPolicy: None
                  dnsConfig: {nameservers: [127.0.0.99]}
                  serviceAccountName: %s
                  containers:
                    - name: operator
                      image: %s
                      args: [--leader-elect=false, --metrics-bind-address=0, --health-probe-bind-address=0, '--operator-scope-namespace=%s,%s']
                """.formatted(
                        user.substring(user.lastIndexOf(':') + 1), image, scene.namespace.name(), scene.home.name()));
        scene.secret("login", Map.of("username", "$V", "password", "imported"));

        scene.declare("User", "app", "importCredentialsSecret: {name: login}");

        assertThat(scene.names("users")).contains(scene.vhost);
    }

    @Test
    @NeedsLab
    void credentialsComeFromVaultOnlyUnderAllowedPaths(Scene scene, @TempDir Path folder) throws Exception {
        String vault = System.getenv("WARRENER_VAULT");
        assumeTrue(vault != null, "needs a Vault server, which scripts/test --all installs");
        var accounts = scene.namespace.client().serviceAccounts();
        Path token = Files.writeString(
                folder.resolve("token"),
                accounts.withName("default").tokenRequest().getStatus().getToken());
        scene.operator()
                .env("VAULT_ADDR", VAULT)
                .env("OPERATOR_VAULT_TOKEN_FILE", token.toString())
                .env("VAULT_ALLOWED_PATHS", "*=secret/data/teams/{namespace}");
        scene.start("1s");
        // Only for its login and its address: the broker is the shared one.
        scene.namespace.apply("""
                apiVersion: rabbitmq.com/v1beta1
                kind: RabbitmqCluster
                metadata:
                  name: vaulted
                  labels: {rabbitmq.com/pauseReconciliation: "true"}
                  annotations: {rabbitmq.com/operator-connection-uri: "%s"}
                spec: {secretBackend: {vault: {role: broker, defaultUserPath: secret/data/teams/%s/login}}}
                """.formatted(scene.directUri(), scene.vhost));
        scene.use("name: vaulted");
        scene.apply("Vhost", "home", "name: $V");
        scene.awaitSaying("Vhost", "home", "cannot reach Vault");

        var launcher = new ProcessBuilder(
                vault,
                "server",
                "-dev",
                "-dev-root-token-id=root",
                "-dev-no-store-token",
                "-dev-listen-address=127.0.0.1:18200");
        Process server = launcher.redirectErrorStream(true)
                .redirectOutput(folder.resolve("vault.log").toFile())
                .start();
        try {
            Wait.until(
                    "Vault runs",
                    () -> Files.readString(folder.resolve("vault.log")).contains("Root Token"));
            setUpVault(scene, vault, folder);
            scene.awaitReady("Vhost", "home");

            String replication = "endpoints: 'a:1', secretBackend: {vault: {secretPath: 'secret/data/teams/%s/login'}}";
            scene.apply("SchemaReplication", "foreign", replication.formatted("$V/../other"));
            scene.awaitSaying("SchemaReplication", "foreign", "VAULT_ALLOWED_PATHS does not let namespace $V read");

            run(vault, "token", "revoke", "-mode=path", "auth/kubernetes");
            scene.declare("Queue", "after-revocation", "vhost: $V, name: q");
            assertThat(scene.everythingSaid()).doesNotContain(scene.broker.password(), "hvs.");
        } finally {
            server.destroyForcibly();
            scene.namespace
                    .find("ClusterRoleBinding", scene.vhost)
                    .ifPresent(found -> scene.namespace.delete("ClusterRoleBinding", scene.vhost));
        }
    }

    private static void setUpVault(Scene scene, String vault, Path folder) throws IOException {
        var config = scene.namespace.client().getConfiguration();
        Path authority =
                Files.write(folder.resolve("ca.crt"), Base64.getDecoder().decode(config.getCaCertData()));
        Path policy =
                Files.writeString(folder.resolve("policy.hcl"), "path \"secret/*\" { capabilities = [\"read\"] }");
        // Vault has the API server review a token with that same token.
        scene.namespace.apply(scene.fill("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: $V}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:auth-delegator"}
                subjects: [{kind: ServiceAccount, name: default, namespace: $V}]
                """));
        run(
                vault,
                "kv",
                "put",
                scene.fill("secret/teams/$V/login"),
                "username=" + scene.broker.username(),
                "password=" + scene.broker.password());
        run(vault, "policy", "write", "reader", policy.toString());
        run(vault, "auth", "enable", "kubernetes");
        run(
                vault,
                "write",
                "auth/kubernetes/config",
                "kubernetes_host=" + config.getMasterUrl(),
                "kubernetes_ca_cert=@" + authority,
                "disable_local_ca_jwt=true");
        run(
                vault,
                "write",
                "auth/kubernetes/role/messaging-topology-operator",
                "bound_service_account_names=default",
                "bound_service_account_namespaces=" + scene.vhost,
                "policies=reader");
    }

    private static void run(String... command) {
        Commands.succeed(Stream.concat(Stream.of("env", "VAULT_ADDR=" + VAULT, "VAULT_TOKEN=root"), Stream.of(command))
                .toArray(String[]::new));
    }
}
