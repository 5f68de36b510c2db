package dev.warrener.cluster.admit;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.render.Blueprint;
import java.util.List;
import java.util.Optional;

/**
 * The outcome of admission.
 *
 * @param blueprint what to render; empty if there is nothing that can be
 * @param toStore the new last good spec, if it has changed
 * @param intent the id of its {@link Intent}
 * @param partial whether its pod template is {@linkplain Intent#partial partial}
 * @param sound whether pods may be run from the blueprint. If not, the StatefulSet is left as it is, or is not created
 */
public record Admitted(
        Optional<Blueprint> blueprint,
        List<Refusal> refusals,
        Optional<Accepted> toStore,
        String intent,
        boolean partial,
        Unapproved unapproved,
        boolean sound) {}
