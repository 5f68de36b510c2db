package dev.warrener.kube.client;

import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the cluster and the credentials through fabric8. docs/cli.md says where that differs from kubectl. */
public final class KubeConfigs {
    private KubeConfigs() {}

    /**
     * Throws with a message that is fit to print.
     *
     * @param files stands in for {@code KUBECONFIG}
     * @param context stands in for the current one
     */
    public static Config load(@Nullable String files, @Nullable String context, String version) throws IOException {
        if (files != null) {
            if (Stream.of(files.split(File.pathSeparator, -1)).noneMatch(file -> new File(file).isFile())) {
                throw new IOException("there is no kubeconfig at " + files);
            }
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, files);
        }
        Config config;
        try {
            config = Config.autoConfigure(context);
        } catch (RuntimeException e) {
            // A parser's message quotes the file, tokens and all.
            throw new IOException("the kubeconfig cannot be read: check it with kubectl config view", e);
        }
        NamedContext chosen = config.getCurrentContext();
        // fabric8 falls back to the current context, which may be another cluster altogether.
        if (context != null && (chosen == null || !context.equals(chosen.getName()))) {
            throw new IOException("the kubeconfig has no context named " + context);
        }
        if (chosen == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new IOException("this is not a pod, and no kubeconfig has a current context: set KUBECONFIG");
        }
        config.setUserAgent("warrener/" + version);
        stopRefreshingWithoutToken(config);
        tidyProxyExceptions(config);
        return config;
    }

    /** fabric8 notes a refresh only if it yields a token, so it would read the kubeconfig again for every request. */
    private static void stopRefreshingWithoutToken(Config config) {
        boolean hasCertificate = config.getClientCertData() != null || config.getClientCertFile() != null;
        boolean hasToken = config.getOauthToken() != null
                || config.getAutoOAuthToken() != null
                || config.getAuthProvider() != null;
        if (hasCertificate && !hasToken) {
            config.setOauthToken("");
        }
    }

    /** kubectl takes wildcards and spaces in {@code NO_PROXY}, and fabric8 refuses to start on them. */
    private static void tidyProxyExceptions(Config config) {
        List<String> entries = Stream.ofNullable(config.getNoProxy())
                .flatMap(Stream::of)
                .map(entry -> entry.strip().replaceFirst("^\\*\\.", "."))
                .toList();
        if (entries.contains("*")) {
            config.setHttpProxy(null);
            config.setHttpsProxy(null);
        }
        config.setNoProxy(entries.stream()
                .filter(entry -> entry.matches("[-a-zA-Z0-9./:]+"))
                .toArray(String[]::new));
    }
}
