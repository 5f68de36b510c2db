package dev.warrener.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Rig;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.testing.ApiProxy;
import dev.warrener.testing.Interceptor;
import dev.warrener.testing.OnApiServer;
import dev.warrener.testing.TestCluster;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnApiServer
class InformersIT {
    private static final Selection OURS = Selection.labelled(Kind.CONFIG_MAP, "ours=true");
    private static final Duration SHORT_SILENCE = Duration.ofSeconds(3);

    @Test
    void aListOfSeveralPagesArrivesWhole(TestNamespace namespace) {
        List<String> names =
                IntStream.range(100, 205).mapToObj(number -> "map-" + number).toList();
        names.forEach(name -> createConfigMap(namespace, name));

        try (Rig rig = new Rig(namespace)) {
            Cache cache = rig.informers.cache(OURS);
            rig.start();

            assertThat(rig.namesIn(cache)).isEqualTo(names);
        }
    }

    @Test
    void aSilentWatchIsNoticedAndLosesNoChange(TestNamespace namespace) throws IOException {
        createConfigMap(namespace, "old");
        try (ApiProxy proxy = ApiProxy.open();
                Rig rig = new Rig(namespace, proxy.url(), SHORT_SILENCE)) {
            Cache cache = rig.informers.cache(OURS);
            rig.start();

            proxy.silence();
            namespace.delete("ConfigMap", "old");
            createConfigMap(namespace, "new");
            Wait.untilAsserted(() ->
                    assertThat(rig.onLoop(rig.informers::trouble)).contains("the watch of configmaps has gone silent"));
            assertThat(rig.namesIn(cache)).containsExactly("old");

            proxy.restore();
            Wait.untilAsserted(() -> assertThat(rig.namesIn(cache)).containsExactly("new"));
            assertThat(rig.onLoop(rig.informers::trouble)).isEmpty();
        }
    }

    @Test
    void aTroubleEndsWhenTheWatchOpensThoughNothingChanges(TestNamespace namespace) {
        Kind widget = widgetsOf(namespace);
        try (Rig rig = new Rig(namespace)) {
            rig.informers.cache(Selection.all(widget));
            rig.onLoop(rig.informers::start);
            Wait.untilAsserted(() -> assertThat(rig.onLoop(rig.informers::trouble))
                    .contains("no CRD is installed for widgets: apply k8s/crds"));

            installWidgets(namespace, "first");
            // Sooner than the first bookmark, which would end the trouble too.
            Wait.patiently("the trouble has ended")
                    .atMost(Duration.ofSeconds(50))
                    .until(() -> rig.onLoop(rig.informers::trouble).isEmpty());
        }
    }

    @Test
    void aVersionThatTheServerHasForgottenLeadsToANewList(TestNamespace namespace) throws IOException {
        Kind widget = widgetsOf(namespace);
        installWidgets(namespace, "first");
        try (ApiProxy proxy = ApiProxy.open();
                Rig rig = new Rig(namespace, proxy.url(), SHORT_SILENCE);
                Rig direct = new Rig(namespace)) {
            Cache cache = rig.informers.cache(Selection.all(widget));
            rig.start();
            // Only an open watch can bring this, and one that was still opening would not be silenced.
            KubeObject old = createWidget(direct, namespace, "old", "first");
            Wait.untilAsserted(() -> assertThat(rig.namesIn(cache)).containsExactly("old"));

            proxy.silence();
            direct.await(() -> direct.writer.delete(old).toSingleDefault(true));
            // A changed CRD gets a new watch cache, which has no history.
            installWidgets(namespace, "second");
            createWidget(direct, namespace, "new", "second");
            proxy.restore();

            Wait.untilAsserted(() -> assertThat(rig.namesIn(cache)).containsExactly("new"));
            assertThat(rig.metrics.counter("warrener.api.errors", "code", "410").count())
                    .isPositive();
        }
    }

