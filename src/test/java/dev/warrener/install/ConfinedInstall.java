package dev.warrener.install;

import dev.warrener.testing.AuditLog;
import dev.warrener.testing.Commands;
import dev.warrener.testing.Manifests;
import dev.warrener.testing.OperatorProcess;
import dev.warrener.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The chart, installed in a namespace of its own to serve a test's. */
final class ConfinedInstall implements AutoCloseable {
    /** A name that the audit log takes for an operator's. */
    private static final String ACCOUNT = "warrener-chart";

    final TestNamespace home = TestNamespace.create("chart");
    private final TestNamespace served;
    private final Helm.Release release;

    ConfinedInstall(TestNamespace served, String... flags) {
        this.served = served;
        release = Helm.newest().release("warrener", home.name());
        release.install(Helm.CHART, confined(flags));
    }

    void upgrade(String... flags) {
        release.upgrade(Helm.CHART, confined(flags));
    }

    Helm.Release release() {
        return release;
    }

    /** Where there are no nodes: runs the jar as the Deployment would, with its flags, variables and account. */
    OperatorProcess run(String deployment, Path folder) throws IOException {
        JsonNode container = home.get("Deployment", deployment).at("/spec/template/spec/containers/0");
        OperatorProcess operator = served.operator()
                .env(
                        "KUBECONFIG",
                        Files.writeString(folder.resolve(deployment), kubeconfig())
                                .toString())
                .env("OPERATOR_SCOPE_NAMESPACE", "")
                .env("OPERATOR_NAMESPACE", home.name())
                // A busy machine must not cost it the Lease.
                .env("LEASE_DURATION", "600")
                .env("RENEW_DEADLINE", "500")
                .env("POD_NAME", deployment);
        for (JsonNode variable : container.get("env")) {
            variable.optional("value")
                    .ifPresent(value -> operator.env(variable.get("name").asString(), value.asString()));
        }
        for (JsonNode argument : container.get("args")) {
            String[] flag = argument.asString().split("=", 2);
            if (!flag[0].endsWith("-bind-address")) {
                operator.flag(flag[0], flag[1]);
            }
        }
        return operator.start();
    }

    /** All that the chart's account has asked of the API server. */
    List<AuditLog.Request> requests() {
        return home.auditLog().beginning().requests();
    }

    @Override
    public void close() {
        release.close();
        home.close();
    }

    private String[] confined(String... flags) {
        return Helm.concat(
                flags, "--set=watchNamespaces={" + served.name() + "}", "--set=serviceAccount.name=" + ACCOUNT);
    }

    private String kubeconfig() {
        ObjectNode config = Manifests.parseOne(Commands.succeed("kubectl", "config", "view", "--raw", "--minify"));
        String token = home.client()
                .serviceAccounts()
                .withName(ACCOUNT)
                .tokenRequest()
                .getStatus()
                .getToken();
        config.withObject("/users/0").putObject("user").put("token", token);
        return config.toString();
    }
}
