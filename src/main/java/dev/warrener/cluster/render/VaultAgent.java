package dev.warrener.cluster.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.warrener.api.cluster.Vault;
import dev.warrener.kube.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pod annotations that have Vault's agent injector write the default user and the certificates into the pod. */
final class VaultAgent {
    private static final String PREFIX = "vault.hashicorp.com/";

    /**
     * Quotes a value that RabbitMQ would cut at its {@code #}. It also fails on a key that the secret lacks, which would
     * otherwise make the text "no value" the password.
     */
    private static final String AS_CONF_VALUE = "regexReplaceAll `^([^']*#[^']*)$` `'$1'`";

    private static final String USER = """
            {{- with secret %1$s -}}
            default_user = {{ .Data.data.username | %2$s }}
            default_pass = {{ .Data.data.password | %2$s }}
            {{ end -}}
            """;

    /** All of the chain: it ends at an intermediate if Vault was not given the root, and a root does no harm. */
    private static final String CERTIFICATE_AND_CHAIN = """
            {{- with secret %s -}}
            {{ .Data.certificate }}
            {{ range .Data.ca_chain }}{{ . }}
            {{ end }}{{ end -}}
            """;

    private static final String ONE_FIELD = """
            {{- with secret %s -}}
            {{ .Data.%s }}
            {{ end -}}
            """;

    private final Map<String, String> annotations = new TreeMap<>();

    private VaultAgent() {}

    static Map<String, String> annotations(ClusterModel model) {
        Vault vault = model.vault();
        VaultAgent agent = new VaultAgent();
        String userPath = vault.defaultUserPath();
        if (userPath != null) {
            String template = USER.formatted(literal(userPath), AS_CONF_VALUE);
            agent.file(PodVolumes.CONF_D, PodVolumes.USER_FILE, userPath, template);
            agent.set("agent-inject-perms-" + PodVolumes.USER_FILE, "0640");
        }
        String issuerPath = vault.tls().pkiIssuerPath();
        if (issuerPath != null) {
            agent.certificates(model, issuerPath);
        }
        // With annotations alone, users have the agent fetch files of their own.
        if (!agent.annotations.isEmpty() || !vault.annotations().isEmpty() || vault.role() != null) {
            agent.set("agent-inject", "true");
            agent.set("agent-init-first", "true");
            agent.set("role", requireNonNullElse(vault.role(), ""));
            agent.annotations.putAll(vault.annotations());
        }
        return agent.annotations;
    }

    /** The three templates make the very same request, so the agent issues one certificate for all of them. */
    private void certificates(ClusterModel model, String issuerPath) {
        Vault.Pki pki = model.vault().tls();
        Stream<String> nodes = IntStream.range(0, model.replicas()).mapToObj(model.names()::nodeHost);
        String commonName = "common_name="
                + requireNonNullElse(pki.commonName(), model.names().serviceHost());
        String altNames =
                "alt_names=" + Stream.concat(nodes, items(pki.altNames())).collect(joining(","));
        String ipSans = "ip_sans=" + items(pki.ipSans()).collect(joining(","));
        String request = Stream.of(issuerPath, commonName, altNames, ipSans)
                .map(VaultAgent::literal)
                .collect(joining(" "));
        String directory = BrokerSettings.TLS_DIRECTORY.replaceAll("/$", "");
        file(directory, "tls.crt", issuerPath, CERTIFICATE_AND_CHAIN.formatted(request));
        file(directory, "tls.key", issuerPath, ONE_FIELD.formatted(request, "private_key"));
        String rootPath = pki.pkiRootPath();
        if (rootPath == null) {
            file(directory, "ca.crt", issuerPath, ONE_FIELD.formatted(request, "issuing_ca"));
        } else {
            file(directory, "ca.crt", rootPath, ONE_FIELD.formatted(literal(rootPath), "certificate"));
        }
    }

    private void file(String directory, String name, String vaultPath, String template) {
        set("secret-volume-path-" + name, directory);
        set("agent-inject-secret-" + name, vaultPath);
        set("agent-inject-template-" + name, template);
    }

    private void set(String key, String value) {
        annotations.put(PREFIX + key, value);
    }

    private static Stream<String> items(@Nullable String commaList) {
        return Stream.of(requireNonNullElse(commaList, "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty());
    }

    /** A JSON string is a template's string too, so the user's text cannot end it. */
    private static String literal(String text) {
        return new String(Json.bytes(text), UTF_8);
    }
}