    /** The proxy adds to each version at first, so that versions go back when it stops, as a restore makes them. */
    @Test
    void versionsThatGoBackAfterABreakLeadToANewList(TestNamespace namespace) throws IOException {
        createConfigMap(namespace, "kept");
        createConfigMap(namespace, "lost");
        try (ApiProxy proxy = ApiProxy.open();
                Rig rig = new Rig(namespace, proxy.url(), SHORT_SILENCE)) {
            proxy.intercept((call, server) -> {
                Interceptor.Answer real = server.get();
                return call.isWatch()
                        ? real
                        : Interceptor.Answer.json(
                                real.status(),
                                real.body().replace("\"resourceVersion\":\"", "\"resourceVersion\":\"9000"));
            });
            Cache cache = rig.informers.cache(OURS);
            rig.start();

            proxy.silence();
            namespace.delete("ConfigMap", "lost");
            long version = namespace
                    .patch("ConfigMap", "kept", "data: {from: before}")
                    .at("/metadata/resourceVersion")
                    .asLong();
            Wait.until(
                    "the watch has failed",
                    () -> rig.onLoop(rig.informers::trouble).isPresent());
            proxy.restore();

            Wait.untilAsserted(() -> assertThat(rig.onLoop(cache::all))
                    .extracting(map -> map.meta().resourceVersion())
                    .containsExactly(version));
        }
    }

    @Test
    void aWatchThatIsEndedAtOnceMakesNoProgressAndSaysSo(TestNamespace namespace) throws IOException {
        try (ApiProxy proxy = ApiProxy.open();
                Rig rig = new Rig(namespace, proxy.url(), SHORT_SILENCE)) {
            proxy.intercept((call, server) -> call.isWatch() ? Interceptor.Answer.json(200, "") : server.get());
            rig.informers.cache(OURS);
            rig.start();

            Wait.untilAsserted(() -> assertThat(rig.onLoop(rig.informers::lastingTrouble))
                    .contains("the API server, or a proxy, ends the watch of configmaps at once"));
            assertThat(stalledSeconds(rig)).isPositive();

            proxy.restore();
            Wait.untilAsserted(() -> assertThat(stalledSeconds(rig)).isZero());
            assertThat(rig.onLoop(rig.informers::lastingTrouble)).isEmpty();
        }
    }

    @Test
    void aWatchThatOpensAndThenStaysSilentMakesNoProgress(TestNamespace namespace) throws IOException {
        try (ApiProxy proxy = ApiProxy.open();
                Rig rig = new Rig(namespace, proxy.url(), SHORT_SILENCE)) {
            proxy.watches().hold("configmaps");
            rig.informers.cache(OURS);
            rig.start();

            // The stall must outlast the opening of the next watch.
            Wait.until("the stall lasts", () -> stalledSeconds(rig) > SHORT_SILENCE.toSeconds());

            proxy.watches().release("configmaps");
            Wait.untilAsserted(() -> assertThat(stalledSeconds(rig)).isZero());
        }
    }

    @Test
    void whatWasGivenUpForLackOfMemoryComesBackWhenThereIsRoom(TestNamespace namespace) {
        List<String> names = List.of("a", "b", "c", "d");
        for (String name : names) {
            createConfigMap(namespace, name);
            namespace.patch("ConfigMap", name, "data: {ballast: %s}".formatted("x".repeat(100_000)));
        }
        String server = TestCluster.admin().getConfiguration().getMasterUrl();
        try (Rig rig = new Rig(List.of(namespace.name()), server, Informers.SILENCE_LIMIT, new MemoryBudget(300_000))) {
            Cache cache = rig.informers.cache(OURS);
            rig.start();
            List<KubeObject> whole = rig.onLoop(
                    () -> cache.all().stream().filter(map -> !map.isOverShare()).toList());
            assertThat(rig.namesIn(cache)).isEqualTo(names);
            assertThat(whole).hasSize(2);

            whole.forEach(map -> namespace.delete("ConfigMap", map.name()));
            Wait.untilAsserted(() -> assertThat(rig.onLoop(cache::all))
                    .hasSize(2)
                    .allMatch(map -> Json.text(map.tree(), "/data/ballast").length() == 100_000));
        }
    }

