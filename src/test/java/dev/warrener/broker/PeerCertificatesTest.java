package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.testing.Certificates;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerCertificatesTest {

    private static final List<String> HOSTS = List.of("mq-server-0.mq-nodes.shop", "mq-server-1.mq-nodes.shop");
    private static final String WILDCARD = "subjectAltName=DNS:*.mq-nodes.shop";

    private Certificates authority;

    @BeforeEach
    void createAuthority(@TempDir Path folder) {
        authority = new Certificates(folder);
    }

    @Test
    void aWildcardOrEveryNameWillDo() {
        assertThat(flaw(authority.pem("a", WILDCARD))).isEmpty();
        assertThat(flaw(authority
                        .pem("b", "subjectAltName=DNS:" + String.join(",DNS:", HOSTS))
                        .replace("\n", "\r\n")))
                .isEmpty();
    }

    @Test
    void whatWouldKeepTheNodesApartIsNamed(@TempDir Path elsewhere) {
        assertThat(flaw(authority.pem("a", "subjectAltName=DNS:" + HOSTS.get(0))))
                .contains("does not name " + HOSTS.get(1));
        assertThat(flaw(authority.pem("b", WILDCARD + ".svc"))).contains("or *.mq-nodes.shop");
        assertThat(flaw(authority.pem("c", WILDCARD, "extendedKeyUsage=serverAuth")))
                .contains("client auth");
        assertThat(flaw(new Certificates(elsewhere).pem("d", WILDCARD)))
                .contains("not issued by an authority in ca.crt");
        assertThat(flaw("hunter2")).contains("PEM").doesNotContain("hunter2");
        assertThat(PeerCertificates.flaw(
                        authority.pem("e", WILDCARD),
                        authority.authority(),
                        HOSTS,
                        Instant.now().plus(Duration.ofDays(3))))
                .hasValueSatisfying(flaw -> assertThat(flaw).contains("expired"));
    }

    private String flaw(String chain) {
        return PeerCertificates.flaw(chain, authority.authority(), HOSTS, Instant.now())
                .orElse("");
    }
}
