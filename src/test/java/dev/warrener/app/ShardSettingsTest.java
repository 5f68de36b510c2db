package dev.warrener.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.testing.Manifests;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardSettingsTest {
    private static final KubeObject CLUSTER = KubeObject.of(
            Kind.RABBITMQ_CLUSTER,
            Manifests.parseOne("metadata: {name: mq, labels: {example.com/tier: gold, team: a}}"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | true
            example.com/tier=gold          | true
            ' example.com/tier == gold '   | true
            team in(a , b), !zone          | true
            zone!=x,zone notin (x),team    | true
            team=                          | false
            team=a,example.com/tier!=gold  | false
            team notin ( a )               | false
            zone                           | false
            """)
    void aSelectorIsWrittenAsForKubectl(String selector, boolean included) {
        assertThat(checked("one", selector).shard().includes(CLUSTER)).isEqualTo(included);
    }

    @ParameterizedTest
    @ValueSource(strings = {"team: a", "team=a b", "team=a,", "!team=a", "team in a", "team in ()", "n>1", "\"a=b\""})
    void aSelectorThatWouldBeMisreadIsRefused(String selector) {
        assertThatThrownBy(() -> checked("one", selector)).hasMessageContainingAll("SHARD_SELECTOR", selector);
    }

    @Test
    void eachShardHasItsOwnLease() {
        assertThat(checked("", "").leaseName()).isEqualTo("warrener-leader");
        assertThat(checked("gold", "team=a").leaseName()).isEqualTo("warrener-leader-gold");
        assertThatThrownBy(() -> checked("", "team=a")).hasMessageContaining("needs SHARD_NAME");
        assertThatThrownBy(() -> checked("Gold", "team=a")).hasMessageContaining("SHARD_NAME: 'Gold'");
    }

    private static Settings checked(String name, String selector) {
        Main main = new Main();
        Main.commandLine(main, Map.of("SHARD_NAME", name, "SHARD_SELECTOR", selector))
                .parseArgs();
        main.settings.check();
        return main.settings;
    }
}
