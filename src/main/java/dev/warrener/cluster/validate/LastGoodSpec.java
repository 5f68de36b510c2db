package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.InheritedSettings;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The last good spec. It is stored on the cluster before any child is changed to match it.
 *
 * @param uid of the cluster that it was accepted for, since annotations get copied along with manifests
 * @param intent null if the first release stored this
 * @param imageGeneration the cluster's, when a change of the image was last accepted; 0 if none was
 * @param untried whether the cluster's first spec was an {@link UntriedSpec}
 */
public record LastGoodSpec(
        String uid,
        ObjectNode spec,
        ClusterSettings.Defaults defaults,
        @Nullable TemplateIntent intent,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) long imageGeneration,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean untried) {
    public static final String ANNOTATION = "warrener.dev/accepted";

    public LastGoodSpec {
        requireNonNull(uid);
        requireNonNull(spec);
        requireNonNull(defaults);
    }

    public static LastGoodSpec of(String uid, ObjectNode spec, ClusterSettings.Defaults defaults) {
        return new LastGoodSpec(uid, spec, defaults, null, 0, false);
    }

    public static Optional<LastGoodSpec> storedOn(KubeObject cluster) {
        return Annotations.unpack(cluster, ANNOTATION, LastGoodSpec.class)
                .filter(stored -> stored.spec.size() <= SpecField.MOST_MEMBERS);
    }

    boolean isFor(KubeObject cluster) {
        return uid.equals(cluster.meta().uid());
    }

    /** With another spec. Its image becomes the default, so that removing the field changes no broker. */
    LastGoodSpec with(ObjectNode other) {
        String image = Json.text(other, "/image");
        return new LastGoodSpec(
                uid, other, image.isEmpty() ? defaults : defaults.withImage(image), intent, imageGeneration, untried);
    }

    /** Adds the settings that those pods must keep. "None" is stored too, so that no later edit counts as one. */
    LastGoodSpec withInheritedSettingsOf(StatefulSetView statefulSet) {
        boolean takenOverAgain =
                InheritedSettings.NONE.equals(defaults.heritage()) && Takeover.isDue(statefulSet.object());
        if (defaults.heritage() != null && !takenOverAgain) {
            return this;
        }
        return InheritedSettings.of(statefulSet, Json.text(spec, "/rabbitmq/additionalConfig"))
                .map(found -> new LastGoodSpec(uid, spec, defaults.with(found), intent, imageGeneration, untried))
                .orElse(this);
    }

    InheritedSettings inherited() {
        return requireNonNullElse(defaults.heritage(), InheritedSettings.NONE);
    }

    LastGoodSpec with(TemplateIntent newIntent, long generationOfImage) {
        return new LastGoodSpec(uid, spec, defaults, newIntent, generationOfImage, untried);
    }

    LastGoodSpec asUntried() {
        return new LastGoodSpec(uid, spec, defaults, intent, imageGeneration, true);
    }

    /** Throws a {@link JacksonException} if a value does not fit its type. */
    ClusterSpec bind() {
        ObjectNode complete = spec.deepCopy().put("image", with(spec).defaults.image());
        if (!complete.hasNonNull("imagePullSecrets")) {
            ArrayNode secrets = complete.putArray("imagePullSecrets");
            defaults.imagePullSecrets().forEach(name -> secrets.addObject().put("name", name));
        }
        if (complete.at("/secretBackend/vault") instanceof ObjectNode vault
                && !vault.hasNonNull("defaultUserUpdaterImage")) {
            vault.put("defaultUserUpdaterImage", defaults.userUpdaterImage());
        }
        if (defaults.platformAssignsIds()) {
            PodTemplates.unsetIds(complete);
        }
        return Json.bind(complete, ClusterSpec.class);
    }
}
