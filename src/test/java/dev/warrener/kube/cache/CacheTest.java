package dev.warrener.kube.cache;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SetAside;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Received;
import dev.warrener.limit.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class CacheTest {
    private static final Ref ONE = Kind.POD.ref("ns", "one");

    private static final int BUDGET = 100_000;

    private final MemoryBudget budget = new MemoryBudget(BUDGET);
    private final Cache cache = new Cache(Selection.labelled(Kind.POD, "owner"), CacheTest::trim, budget);
    private final Feed sink = cache.feed("ns");
    private final List<Change> changes = new ArrayList<>();

    @BeforeEach
    void connect() {
        cache.onChange(changes::add);
    }

    @Test
    void ourWriteShowsAtOnceAndOlderEventsDoNotUndoIt() {
        wrote(pod("a", 5));
        watch(pod("a", 4));
        watch(pod("a", 5));

        assertThat(cached().resourceVersion()).isEqualTo(5);
        assertThat(changes).hasSize(1);
    }

    @Test
    void anEventThatBeatsTheResponseStands() {
        watch(pod("a", 6));
        wrote(pod("a", 5));

        assertThat(cached().resourceVersion()).isEqualTo(6);
    }

    @Test
    void aLateResponseDoesNotBringBackWhatTheWatchSawGo() {
        watch(pod("a", 5));
        watchDeletion(pod("a", 6));
        wrote(pod("a", 5));

        assertThat(cache.all()).isEmpty();
    }

    @Test
    void theEndOfAnEarlierObjectDoesNotRemoveTheOneThatWeCreated() {
        watch(pod("a", 5));
        wrote(pod("b", 7));
        watchDeletion(pod("a", 6));

        assertThat(cached().uid()).isEqualTo("b");
    }

    @Test
    void aRelistRemovesWhatWasDeletedButNotWhatWeWroteSince() {
        Sink.Listing listing = sink.list();
        wrote(pod("a", 5));
        listing.end(4);
        assertThat(cache.all()).hasSize(1);

        cache.feed("elsewhere").list().end(6);
        assertThat(cache.all()).hasSize(1);

        sink.list().end(6);
        assertThat(cache.all()).isEmpty();
        assertThat(changes.get(1).after()).isEmpty();
    }

    @Test
    void whatWeDeletedShowsAsDeletingAndItsSuccessorDoesNot() {
        watch(pod("a", 5));
        KubeObject target = cache.get(ONE).orElseThrow();
        cache.deleted(target);
        watch(pod("a", 6));
        assertThat(cached().deleting()).isTrue();

        watchDeletion(pod("a", 7));
        watch(pod("b", 8));
        cache.deleted(target);
        assertThat(cached().deleting()).isFalse();
    }

    @Test
    void aWriteThatTheWatchWillNeverReportIsNotKept() {
        ObjectNode unlabelled = pod("a", 5);
        unlabelled.withObject("/metadata").remove("labels");
        ObjectNode elsewhere = pod("a", 6);
        elsewhere.withObject("/metadata").put("namespace", "elsewhere");

        wrote(unlabelled);
        wrote(elsewhere);

        assertThat(cache.all()).isEmpty();
    }

    @Test
    void anIndexFollowsItsObjects() {
        Function<Ref, List<KubeObject>> byOwner = cache.index(
                pod -> Optional.of(Kind.STATEFUL_SET.ref("ns", pod.meta().uid())));
        watch(pod("a", 5));
        watch(pod("b", 6));
        watch(pod("b", 7));

        assertThat(byOwner.apply(Kind.STATEFUL_SET.ref("ns", "a"))).isEmpty();
        assertThat(byOwner.apply(Kind.STATEFUL_SET.ref("ns", "b"))).containsExactlyElementsOf(cache.all());
    }

    @Test
    void aListAfterARestoreOfEtcdOutranksHigherVersions() {
        watch(pod("a", 900));
        watch(named("lost", 901, 0));

        Sink.Listing listing = sink.list();
        listing.item(Received.whole(pod("a", 40)));
        listing.end(50);
        assertThat(cache.all()).extracting(KubeObject::name).containsExactly("one");
        assertThat(cached().resourceVersion()).isEqualTo(40);

        wrote(pod("a", 51));
        assertThat(cached().resourceVersion()).isEqualTo(51);
    }

    @Test
    void aListDoesNotUndoAWriteThatWasMadeWhileItWasRead() {
        watch(pod("a", 5));
        Sink.Listing listing = sink.list();
        wrote(pod("a", 7));
        listing.item(Received.whole(pod("a", 5)));
        listing.end(6);

        assertThat(cached().resourceVersion()).isEqualTo(7);
    }

    @Test
    void anObjectThatCannotBeReadIsSetAsideAlone() {
        cache.onChange(change -> {
            throw new IllegalStateException("a faulty listener");
        });
        watch(pod("a", 5).put("poison", true));
        watch(named("other", 6, 0));

        assertThat(cache.get(ONE).orElseThrow().setAside()).contains(SetAside.UNREADABLE);
        assertThat(cached().labels()).containsKey("owner");
        assertThat(cache.setAsideCount()).isEqualTo(1);
        assertThat(cache.all()).hasSize(2);
    }

    @Test
    void theNamespaceThatHoldsMostGivesWayAndGetsItsObjectsBack() {
        Feed modest = cache.feed("modest");
        ObjectNode theirs = named("theirs", 1, 30_000);
        theirs.withObject("/metadata").put("namespace", "modest");
        modest.changed(Received.whole(theirs));
        IntStream.range(0, 4).forEach(number -> watch(named("big-" + number, 2 + number, 20_000 + number)));

        assertThat(setAside()).containsExactly("big-2", "big-3");
        assertThat(cache.isIncomplete("ns")).isFalse();
        assertThat(sink.refill()).isEmpty();

        // As the status that says so would.
        wrote(named("big-3", 10, 20_003));
        assertThat(setAside()).containsExactly("big-2", "big-3");

        watchDeletion(named("big-0", 11, 0));
        watchDeletion(named("big-1", 12, 0));
        Sink.Listing refill = sink.refill().orElseThrow();
        watchDeletion(named("big-2", 13, 0));
        refill.item(Received.whole(named("big-2", 4, 20_002)));
        refill.item(Received.whole(named("big-3", 10, 20_003)));
        refill.end(12);

        assertThat(cache.all()).extracting(KubeObject::name).containsExactlyInAnyOrder("theirs", "big-3");
        assertThat(setAside()).isEmpty();
        assertThat(sink.refill()).isEmpty();
    }

    @Test
    void anObjectComesBackThoughALateWatchTakesItOutOfTheRefill() {
        IntStream.range(0, 5).forEach(number -> watch(named("big-" + number, 2 + number, 20_000 + number)));
        assertThat(setAside()).contains("big-4");
        wrote(named("big-4", 20, 20_004));
        IntStream.range(0, 4).forEach(number -> watchDeletion(named("big-" + number, 10 + number, 0)));

        Sink.Listing refill = sink.refill().orElseThrow();
        watch(named("big-4", 20, 20_004));
        refill.item(Received.whole(named("big-4", 20, 20_004)));
        refill.end(20);

        assertThat(setAside()).isEmpty();
    }

    @Test
    void aNamespaceWithTooManyObjectsIsIncompleteUntilAListHasFoundRoomForAll() {
        IntStream.range(0, 500).forEach(number -> watch(named("pod-" + number, 1 + number, 0)));
        assertThat(cache.isIncomplete("ns")).isTrue();
        assertThat(cache.all().stream().mapToLong(KubeObject::weight).sum())
                .isEqualTo(budget.objectBytes())
                .isLessThan(BUDGET);

        IntStream.range(1, 500).forEach(number -> watchDeletion(named("pod-" + number, 1_000 + number, 0)));
        Sink.Listing refill = sink.refill().orElseThrow();
        refill.item(Received.whole(named("pod-0", 1, 0)));
        assertThat(cache.isIncomplete("ns")).isTrue();
        refill.end(2_000);

        assertThat(cache.isIncomplete("ns")).isFalse();
        assertThat(cache.all()).singleElement().matches(pod -> pod.setAside().isEmpty());
    }

    @Test
    void aReloadBringsBackWhatWasLeftOutButNotWhatHasGoneMeanwhile() {
        cache.keepOnly(pod -> false);
        watch(named("stays", 1, 0));
        watch(named("goes", 2, 0));
        assertThat(cache.all()).isEmpty();

        cache.keepOnly(pod -> true);
        Feed.Reload reload = sink.reload();
        watchDeletion(named("goes", 3, 0));
        reload.item(Received.whole(named("stays", 1, 0)));
        reload.item(Received.whole(named("goes", 2, 0)));
        reload.end(2);

        assertThat(cache.all()).extracting(KubeObject::name).containsExactly("stays");
    }

    @Test
    void aReloadThatOverlapsAFullListCountsForNothing() {
        Feed.Reload before = sink.reload();
        Sink.Listing full = sink.list();
        Feed.Reload during = sink.reload();
        full.end(5);

        for (Feed.Reload reload : List.of(before, during)) {
            reload.item(Received.whole(pod("a", 1)));
            assertThatThrownBy(() -> reload.end(1)).isInstanceOf(ApiException.class);
        }
        assertThat(cache.all()).isEmpty();
    }

    private static void trim(ObjectNode pod) {
        if (pod.has("poison")) {
            throw new IllegalStateException("cannot be trimmed");
        }
    }

    private List<String> setAside() {
        return cache.all().stream()
                .filter(KubeObject::isOverShare)
                .map(KubeObject::name)
                .sorted()
                .toList();
    }

    private void wrote(ObjectNode pod) {
        cache.wrote(Received.whole(pod));
    }

    private void watch(ObjectNode pod) {
        sink.changed(Received.whole(pod));
    }

    private void watchDeletion(ObjectNode pod) {
        sink.deleted(Received.whole(pod));
    }

    private static ObjectNode named(String name, long version, int bytes) {
        ObjectNode pod = pod(name, version).put("ballast", "x".repeat(bytes));
        pod.withObject("/metadata").put("name", name);
        return pod;
    }

    private Meta cached() {
        return cache.get(ONE).orElseThrow().meta();
    }

    private static ObjectNode pod(String uid, long version) {
        return parseOne("metadata: {namespace: ns, name: one, uid: %s, resourceVersion: '%d', labels: {owner: us}}"
                .formatted(uid, version));
    }
}
