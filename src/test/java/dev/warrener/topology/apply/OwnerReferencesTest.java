package dev.warrener.topology.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.kube.KubeObject;
import dev.warrener.topology.Samples;
import dev.warrener.topology.model.Resource;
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
        Resource permission = ownedBy(kind, OLD.asController());

        assertThat(OwnerReferences.wantedFor(permission, Optional.of(OLD))).isEmpty();
        assertThat(OwnerReferences.wantedFor(permission, Optional.of(NEW))).contains(List.of(NEW.asController()));
        assertThat(OwnerReferences.wantedFor(permission, Optional.empty())).contains(List.of());
    }

    @Test
    void aControllerThatTheOperatorDidNotSetStays() {
        Resource foreign = ownedBy("Permission", OLD.asController().put("apiVersion", "example.com/v1"));

        assertThat(OwnerReferences.wantedFor(foreign, Optional.of(NEW))).isEmpty();
        assertThat(OwnerReferences.wantedFor(ownedBy("Queue", OLD.asController()), Optional.empty()))
                .isEmpty();
    }

    private static Resource ownedBy(String kind, ObjectNode owner) {
        return Samples.resource(kind, "ownerReferences: [%s]".formatted(owner), "");
    }
}
