package dev.warrener.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CertificatesTest {
    /** For 10.0.0.1, *.mq-nodes.shop and mq.shop.svc, in that order. */
    private static final String WILDCARD = """
            -----BEGIN CERTIFICATE-----
            MIIBZDCCARagAwIBAgIUMGFfcbYLBKoyxFS9RBJvcxFC46AwBQYDK2VwMA8xDTAL
            BgNVBAMMBHRlc3QwHhcNMjYxMjI1MTQwMTMxWhcNMjcwMTI0MTQwMTMxWjAPMQ0w
            CwYDVQQDDAR0ZXN0MCowBQYDK2VwAyEAfGLSpcp8go0Hi+ChLDwZRjxzTnrVdrW3
            SrmThwBYfuSjgYMwgYAwHQYDVR0OBBYEFIfMYjNxLrCy5+OwQqrkrZNnwnVVMB8G
            A1UdIwQYMBaAFIfMYjNxLrCy5+OwQqrkrZNnwnVVMA8GA1UdEwEB/wQFMAMBAf8w
            LQYDVR0RBCYwJIcECgAAAYIPKi5tcS1ub2Rlcy5zaG9wggttcS5zaG9wLnN2YzAF
            BgMrZXADQQDBPBDwb1TkBu/Q0ITeLgCDrSVQVlRpRMSXzf8yc07MoSW182J/kSoO
            iGyRWnBQr1+/a9U2ZPRf3KMn6buwRGMH
            -----END CERTIFICATE-----
            """;

    private static final String NAMELESS = """
            -----BEGIN CERTIFICATE-----
            MIIBMjCB5aADAgECAhQX5DsFi0ryFPYMHG7avyucVsRBrTAFBgMrZXAwDzENMAsG
            A1UEAwwEdGVzdDAeFw0yNjEyMjUxNDAxMzFaFw0yNzAxMjQxNDAxMzFaMA8xDTAL
            BgNVBAMMBHRlc3QwKjAFBgMrZXADIQBLe2SJyiEUDVUakLz9+mMtIFMWHoOe89/Q
            0pWwScnnVKNTMFEwHQYDVR0OBBYEFGQQhDvIDm+m4uqSNAJ5mJ2RBGC1MB8GA1Ud
            IwQYMBaAFGQQhDvIDm+m4uqSNAJ5mJ2RBGC1MA8GA1UdEwEB/wQFMAMBAf8wBQYD
            K2VwA0EAmg7oAhQJEy3D2m+vtLPIVsFF5LeBS83CM4XmHdxmyR4y/mgZYl2yPg13
            MDN97nYYVLlL2uZQFu9D/B0QbA+FBQ==
            -----END CERTIFICATE-----
            """;

    @Test
    void theFirstDnsNameCountsWithItsWildcardFilledIn() {
        assertThat(List.of(
                        WILDCARD,
                        WILDCARD + NAMELESS,
                        WILDCARD.replace("\n", "\r\n"),
                        "subject=CN = test\n" + WILDCARD))
                .allSatisfy(pem ->
                        assertThat(Certificates.validName(pem, "mq-server-0")).contains("mq-server-0.mq-nodes.shop"));
    }

    @Test
    void withoutOneThereIsNoName() {
        assertThat(List.of(NAMELESS, NAMELESS + WILDCARD, "", "not a certificate"))
                .allSatisfy(pem ->
                        assertThat(Certificates.validName(pem, "mq-server-0")).isEmpty());
    }
}
