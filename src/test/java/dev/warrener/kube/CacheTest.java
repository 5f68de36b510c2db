package dev.warrener.kube;

import static dev.warrener.testing.Manifests.parseOne;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class CacheTest {
    private static final Ref ONE = Kind.POD.ref("ns", "one");

    private final Cache cache = new Cache(Selection.labelled(Kind.POD, "owner"), object -> {});
    private final Informer.Sink sink = cache.sink("ns");
    private final List<Change> changes = new ArrayList<>();
    private long watchedUpTo;

    @BeforeEach
    void connect() {
        cache.fedBy("ns", () -> watchedUpTo);
        cache.onChange(changes::add);
    }

    @Test
    void ourWriteShowsAtOnceAndOlderEventsDoNotUndoIt() {
        cache.wrote(pod("a", 5));
        watch(pod("a", 4));
        watch(pod("a", 5));

        assertThat(cached().resourceVersion()).isEqualTo(5);
        assertThat(changes).hasSize(1);
    }

    @Test
    void anEventThatBeatsTheResponseStands() {
        watch(pod("a", 6));
        cache.wrote(pod("a", 5));

        assertThat(cached().resourceVersion()).isEqualTo(6);
    }

    @Test
    void aLateResponseDoesNotBringBackWhatTheWatchSawGo() {
        watch(pod("a", 5));
        watchDeletion(pod("a", 6));
        cache.wrote(pod("a", 5));

        assertThat(cache.all()).isEmpty();
    }

    @Test
    void theEndOfAnEarlierObjectDoesNotRemoveTheOneThatWeCreated() {
        watch(pod("a", 5));
        cache.wrote(pod("b", 7));
        watchDeletion(pod("a", 6));

        assertThat(cached().uid()).isEqualTo("b");
    }

    @Test
    void aRelistRemovesWhatWasDeletedButNotWhatWeWroteSince() {
        cache.wrote(pod("a", 5));
        sink.listed(Set.of(), 4);
        assertThat(cache.all()).hasSize(1);

        cache.sink("elsewhere").listed(Set.of(), 6);
        assertThat(cache.all()).hasSize(1);

        sink.listed(Set.of(), 6);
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

        cache.wrote(unlabelled);
        cache.wrote(elsewhere);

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

    private void watch(ObjectNode pod) {
        sink.changed(pod);
        watchedUpTo = Meta.versionOf(pod.path("metadata"));
    }

    private void watchDeletion(ObjectNode pod) {
        sink.deleted(pod);
        watchedUpTo = Meta.versionOf(pod.path("metadata"));
    }

    private Meta cached() {
        return cache.get(ONE).orElseThrow().meta();
    }

    private static ObjectNode pod(String uid, long version) {
        return parseOne("metadata: {namespace: ns, name: one, uid: %s, resourceVersion: '%d', labels: {owner: us}}"
                .formatted(uid, version));
    }
}
