package dev.warrener.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.cluster.template.TemplateChoice;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What any release stored must open in this one, and restart no pod. */
@ParameterizedClass
@ValueSource(strings = {"first-release.yaml", "second-release.yaml"})
class ReleasesTest {
    private final StoredCluster stored;

    ReleasesTest(String file) {
        stored = StoredCluster.read(file);
    }

    @Test
    void itsTemplateAndFilesStayAsTheyAre() {
        TemplateChoice choice = stored.choose();

        assertThat(stored.templateDeparture(choice)).isEmpty();
        assertThat(choice.serverConf(3).body().path("data"))
                .isEqualTo(stored.configMap().path("data"));
    }

    @Test
    void itsStatefulSetLetsGoOfTheClaimsWithNoTemplateKeptForThat() {
        TemplateChoice choice = stored.choose();
        ObjectNode wanted =
                choice.statefulSet(Optional.of(stored.statefulSet()), 3).body();

        assertThat(wanted.at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                        .asString())
                .isEqualTo("Retain");
        assertThat(choice.kept()).isEmpty();
    }

    @Test
    void anEditMadeDuringTheUpgradeIsApplied() {
        stored.cluster().withObjectProperty("spec").put("terminationGracePeriodSeconds", 77);

        assertThat(stored.templateOf(stored.choose())
                        .at("/spec/terminationGracePeriodSeconds")
                        .asInt())
                .isEqualTo(77);
    }
}
