package dev.warrener.topology.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import dev.warrener.topology.model.Problem;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AddressesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://mq:15672/p",
                "mq:15672/p",
                "HTTP://MQ:15672/p/\n",
                "\uFEFF http://mq:15672/p/api/\r\n",
                "http://mq:15672/p/#/queues/%2F"
            })
    void aUriIsReadAsPeopleTypeIt(String typed) {
        assertThat(parse(typed)).isEqualTo(new HttpUri(false, "mq", 15672, "/p", Optional.empty()));
    }

    @Test
    void aUriMayHaveALoginAndNoPort() {
        assertThat(parse("https://me:p%40ss@[::1]"))
                .isEqualTo(new HttpUri(true, "::1", 443, "", Optional.of(new Credentials("me", "p@ss"))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://me:hush@mq",
                "http://me:hush hush@mq",
                "\"http://me:hush@mq\"",
                "http://me:1/hush@mq",
                "http://me:1#hush@mq",
                "http://me:hush@",
                "http://mq:99999"
            })
    void aBadUriIsNeverQuoted(String typed) {
        assertThatThrownBy(() -> parse(typed)).isInstanceOf(Problem.class).hasMessageNotContaining("hush");
    }

    @ParameterizedTest
    @CsvSource({
        "mq.shop:15672, mq.shop",
        "https://mq.shop.svc:15671, mq.shop",
        "mq.shop.svc.cluster.local:80, mq.shop",
        "mq.shop.svc.cluster.local.:80, mq.shop",
        "mq.shop.svc.example.test:15672, mq.shop.svc.example.test:15672",
        "mq.example.test:1/a, mq.example.test:1/a"
    })
    void theNamesOfOneServiceAreOneSite(String uri, String brokerId) {
        assertThat(parse(uri).brokerId(Set.of(".cluster.local"))).isEqualTo(brokerId);
    }

    @ParameterizedTest
    @CsvSource({
        "shop, secret/data/shop/a, true", "shop, /secret/data/shop, true", "blog, secret/data/teams/blog/a, true",
        "blog, secret/data/shop/a, false", "shop, secret/data/shopping, false", "shop, secret/data/shop/../blog, false",
        "shop, secret/data/shop//a, false", "blog, secret/data/teams/shop/a, false",
                "blog, secret/data/teams/{namespace}/a, false"
    })
    void vaultPathsAreAllowedByWholeSegments(String namespace, String path, boolean allowed) {
        VaultPaths paths = VaultPaths.parse(" shop = secret/data/shop/ , *=secret/data/teams/{namespace}\n");

        assertThat(paths.allows(namespace, path)).isEqualTo(allowed);
        assertThat(VaultPaths.parse("").allows(namespace, path)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "management, false, '', 10.0.0.1:15672 (mq.shop.svc)",
        "http-ui, false, '', 10.0.0.1:15672 (mq.shop.svc)",
        "http-ui https-ui-tls, false, '', 10.0.0.1:15671 (mq.shop.svc)",
        "management management-tls, false, cluster.local, 10.0.0.1:15671 (mq.shop.svc.cluster.local)",
        "management management-tls, true, .corp., 10.0.0.1:15672 (mq.shop.svc.corp)",
        "management-tls, true, not a domain, 10.0.0.1:15671 (mq.shop.svc)"
    })
    void theServicesPortsDecideTheSchemeAndItsAddressIsDialled(
            String ports, boolean plainHttp, String domain, String expected) {
        Endpoint endpoint = endpoint("c", ports, new AccessSettings(domain, plainHttp, null));

        assertThat(endpoint).hasToString(expected);
        assertThat(endpoint.tls()).isEqualTo(endpoint.port() == 15671);
        assertThat(endpoint.pathPrefix()).isEqualTo("/mq");
    }

    @Test
    void aServiceThatIsNotTheClustersGetsNoCredentials() {
        assertThatThrownBy(() -> endpoint("other", "management", new AccessSettings("", false, null)))
                .hasMessageContaining("to have its Service");
    }

    private static Endpoint endpoint(String serviceOwner, String ports, AccessSettings settings) {
        KubeObject cluster = KubeObject.of(Kind.RABBITMQ_CLUSTER, Manifests.parseOne("""
                metadata: {name: mq, namespace: shop, uid: c}
                spec: {tls: {secretName: refused}, rabbitmq: {additionalConfig: "a mistake\\nmanagement.path_prefix = \\"/mq/\\""}}
                """));
        ObjectNode service = Manifests.parseOne(
                "{metadata: {ownerReferences: [{kind: K, name: mq, uid: %s, controller: true}]}, spec: {clusterIP: 10.0.0.1}}"
                        .formatted(serviceOwner));
        for (String port : ports.split(" ", -1)) {
            service.withArray("/spec/ports")
                    .addObject()
                    .put("name", port)
                    .put("targetPort", port.endsWith("tls") ? 15671 : 15672)
                    .put("port", port.endsWith("tls") ? 15671 : 15672);
        }
        return ClusterAccess.of(cluster)
                .endpoint(
                        Optional.of(KubeObject.of(Kind.SERVICE, service)),
                        Map.of(),
                        new Credentials("u", "p"),
                        settings);
    }

    private static HttpUri parse(String typed) {
        return HttpUri.parse(typed, Problem::invalidSpec);
    }
}
