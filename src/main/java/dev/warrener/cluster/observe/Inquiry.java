package dev.warrener.cluster.observe;

import dev.warrener.kube.Desired;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.Sync;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A snapshot, as planning questions it. What the snapshot cannot answer is noted and guessed, so that planning can be
 * written as if it knew everything. A plan that rests on a guess is thrown away, and made again with the answers.
 */
public final class Inquiry {
    private static final Duration CACHE_CATCHES_UP = Duration.ofSeconds(30);

    private final Snapshot snapshot;
    private final Set<Lookup> open = new LinkedHashSet<>();

    public Inquiry(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public List<Lookup> openQuestions() {
        return List.copyOf(open);
    }

    /** Whatever has a child's name, whoever it belongs to. */
    public Optional<KubeObject> occupant(Ref child) {
        return Optional.ofNullable(snapshot.children().get(child)).or(() -> fresh(child));
    }

    /** The child, if it exists and is ours or may become so. */
    public Optional<KubeObject> child(Ref ref) {
        return occupant(ref)
                .filter(object -> Ownership.of(object, snapshot.cluster()).mayWrite());
    }

    /** The object as it was read in this pass, past the cache. */
    public Optional<KubeObject> fresh(Ref ref) {
        return whole(ref).map(json -> KubeObject.of(ref.kind(), json));
    }

    /** Like {@link #fresh}, with all of the metadata. */
    public Optional<ObjectNode> whole(Ref ref) {
        return answer(snapshot.lookups().objects.get(ref), new Lookup.Read(ref), Optional.empty());
    }

    public Optional<SecretData> usersSecret(Ref ref) {
        return answer(snapshot.lookups().secrets.get(ref), new Lookup.ReadSecret(ref), Optional.<KubeObject>empty())
                .map(SecretData::of);
    }

    public List<KubeObject> listLabelled(Kind kind) {
        return answer(snapshot.lookups().lists.get(kind), new Lookup.ListLabelled(kind), List.of());
    }

    /** Has a dry run made of each proposal that has no verdict yet; but never on the strength of an earlier guess. */
    public void rehearse(List<Proposal> proposals) {
        if (open.isEmpty()) {
            proposals.stream()
                    .filter(proposal -> !snapshot.memory().dryRuns().isKnown(proposal))
                    .forEach(proposal -> open.add(new Lookup.DryRun(proposal)));
        }
    }

    public Sync sync(Desired desired) {
        Optional<KubeObject> live = child(desired.ref());
        Sync sync = Sync.of(desired, live, snapshot.memory().previous().lastWrite(desired.ref()), snapshot.now());
        boolean givesAnOwner = sync instanceof Sync.Write write
                && live.map(found -> found.meta().controller().isEmpty()).orElse(write.repair());
        return givesAnOwner && !clusterLivesOn()
                ? new Sync.Postponed(snapshot.now().plus(CACHE_CATCHES_UP))
                : sync;
    }

    /**
     * A child that has gone or lost its owner may be the first sign of the cluster's deletion. The garbage collector
     * deletes whatever is then given to that cluster: orphans that were to live on, or its successor's Secrets.
     */
    private boolean clusterLivesOn() {
        Meta cached = snapshot.cluster().meta();
        return fresh(snapshot.cluster().ref())
                .filter(found ->
                        found.meta().uid().equals(cached.uid()) && !found.meta().deleting())
                .isPresent();
    }

    private <T> T answer(@Nullable T known, Lookup question, T guess) {
        if (known != null) {
            return known;
        }
        open.add(question);
        return guess;
    }
}
