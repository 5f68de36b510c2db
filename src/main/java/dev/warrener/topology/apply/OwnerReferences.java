package dev.warrener.topology.apply;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.TopologyKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/** Ties a permission to the User that it refers to, so that the garbage collector deletes both together. */
final class OwnerReferences {
    private OwnerReferences() {}

    /** The owner references that delete a permission with its present User and no other; empty if it has them already. */
    static Optional<List<ObjectNode>> wantedFor(Resource resource, Optional<KubeObject> user) {
        if (!resource.kind().has(TopologyKind.Trait.REFERS_TO_USER)) {
            return Optional.empty();
        }
        String uid = user.map(found -> found.meta().uid()).orElse("");
        Predicate<ObjectNode> isCurrent = owner -> Json.text(owner, "/uid").equals(uid);
        Predicate<ObjectNode> isController = owner -> owner.path("controller").asBoolean(false);
        List<ObjectNode> before = resource.object().owners();
        List<ObjectNode> after = new ArrayList<>(before);
        after.removeIf(isController.and(OwnerReferences::isUser).and(isCurrent.negate()));
        if (user.isPresent() && !user.get().meta().deleting() && after.stream().noneMatch(isController)) {
            after.removeIf(isCurrent);
            after.add(user.get().asController());
        }
        return after.equals(before) ? Optional.empty() : Optional.of(after);
    }

    private static boolean isUser(ObjectNode owner) {
        return Json.text(owner, "/kind").equals("User")
                && Json.text(owner, "/apiVersion").equals(TopologyKind.API_VERSION);
    }
}
