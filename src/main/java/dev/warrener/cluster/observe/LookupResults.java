package dev.warrener.cluster.observe;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What the lookups of one reconcile have found. Asking for a result that is not here throws {@link Lookup.Needed}. */
public final class LookupResults {
    private final Map<Ref, Optional<ObjectNode>> objects = new HashMap<>();
    private final Map<Ref, Optional<KubeObject>> secrets = new HashMap<>();
    private final Map<Kind, List<KubeObject>> lists = new HashMap<>();

    private final Map<Lookup.Search, Optional<List<KubeObject>>> searches = new HashMap<>();

    private final Map<Lookup.TryPatch, Optional<String>> objections = new HashMap<>();

    /** The object with all of its metadata. */
    public Optional<ObjectNode> object(Ref ref) {
        return require(objects.get(ref), new Lookup.Read(ref));
    }

    public Optional<SecretData> usersSecret(Ref ref) {
        return wholeSecret(ref).map(SecretData::of);
    }

    public Optional<KubeObject> wholeSecret(Ref ref) {
        return require(secrets.get(ref), new Lookup.ReadSecret(ref));
    }

    public List<KubeObject> labelled(Kind kind) {
        return require(lists.get(kind), new Lookup.ListLabelled(kind));
    }

    /** Empty if the operator may not list that kind. */
    public Optional<List<KubeObject>> search(Lookup.Search search) {
        return require(searches.get(search), search);
    }

    /** What the API server says against the patch, if anything. */
    public Optional<String> objection(Lookup.TryPatch patch) {
        return require(objections.get(patch), patch);
    }

    public void tried(Lookup.TryPatch patch, Optional<String> objection) {
        objections.put(patch, objection);
    }

    public void searched(Lookup.Search search, Optional<List<KubeObject>> items) {
        searches.put(search, items);
    }

    public void read(Ref ref, Optional<ObjectNode> whole) {
        objects.put(ref, whole);
    }

    public void followed(Ref ref, Optional<KubeObject> secret) {
        secrets.put(ref, secret);
    }

    public void listed(Kind kind, List<KubeObject> items) {
        lists.put(kind, items);
    }

    /** After a write, what was read of that object is out of date. */
    public void forget(Ref written) {
        objects.remove(written);
        lists.remove(written.kind());
        searches.keySet()
                .removeIf(search ->
                        search.kind().equals(written.kind()) || written.kind().equals(Kind.JOB));
    }

    public Set<Ref> followedSecrets() {
        return Set.copyOf(secrets.keySet());
    }

    private static <T> T require(@Nullable T result, Lookup lookup) {
        if (result == null) {
            throw new Lookup.Needed(List.of(lookup));
        }
        return result;
    }
}