    private static double stalledSeconds(Rig rig) {
        return rig.onLoop(
                () -> rig.metrics.get("warrener.watch.stalled.seconds").gauge().value());
    }

    @Test
    void referencesFollowAnUnlabelledSecretAndHoldNoOther(TestNamespace namespace) {
        Ref follower = Kind.RABBITMQ_CLUSTER.ref(namespace.name(), "mq");
        Ref tls = Kind.SECRET.ref(namespace.name(), "tls");
        Ref last = Kind.SECRET.ref(namespace.name(), "last");
        List<Ref> heard = new CopyOnWriteArrayList<>();
        try (Rig rig = new Rig(namespace)) {
            References secrets = rig.informers.references(Kind.SECRET);
            secrets.onChange((who, what) -> heard.add(what));
            rig.start();
            assertThat(rig.await(() -> secrets.follow(follower, tls))).isEmpty();

            createSecret(namespace, "unrelated", "x");
            createSecret(namespace, "tls", "one");
            Wait.untilAsserted(() -> assertThat(heard).containsExactly(tls));
            KubeObject held = rig.await(() -> secrets.follow(follower, tls)).orElseThrow();
            assertThat(SecretData.of(held).get("key")).contains("one");
            assertThat(rig.await(() -> secrets.follow(follower, tls))).containsSame(held);

            createSecret(namespace, "tls", "two");
            Wait.untilAsserted(() -> assertThat(heard).containsExactly(tls, tls));
            Optional<KubeObject> rotated = rig.await(() -> secrets.follow(follower, tls));
            assertThat(SecretData.of(rotated.orElseThrow()).get("key")).contains("two");

            rig.await(() -> {
                secrets.keepOnly(follower, Set.of());
                return secrets.follow(follower, last);
            });
            createSecret(namespace, "tls", "three");
            createSecret(namespace, "last", "x");
            Wait.untilAsserted(() -> assertThat(heard).containsExactly(tls, tls, last));
            assertThat(rig.onLoop(secrets::followed)).containsExactly(last);
        }
    }

    @Test
    void aNameThatNoObjectCanHaveFindsNothing(TestNamespace namespace) {
        createSecret(namespace, "tls", "x");
        try (Rig rig = new Rig(namespace)) {
            for (String name : List.of("", ".", "..", "other/tls", "tls ", "tls?x", "%")) {
                assertThat(rig.await(() -> rig.api.read(Kind.SECRET.ref(namespace.name(), name))))
                        .as(name)
                        .isEmpty();
            }
        }
    }

    private static void createConfigMap(TestNamespace namespace, String name) {
        namespace.apply(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {ours: 'true'}}}".formatted(name));
    }

    private static void createSecret(TestNamespace namespace, String name, String value) {
        namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {key: %s}}".formatted(name, value));
    }

    private static Kind widgetsOf(TestNamespace namespace) {
        return new Kind(namespace.name() + ".test/v1", "Widget", "widgets");
    }

    private static void installWidgets(TestNamespace namespace, String requiredField) {
        namespace.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: widgets.%1$s.test}
                spec:
                  group: %1$s.test
                  scope: Namespaced
                  names: {kind: Widget, plural: widgets}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, required: [%2$s], properties: {%2$s: {type: string}}}}
                """.formatted(namespace.name(), requiredField));
    }

    /** Succeeds once the CRD that has this field is served. */
    private static KubeObject createWidget(Rig rig, TestNamespace namespace, String name, String field) {
        Kind kind = widgetsOf(namespace);
        var widget = kind.newObject().put(field, "x");
        widget.putObject("metadata").put("namespace", namespace.name()).put("name", name);
        return Wait.patiently("the widget is accepted")
                .ignoreExceptionsInstanceOf(ApiException.class)
                .until(() -> rig.await(() -> rig.writer.create(kind, widget)), created -> true);
    }
}
