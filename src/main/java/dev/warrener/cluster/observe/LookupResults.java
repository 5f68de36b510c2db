package dev.warrener.cluster.observe;

import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** What was read during one pass. The controller fills it in, and planning only looks. */
public final class LookupResults {
    final Map<Ref, Optional<ObjectNode>> objects = new HashMap<>();
    final Map<Ref, Optional<KubeObject>> secrets = new HashMap<>();
    final Map<Kind, List<KubeObject>> lists = new HashMap<>();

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
    }

    public Set<Ref> followedSecrets() {
        return Set.copyOf(secrets.keySet());
    }
}
