package dev.warrener.kube.apply;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class StrategicMergeTest {
    @ParameterizedTest(name = "{1} over {0} gives {2}")
    @CsvSource({
        "abc, x,  xabc",
        "abc, xy, xyabc",
        "abc, b,  abc",
        "abc, bx, abxc",
        "abc, xb, xabc",
        "abc, cx, abcx",
        "abc, ca, bca",
        "abc, xx, xabc"
    })
    void newEntriesLandFirstAndBothListsKeepTheirOrder(String base, String patch, String merged) {
        assertThat(StrategicMerge.merge(containers(base), containers(patch))).isEqualTo(containers(merged));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            objects merge       | {a: {b: 1, c: 1}} | {a: {c: 2}}        | {a: {b: 1, c: 2}}
            plain lists replace | {args: [a, b]}    | {args: [c]}        | {args: [c]}
            nothing is deleted  | {a: 1, args: [a]} | {a: null, args: []} | {a: 1, args: [a]}
            entries merge       | {ports: [{port: 1, name: a}]} | {ports: [{port: 1, protocol: TCP}]} | {ports: [{port: 1, name: a, protocol: TCP}]}
            a probe replaces    | {readinessProbe: {tcpSocket: {}}} | {readinessProbe: {exec: {}}} | {readinessProbe: {exec: {}}}
            a variable replaces | {env: [{name: A, valueFrom: {}}]} | {env: [{name: A, value: x}]} | {env: [{name: A, value: x}]}
            a source replaces   | {volumes: [{name: v, emptyDir: {}}]} | {volumes: [{name: v, secret: {}}]} | {volumes: [{name: v, secret: {}}]}
            one source merges   | {volumes: [{name: v, secret: {a: 1}}]} | {volumes: [{name: v, secret: {b: 2}}]} | {volumes: [{name: v, secret: {a: 1, b: 2}}]}
            """)
    void mergesAndLeavesItsArgumentsAlone(String name, String base, String patch, String merged) {
        ObjectNode original = parseOne(base);

        assertThat(StrategicMerge.merge(original, parseOne(patch))).isEqualTo(parseOne(merged));
        assertThat(original).isEqualTo(parseOne(base));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            {topologyKey: zone, whenUnsatisfiable: hard} | {topologyKey: zone, whenUnsatisfiable: hard, maxSkew: 1}
            {topologyKey: zone, whenUnsatisfiable: hard}, {topologyKey: zone, whenUnsatisfiable: soft} \
              | {topologyKey: zone, whenUnsatisfiable: hard}, {topologyKey: zone, whenUnsatisfiable: soft, maxSkew: 1}
            {topologyKey: rack, whenUnsatisfiable: hard}, {topologyKey: rack, whenUnsatisfiable: soft} \
              | {topologyKey: rack, whenUnsatisfiable: hard}, {topologyKey: rack, whenUnsatisfiable: soft}, \
                {topologyKey: zone, whenUnsatisfiable: soft, maxSkew: 1}
            """)
    void spreadConstraintsAreAllKeptAndReplaceOursOnTheirTopology(String patch, String merged) {
        String pod = "topologySpreadConstraints: [%s]";
        ObjectNode base = parseOne(pod.formatted("{topologyKey: zone, whenUnsatisfiable: soft, maxSkew: 1}"));

        ObjectNode result = StrategicMerge.merge(base, parseOne(pod.formatted(patch)));

        assertThat(result).isEqualTo(parseOne(pod.formatted(merged)));
        assertThat(Diff.first(result, result)).isEmpty();
    }

    private static ObjectNode containers(String letters) {
        ObjectNode pod = Json.object();
        letters.chars()
                .forEach(letter ->
                        pod.withArrayProperty("containers").addObject().put("name", Character.toString(letter)));
        return pod;
    }
}
