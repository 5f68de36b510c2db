package dev.warrener.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.backup.Repository;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SecretData;
import dev.warrener.testing.Manifests;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResticAccessTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RESTIC_PASSWORD: p                                           | has no RESTIC_REPOSITORY
            RESTIC_REPOSITORY: s3:host/b                                 | has no RESTIC_PASSWORD
            RESTIC_REPOSITORY: s3:host/b, RESTIC_PASSWORD: ""            | has no RESTIC_PASSWORD
            RESTIC_REPOSITORY: /backups, RESTIC_PASSWORD: p              | kind of store
            RESTIC_REPOSITORY: local:/work, RESTIC_PASSWORD: p           | kind of store
            RESTIC_REPOSITORY: https://host/bucket, RESTIC_PASSWORD: p   | kind of store
            RESTIC_REPOSITORY: s3.example.com/bucket, RESTIC_PASSWORD: p | kind of store
            """)
    void aSecretThatWouldNotReachAStoreIsRefused(String values, String message) {
        assertThat(access(values).problem().orElseThrow().message()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3:https://host/b",
                "gs:bucket:/path",
                "azure:container:/\\n",
                " rest:https://host",
                "\\uFEFFb2:bucket"
            })
    void anyStoreOfResticsIsAccepted(String address) {
        assertThat(access("RESTIC_PASSWORD: p, RESTIC_REPOSITORY: \"" + address + "\"")
                        .problem())
                .isEmpty();
    }

    @Test
    void noValueOfTheSecretIsQuoted() {
        ResticAccess access = access(
                "RESTIC_REPOSITORY: 'rest:https://me:hidden@host/', RESTIC_PASSWORD: p, AWS_ACCESS_KEY_ID: \"the-key\\n\"");

        JobFailure shown = access.explain(
                new JobFailure("StoreAccessDenied", "the-key is refused by https://me:hidden@host/config"));

        assertThat(shown.message())
                .contains("*** is refused by https://***@host/config")
                .doesNotContain("hidden", "the-key");
    }

    @Test
    void aPasswordWithASlashIsHiddenToo() {
        ResticAccess access = access("RESTIC_REPOSITORY: 'rest:https://me:hid/den@host/', RESTIC_PASSWORD: p");
        assertThat(access.explain(new JobFailure("StoreUnreachable", "Get https://me:hid/den@host/config"))
                                .message()
                        + access.address())
                .doesNotContain("hid", "den");
    }

    private static ResticAccess access(String values) {
        SecretData data = new SecretData(Json.strings(Manifests.parseOne("{" + values + "}")));
        KubeObject secret = KubeObject.of(Kind.SECRET, Json.object().set("data", data.encoded()));
        return new ResticAccess("restic", new Repository("store", null), Optional.of(secret), false);
    }
}
