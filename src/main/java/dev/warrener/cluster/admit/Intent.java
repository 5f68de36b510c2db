package dev.warrener.cluster.admit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.cluster.render.Blueprint;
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
public record Intent(
        String id,
        List<String> switches,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean partial) {
    public Intent {
        requireNonNull(id);
        switches = List.copyOf(switches);
    }

    public Intent(String id, List<String> switches) {
        this(id, switches, false);
    }

    static Intent of(Blueprint blueprint) {
        return new Intent(PodTemplates.hash(blueprint), PodTemplates.switches(blueprint));
    }

    Intent partial(boolean isPartial) {
        return new Intent(id, switches, isPartial);
    }

    /** With no intent stored, the StatefulSet has none either, and the empty id matches that. */
    static Intent after(@Nullable Intent stored, Blueprint before, Blueprint after) {
        List<String> switches = PodTemplates.switches(after);
        Intent known = stored == null ? new Intent("", switches) : stored;
        boolean samePods = known.switches.equals(switches)
                && (before.spec().equals(after.spec())
                        || PodTemplates.hash(before).equals(PodTemplates.hash(after)));
        return samePods ? known : of(after);
    }
}
