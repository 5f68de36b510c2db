package dev.warrener.cli.edit;

import dev.warrener.api.backup.BackupSpec;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Makes the edits that a person could make with kubectl. The operator then does the work, with its usual checks. Each method returns what it has written. */
public final class Editor implements AutoCloseable {

    /** Not the operator's name, or the operator would take these fields for its own and remove them. */
    private static final String MANAGER = "kubectl-warrener";

    private final KubernetesClient client;
    private final boolean isDryRun;

    public Editor(Config config, boolean isDryRun) {
        // A create that is sent again could make a second backup.
        Config once = new ConfigBuilder(config).withRequestRetryBackoffLimit(0).build();
        this.client = new KubernetesClientBuilder().withConfig(once).build();
        this.isDryRun = isDryRun;
    }

    /** Does what {@code kubectl rollout restart} does. */
    public Ref restart(KubeObject statefulSet, String time) {
        ObjectNode patch = Json.object();
        patch.withObject("/spec/template/metadata/annotations").put(Annotations.RESTARTED_AT, time);
        return patch(statefulSet, patch);
    }

    public static boolean isPaused(KubeObject cluster) {
        return cluster.meta().label(Annotations.PAUSE).equals(Optional.of("true"));
    }

    public static boolean holdsRestarts(KubeObject cluster) {
        return cluster.at("/spec/rollout/paused").asBoolean(false);
    }

    public Ref setPaused(KubeObject cluster, boolean paused) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(Annotations.PAUSE, paused ? "true" : null);
        return patch(cluster, patch);
    }

    public Ref setRestartsPaused(KubeObject cluster, boolean paused) {
        ObjectNode patch = Json.object();
        patch.withObject("/spec/rollout").put("paused", paused);
        return patch(cluster, patch);
    }

    /** The backup's name starts with the cluster's. */
    public Ref createBackup(String namespace, BackupSpec spec) {
        GenericKubernetesResource backup = new GenericKubernetesResourceBuilder()
                .withApiVersion(Kind.BACKUP.apiVersion())
                .withKind(Kind.BACKUP.name())
                .withNewMetadata()
                .withGenerateName(spec.cluster() + "-")
                .withNamespace(namespace)
                .endMetadata()
                .addToAdditionalProperties("spec", spec)
                .build();
        var resource = client.genericKubernetesResources(definitionOf(Kind.BACKUP))
                .inNamespace(namespace)
                .resource(backup);
        return Kind.BACKUP.ref(
                namespace, resource.dryRun(isDryRun).create().getMetadata().getName());
    }

    @Override
    public void close() {
        client.close();
    }

    private Ref patch(KubeObject target, ObjectNode patch) {
        patch.withObjectProperty("metadata").put("uid", target.meta().uid());
        PatchContext options = new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager(MANAGER)
                // Upstream's CRD would drop spec.rollout in silence.
                .withFieldValidation("Strict")
                .withDryRun(isDryRun ? List.of("All") : List.of())
                .build();
        client.genericKubernetesResources(definitionOf(target.ref().kind()))
                .inNamespace(target.ref().namespace())
                .withName(target.name())
                .patch(options, patch.toString());
        return target.ref();
    }

    private static ResourceDefinitionContext definitionOf(Kind kind) {
        return new ResourceDefinitionContext.Builder()
                .withGroup(kind.group())
                .withVersion(kind.apiVersion().substring(kind.group().length() + 1))
                .withKind(kind.name())
                .withPlural(kind.plural())
                .withNamespaced(true)
                .build();
    }
}
