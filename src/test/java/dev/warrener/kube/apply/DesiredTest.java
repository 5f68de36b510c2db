package dev.warrener.kube.apply;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import org.junit.jupiter.api.Test;

class DesiredTest {
    @Test
    void theStampDoesNotDependOnSpelling() {
        Desired one = desired(Kind.POD, "spec: {a: 1, limits: {cpu: 1}}");
        Desired other = desired(Kind.POD, "spec: {limits: {cpu: 1000m}, b: null, c: [], a: 1}, status: {d: 1}");

        assertThat(other.wasAppliedTo(stored(one))).isTrue();
        assertThat(other.digest()).isEqualTo(one.digest());
        assertThat(Json.text(other.body(), "/spec/limits/cpu")).isEqualTo("1000m");
    }

    @Test
    void onlyTheStampShowsThatAFieldIsNoLongerWanted() {
        KubeObject live = stored(desired(Kind.POD, "spec: {a: 1, b: 2}"));
        Desired less = desired(Kind.POD, "spec: {a: 1}");

        assertThat(less.departure(live)).isEmpty();
        assertThat(less.wasAppliedTo(live)).isFalse();
    }

    @Test
    void theStampOfASecretCoversItsKeysButNotItsValues() {
        KubeObject live = stored(desired(Kind.SECRET, "data: {password: b25l}"));
        Desired rotated = desired(Kind.SECRET, "data: {password: dHdv}");

        assertThat(rotated.wasAppliedTo(live)).isTrue();
        assertThat(rotated.departure(live)).contains("data.password");
        assertThat(desired(Kind.SECRET, "data: {other: b25l}").wasAppliedTo(live))
                .isFalse();
        assertThat(rotated + " " + live).doesNotContain("b25l", "dHdv");
    }

    @Test
    void aMarkerIsSentButChangesNothingThatWeWant() {
        Desired plain = desired(Kind.POD, "spec: {a: 1}");
        KubeObject live = stored(plain.withMarker("marker", "x"));

        assertThat(live.meta().annotation("marker")).contains("x");
        assertThat(plain.wasAppliedTo(live)).isTrue();
        assertThat(plain.departure(live)).isEmpty();
    }

    static Desired desired(Kind kind, String fields) {
        return Desired.of(kind, parseOne("{metadata: {namespace: ns, name: one}, " + fields + "}"));
    }

    static KubeObject stored(Desired desired) {
        return KubeObject.of(desired.ref().kind(), desired.body());
    }
}
