package dev.warrener.topology.apply;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import dev.warrener.topology.model.TopologyKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Has a permission deleted with the User that it refers to now, and with no other. */
final class OwnerReferences {
    private OwnerReferences() {}

    /** The list that the resource should have, unless it has that already. */
    static Optional<List<ObjectNode>> corrected(Resource resource, Optional<KubeObject> user) {
        ObjectType table = resource.kind().table();
        if (!table.isAboutUsers() || table == ObjectType.USERS) {
            return Optional.empty();
        }
        String uid = user.map(found -> found.meta().uid()).orElse("");
        List<ObjectNode> before = resource.object().owners();
        List<ObjectNode> after = new ArrayList<>(before);
        after.removeIf(owner -> isController(owner)
                && isUser(owner)
                && !Json.text(owner, "/uid").equals(uid));
        if (user.isPresent()
                && !user.get().meta().deleting()
                && after.stream().noneMatch(OwnerReferences::isController)) {
            after.removeIf(owner -> Json.text(owner, "/uid").equals(uid));
            after.add(ResourceWriter.controlledBy(user.get()));
        }
        return after.equals(before) ? Optional.empty() : Optional.of(after);
    }

    private static boolean isController(ObjectNode owner) {
        return owner.path("controller").asBoolean(false);
    }

    private static boolean isUser(ObjectNode owner) {
        return Json.text(owner, "/kind").equals("User")
                && Json.text(owner, "/apiVersion").equals(TopologyKind.API_VERSION);
    }
}
