package dev.warrener.cluster.render;

import static dev.warrener.cluster.Fixtures.texts;
import static dev.warrener.cluster.Fixtures.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@PropertyDefaults(tries = 200)
class EnvOrderTest {
    /** Shuffled variables, in which Vn refers only to lower numbers, so that some order works. */
    @Provide
    Arbitrary<List<String>> solvable() {
        return Arbitraries.integers()
                .between(0, 11)
                .set()
                .ofMaxSize(3)
                .list()
                .ofMinSize(1)
                .ofMaxSize(12)
                .map(references -> IntStream.range(0, references.size())
                        .mapToObj(own -> references.get(own).stream()
                                .filter(other -> other < own)
                                .map(other -> "$(V" + other + ")")
                                .collect(joining("-", "V" + own + "=", "")))
                        .toList())
                .flatMap(Arbitraries::shuffle);
    }

    @Property(seed = "1")
    void eachVariableFollowsThoseItRefersTo(@ForAll("solvable") List<String> given) {
        List<String> sorted = sort(given);

        assertThat(sorted).containsExactlyInAnyOrderElementsOf(given);
        for (int place = 0; place < sorted.size(); place++) {
            assertThat(refersToAny(sorted.get(place), sorted.subList(place, sorted.size())))
                    .isFalse();
        }
    }

    @Property(seed = "2")
    void aVariableIsOvertakenOnlyWhileItWaitsForAnother(@ForAll("solvable") List<String> given) {
        List<String> sorted = sort(given);

        for (int place = 0; place < sorted.size(); place++) {
            List<String> unplaced = sorted.subList(place, sorted.size());
            assertThat(given.subList(0, given.indexOf(sorted.get(place))))
                    .filteredOn(unplaced::contains)
                    .allMatch(overtaken -> refersToAny(overtaken, unplaced));
        }
        assertThat(sort(sorted)).isEqualTo(sorted);
    }

    @Property(seed = "3")
    void escapedReferencesMoveNothing(@ForAll("solvable") List<String> given) {
        List<String> escaped =
                given.stream().map(variable -> variable.replace("$", "$$")).toList();

        assertThat(sort(escaped)).isEqualTo(escaped);
    }

    @Property(seed = "4")
    void aCycleIsNamedWithoutItsBystanders(@ForAll("solvable") List<String> given) {
        List<String> withCycle = new ArrayList<>(given);
        withCycle.addAll(List.of("LEADS_IN=$(A)", "A=$(V0)secret$(B)", "B=$(A)"));

        assertThatThrownBy(() -> sort(withCycle))
                .isInstanceOf(EnvOrder.CycleException.class)
                .hasMessage("in container app the variables refer to each other in a circle: A -> B -> A");
    }

    @Test
    void aThirdDollarSignStartsAReference() {
        assertThat(sort(List.of("A=$$$(B)", "B=1"))).containsExactly("B=1", "A=$$$(B)");
    }

    @Test
    void namesFromEnvFromAreNoError() {
        ObjectNode container = yaml("""
                envFrom: [{configMapRef: {name: settings}}]
                env: [{name: A, value: "$(A):$(ELSEWHERE)"}, {name: B, value: "$(A"}]
                """);
        EnvOrder.sort(container);

        assertThat(texts(container.path("env"), "name")).containsExactly("A", "B");
    }

    @Test
    void withoutEnvFromAVariableCannotBuildOnItself() {
        assertThatThrownBy(() -> sort(List.of("A=$(A)"))).hasMessageEndingWith(": A -> A");
    }

    @Test
    void aLongChainIsTurnedAround() {
        List<String> chain = new ArrayList<>(IntStream.range(0, 30_000)
                .mapToObj(n -> "V%d=$(V%d)".formatted(n, n + 1))
                .toList());
        List<String> sorted = sort(chain);
        Collections.reverse(chain);

        assertThat(sorted).isEqualTo(chain);
    }

    private static boolean refersToAny(String variable, List<String> others) {
        return others.stream().anyMatch(other -> variable.contains("$(" + other.split("=", 2)[0] + ")"));
    }

    /** Each variable is written NAME=value. */
    private static List<String> sort(List<String> variables) {
        ObjectNode container = Json.object().put("name", "app");
        ArrayNode env = container.putArray("env");
        variables.stream()
                .map(variable -> variable.split("=", 2))
                .forEach(parts -> env.addObject().put("name", parts[0]).put("value", parts[1]));
        EnvOrder.sort(container);
        return container
                .path("env")
                .valueStream()
                .map(variable -> Json.text(variable, "/name") + "=" + Json.text(variable, "/value"))
                .toList();
    }
}
