package dev.warrener.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Isolated("It sets system properties")
class KubeConfigsTest {
    @TempDir
    Path folder;

    @AfterEach
    void forgetProperties() {
        System.clearProperty(Config.KUBERNETES_KUBECONFIG_FILE);
        System.clearProperty(Config.KUBERNETES_HTTPS_PROXY);
        System.clearProperty(Config.KUBERNETES_NO_PROXY);
    }

    @ParameterizedTest
    @CsvSource({"'token: old', Bearer new", "'client-certificate: tls.crt',"})
    void theKubeconfigIsReadAgainOnlyForAToken(String user, String authorization) throws IOException {
        Config config = KubeConfigs.load(write(user), null, "test");
        write("token: new");
        var request = new StandardHttpRequest.Builder();

        new TokenRefreshInterceptor(config, (HttpClient.Factory) null, Instant.EPOCH).before(request, null, null);

        assertThat(request.uri(config.getMasterUrl()).build().header("Authorization"))
                .isEqualTo(authorization);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.corp.example,10.0.0.0/8 | .corp.example 10.0.0.0/8 | true
            a, b,,under_score         | a b                      | true
            *                         | ''                       | false
            """)
    void noProxyIsTakenAsKubectlTakesIt(String typed, String exceptions, boolean hasProxy) throws IOException {
        System.setProperty(Config.KUBERNETES_HTTPS_PROXY, "http://127.0.0.1:2");
        System.setProperty(Config.KUBERNETES_NO_PROXY, typed);

        Config config = KubeConfigs.load(write("token: any"), null, "test");

        assertThat(String.join(" ", config.getNoProxy())).isEqualTo(exceptions);
        assertThat(config.getHttpsProxy() != null).isEqualTo(hasProxy);
    }

    private String write(String user) throws IOException {
        return Files.writeString(folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: a
                contexts: [{name: a, context: {cluster: a, user: a}}]
                clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]
                users: [{name: a, user: {%s}}]
                """.formatted(user))
                .toString();
    }
}
