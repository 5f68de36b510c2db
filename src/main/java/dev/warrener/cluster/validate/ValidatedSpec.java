package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.RefusalReasons;
import java.util.List;
import java.util.Optional;

/**
 * The outcome of validation.
 *
 * @param model what to render; empty if there is nothing that can be
 * @param toStore the new last good spec, if it has changed
 * @param intent the id of its {@link TemplateIntent}
 * @param partial whether its pod template is {@linkplain TemplateIntent#partial partial}
 * @param canRunPods whether pods may be run from the model. If not, the StatefulSet is left as it is, or is not created
 */
public record ValidatedSpec(
        Optional<ClusterModel> model,
        List<Refusal> refusals,
        Optional<LastGoodSpec> toStore,
        String intent,
        boolean partial,
        Unapproved unapproved,
        boolean canRunPods) {
    /** Whether some field is held for one of these {@link RefusalReasons}. */
    public boolean holdsFor(String... reasons) {
        return refusals.stream().map(Refusal::reason).anyMatch(List.of(reasons)::contains);
    }
}
