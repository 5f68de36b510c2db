package dev.warrener.cluster;

import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.children.ChildrenStep;
import dev.warrener.cluster.children.StatefulSetStep;
import dev.warrener.cluster.observe.ClusterMemory;
import dev.warrener.cluster.observe.GeneratedCredentials;
import dev.warrener.cluster.observe.LookupResults;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.cluster.status.StatusBuilder;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.ValidatedSpec;
import dev.warrener.cluster.validate.Validation;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Renders an imaginary cluster, off the event loop and before the Lease is sought. The first rendering loads and
 * introspects the Kubernetes model, which on a busy node would stall the loop for long enough to lose the Lease.
 */
public final class WarmUp {
    private static final String NAME = "warm-up";

    public static void run(ClusterSettings settings) {
        ObjectNode json = Json.object();
        json.putObject("metadata").put("namespace", NAME).put("name", NAME).put("uid", NAME);
        KubeObject cluster = KubeObject.of(Kind.RABBITMQ_CLUSTER, json);
        LookupResults lookups = new LookupResults();
        ClusterMemory memory = new ClusterMemory(NAME);
        GeneratedCredentials generated = GeneratedCredentials.draw();
        Snapshot snapshot = Snapshot.of(
                cluster, Map.of(), List.of(), List.of(), List.of(), true, lookups, memory, generated, Instant.now());
        snapshot.names().children().forEach(child -> lookups.read(child, Optional.empty()));
        lookups.listed(Kind.POD, List.of());

        ValidatedSpec spec = Validation.decide(snapshot, settings, Optional.empty());
        // A default that cannot be rendered is refused in the status of each cluster, and must not stop the operator.
        if (spec.model().isEmpty()) {
            return;
        }
        TemplateChoice template = TemplateChoice.of(snapshot, spec, settings, Optional.empty());
        StepResult secrets = Planner.plan(snapshot, settings).result();
        ChildrenStep children = new ChildrenStep(snapshot, template.model(), true);
        StepResult statefulSet = new StatefulSetStep(snapshot, settings, template, true, true).create(false);
        StepResult result =
                secrets.and(children.plan(template, Optional.empty(), true).result(), statefulSet);
        Optional<ClusterStatus> unused =
                new StatusBuilder(snapshot).active(result, spec.model(), Optional.empty(), false);
    }
}
