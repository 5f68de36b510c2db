package dev.warrener.testing;

import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.node.ObjectNode;

/** A ServiceAccount bound to the roles that {@code k8s/rbac} ships, so that a missing right fails a test. */
public final class OperatorAccount {
    private static final String NAME_PREFIX = "warrener-";

    private final TestNamespace home;
    private final String name;

    OperatorAccount(TestNamespace home, int number) {
        this.home = home;
        name = NAME_PREFIX + number;
        home.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}}".formatted(name));
        home.apply(Manifests.read(Path.of("k8s/rbac/leader-election-role.yaml")));
        bind(home, "Role", "warrener-leader-election");
        grantOperatorRights(home);
    }

    static String userPrefix(String namespace) {
        return "system:serviceaccount:" + namespace + ":" + NAME_PREFIX;
    }

    String name() {
        return name;
    }

    String user() {
        return "system:serviceaccount:" + home.name() + ":" + name;
    }

    /** Binds the operator's ClusterRole to the user in all namespaces, until the given one has gone. */
    public static void grantOperatorRightsEverywhere(TestNamespace owner, String user) {
        owner.apply(
                """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata:
                  name: %1$s
                  ownerReferences: [{apiVersion: v1, kind: Namespace, name: %1$s, uid: %2$s}]
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: warrener}
                subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: '%3$s'}]
                """.formatted(owner.name(), owner.get("Namespace", owner.name()).at("/metadata/uid"), user));
        awaitRights(user, "");
    }

    /** Grants the one rule of the ClusterRole that a RoleBinding cannot, and that volume moves need. */
    void grantVolumeRights() {
        ObjectNode role = Manifests.parseOne(Manifests.read(Path.of("k8s/rbac/cluster-role.yaml")));
        role.withObjectProperty("metadata").put("name", "warrener-volumes");
        role.withArrayProperty("rules")
                .removeIf(rule -> !rule.at("/resources/0").asString().equals("persistentvolumes"));
        home.apply(role);
        home.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata:
                  name: %1$s-%2$s-volumes
                  ownerReferences: [{apiVersion: v1, kind: Namespace, name: %1$s, uid: %3$s}]
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: warrener-volumes}
                subjects: [{kind: ServiceAccount, name: %2$s, namespace: %1$s}]
                """.formatted(
                        home.name(), name, home.get("Namespace", home.name()).at("/metadata/uid")));
    }

    void grantOperatorRights(TestNamespace namespace) {
        bind(namespace, "ClusterRole", "warrener");
        awaitRights(user(), namespace.name());
    }

    /** In all namespaces for "". */
    private static void awaitRights(String user, String namespace) {
        SubjectAccessReview review = new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user)
                .withNewResourceAttributes()
                .withNamespace(namespace)
                .withResource("pods")
                .withVerb("list")
                .endResourceAttributes()
                .endSpec()
                .build();
        var reviews = TestCluster.admin().authorization().v1().subjectAccessReview();
        Wait.until(
                "the binding is in force",
                () -> reviews.create(review).getStatus().getAllowed());
    }

    private void bind(TestNamespace namespace, String roleKind, String role) {
        namespace.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: %s-%s-as-%s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %s}
                subjects: [{kind: ServiceAccount, name: %s, namespace: %s}]
                """.formatted(home.name(), name, role, roleKind, role, name, home.name()));
    }

    Path writeKubeconfig(Path folder) {
        return writeKubeconfig(folder, home.client().getConfiguration().getMasterUrl());
    }

    Path writeKubeconfig(Path folder, String server) {
        Config admin = home.client().getConfiguration();
        String token = home.client()
                .serviceAccounts()
                .withName(name)
                .tokenRequest()
                .getStatus()
                .getToken();
        String kubeconfig = """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: operator, namespace: %s}}]
                clusters: [{name: test, cluster: {server: "%s", certificate-authority-data: "%s"}}]
                users: [{name: operator, user: {token: "%s"}}]
                """.formatted(home.name(), server, admin.getCaCertData(), token);
        try {
            return Files.writeString(Files.createDirectories(folder).resolve("kubeconfig"), kubeconfig);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
