package dev.warrener.topology.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.KubeObject;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class OwnerReferencesTest {
    private static final KubeObject OLD =
            Samples.resource("User", "name: old, uid: old", "").object();
    private static final KubeObject NEW =
            Samples.resource("User", "name: new, uid: new", "").object();

    @ParameterizedTest
    @ValueSource(strings = {"Permission", "TopicPermission"})
    void aPermissionBelongsOnlyToTheUserThatItRefersTo(String kind) {
        Resource permission = ownedBy(kind, ResourceWriter.controlledBy(OLD));

        assertThat(ObjectWriter.ownerReferences(permission, Optional.of(OLD))).isEmpty();
        assertThat(ObjectWriter.ownerReferences(permission, Optional.of(NEW)))
                .contains(List.of(ResourceWriter.controlledBy(NEW)));
        assertThat(ObjectWriter.ownerReferences(permission, Optional.empty())).contains(List.of());
    }

    @Test
    void aControllerThatTheOperatorDidNotSetStays() {
        Resource foreign =
                ownedBy("Permission", ResourceWriter.controlledBy(OLD).put("apiVersion", "example.com/v1"));

        assertThat(ObjectWriter.ownerReferences(foreign, Optional.of(NEW))).isEmpty();
        assertThat(ObjectWriter.ownerReferences(ownedBy("Queue", ResourceWriter.controlledBy(OLD)), Optional.empty()))
                .isEmpty();
    }

    private static Resource ownedBy(String kind, ObjectNode owner) {
        return Samples.resource(kind, "ownerReferences: [%s]".formatted(owner), "");
    }
}
