package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.PodTemplates;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a change of the pod template that the user asked for from one that comes with another release of the operator.
 * Both specs are rendered by the release that accepts the edit, so a new release alone never gives a new intent.
 *
 * @param id changes with each accepted edit that alters the pod template
 * @param switches the cluster's annotations that alter it
 * @param partial whether the template has part of an edit and lacks another part, and so is one that nobody wrote
 */
public record TemplateIntent(
        String id,
        List<String> switches,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean partial) {
    public TemplateIntent {
        requireNonNull(id);
        switches = List.copyOf(switches);
    }

    static TemplateIntent of(ClusterModel model) {
        return new TemplateIntent(PodTemplates.hash(model), PodTemplates.switches(model), false);
    }

    /** With no intent stored, the StatefulSet has none either, and the empty id matches that. */
    static TemplateIntent after(@Nullable TemplateIntent stored, ClusterModel before, ClusterModel after) {
        List<String> switches = PodTemplates.switches(after);
        TemplateIntent known = stored == null ? new TemplateIntent("", switches, false) : stored;
        boolean samePods = known.switches.equals(switches)
                && (before.spec().equals(after.spec())
                        || PodTemplates.hash(before).equals(PodTemplates.hash(after)));
        return samePods ? known : of(after);
    }
}
