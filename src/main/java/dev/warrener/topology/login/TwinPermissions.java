package dev.warrener.topology.login;

import dev.warrener.broker.Call;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.ownership.ObjectOwners;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Finds the permissions that the second user of a rotation still lacks. */
record TwinPermissions(ReconcileContext context, BrokerApi api, Resource user, ObjectKey active, ObjectKey twin) {

    /**
     * @param obstacle why the second user cannot get them
     * @param awaitsResources whether a resource has yet to give it one. Copying that one would let it outlast the resource
     * @param copies the calls that give it those which no resource declares
     */
    record Comparison(Optional<String> obstacle, boolean awaitsResources, List<Call> copies) {}

    Single<Comparison> compare() {
        return rowsOf(active).flatMap(wanted -> rowsOf(twin).map(present -> compare(wanted, present)));
    }

    private Comparison compare(Map<ObjectKey, ObjectNode> wanted, Map<ObjectKey, ObjectNode> present) {
        ObjectOwners owners = context.ownerLookup.owners();
        List<String> obstacles = new ArrayList<>();
        List<Call> copies = new ArrayList<>();
        boolean awaitsResources = false;
        for (Map.Entry<ObjectKey, ObjectNode> entry : wanted.entrySet()) {
            ObjectKey permission = entry.getKey();
            ObjectKey copy = permission.type().keyOf(entry.getValue().deepCopy().put("user", twin.name()));
            boolean isLacking = !entry.getValue().equals(present.get(copy));
            List<Resource> resources = owners.of(permission);
            resources.forEach(resource -> obstacleIn(resource, isLacking).ifPresent(obstacles::add));
            if (!context.admission.tenants().mayHold(user.namespace(), permission)) {
                obstacles.add("the " + permission + " is outside the tenant's vhosts");
            } else if (isLacking && resources.isEmpty()) {
                copies.add(Call.put(copy.read().path(), entry.getValue()));
            }
            awaitsResources |= isLacking && !resources.isEmpty();
        }
        return new Comparison(obstacles.stream().sorted().findFirst(), awaitsResources, copies);
    }

    private Optional<String> obstacleIn(Resource permission, boolean isLacking) {
        if (!TopologyKinds.userOf(permission.object()).equals(Optional.of(user.ref()))) {
            return Optional.of(
                    permission + " names the user itself, and would not follow. Give it a userReference to this User");
        }
        return isLacking && permission.observed() && !permission.declared()
                ? Optional.of(permission + " is not Ready")
                : Optional.empty();
    }

    /** Each row without its user, so that those of the two users can be compared. */
    private Single<Map<ObjectKey, ObjectNode>> rowsOf(ObjectKey owner) {
        return Flowable.just(ObjectType.PERMISSIONS, ObjectType.TOPIC_PERMISSIONS)
                .concatMapMaybe(type -> api.withRows(
                        Call.get(owner.path(type == ObjectType.PERMISSIONS ? "permissions" : "topic-permissions"), ""),
                        owner,
                        rows -> Maybe.just(rows.stream()
                                .map(row -> Map.entry(type.keyOf(row), (ObjectNode) row))
                                .toList())))
                .flatMapIterable(rows -> rows)
                .toMap(Map.Entry::getKey, row -> row.getValue().without("user"));
    }
}
