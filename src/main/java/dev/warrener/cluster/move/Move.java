package dev.warrener.cluster.move;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One claim that is to be replaced, and the staging claim whose volume will take its data. */
record Move(int ordinal, ObjectNode template, KubeObject claim, Optional<KubeObject> staging) {
    /** On a staging claim: when a Job found that the data fits. */
    static final String CHECKED = "warrener.dev/move-checked";

    /** On a staging claim: why the copy has failed. No node is stopped again until a person removes it. */
    static final String FAILED = "warrener.dev/move-failed";

    /** On a staging claim: a hash of the size and the class that its template had. */
    static final String MADE_FROM = "warrener.dev/move-to";

    /** Some provisioners name a volume's folder after its claim, so no two moves may use one name. */
    static String stagingName(String claim, String claimUid) {
        return claim + "-new-" + Meta.shortUid(claimUid);
    }

    static String digestOf(ObjectNode template) {
        String size = ClaimTemplates.sizeOf(template).toPlainString();
        return Json.digest(Json.trees(
                List.of(size, ClaimTemplates.classOf(template).stream().toList())));
    }

    String templateName() {
        return ClaimTemplates.nameOf(template);
    }

    Optional<Instant> checkedAt() {
        return staging.flatMap(found -> Annotations.seconds(found.meta(), CHECKED));
    }

    Optional<String> failure() {
        return staging.flatMap(found -> found.meta().annotation(FAILED));
    }
}
