package dev.warrener.topology.ownership;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.Resource;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The resources that refer to one RabbitmqCluster or connection Secret, indexed by the objects that they claim. */
public final class BrokerResources {
    private final Ref ref;
    private final Map<Ref, Resource> resources = new LinkedHashMap<>();
    private final ObjectIndex claims = new ObjectIndex();
    private final ObjectIndex protectorsByVhost = new ObjectIndex();
    private final Map<String, Integer> claimantsByBrokerId = new HashMap<>();
    private int claimantsWithoutBrokerId;
    private @Nullable String brokerId;

    public BrokerResources(Ref ref) {
        this.ref = ref;
        brokerId = ref.kind().equals(Kind.RABBITMQ_CLUSTER) ? BrokerResolver.brokerIdOf(ref) : null;
    }

    public Ref ref() {
        return ref;
    }

    /** Where the reference led when it was first resolved, or when its login last worked; empty before that. */
    public Optional<String> brokerId() {
        return Optional.ofNullable(brokerId);
    }

    /** Only the first call counts. Otherwise an edit of the Secret would move claims to a broker that it cannot enter. */
    public void resolvedTo(String id) {
        brokerId = requireNonNullElse(brokerId, id);
    }

    public void loggedInAt(String id) {
        brokerId = id;
    }

    /** Whether the reference leads to that broker, or one of its resources has proved a claim there. */
    public boolean leadsTo(String id) {
        return id.equals(brokerId) || claimantsByBrokerId.containsKey(id);
    }

    /** A broker's address alone does not count: anybody can create Secrets with it, which would slow its reconciles. */
    public boolean mayHaveClaimsAt(String id) {
        boolean addressCounts = ref.kind().equals(Kind.RABBITMQ_CLUSTER) || claimantsWithoutBrokerId > 0;
        return claimantsByBrokerId.containsKey(id) || (addressCounts && leadsTo(id));
    }

    public Collection<Resource> all() {
        return resources.values();
    }

    public Optional<Resource> get(Ref resource) {
        return Optional.ofNullable(resources.get(resource));
    }

    public void put(Resource resource) {
        get(resource.ref()).ifPresent(before -> count(before, -1));
        count(resource, 1);
        resources.put(resource.ref(), resource);
        claims.put(resource.ref(), resource.claimed());
        protectorsByVhost.put(resource.ref(), resource.protects() ? resource.vhosts() : List.of());
    }

    public void remove(Ref resource) {
        get(resource).ifPresent(before -> count(before, -1));
        resources.remove(resource);
        claims.put(resource, List.of());
        protectorsByVhost.put(resource, List.of());
    }

    public Stream<Resource> claimants(ObjectKey object) {
        return claims.find(object).map(resources::get);
    }

    /** The resources that retain or guard something in the vhost. */
    public Stream<Resource> protectors(ObjectKey vhost) {
        return protectorsByVhost.find(vhost).map(resources::get);
    }

    private void count(Resource resource, int change) {
        claimantsWithoutBrokerId += resource.claimsByReference() ? change : 0;
        for (String id : resource.claims().brokerIds()) {
            claimantsByBrokerId.merge(id, change, (count, more) -> count + more == 0 ? null : count + more);
        }
    }
}
