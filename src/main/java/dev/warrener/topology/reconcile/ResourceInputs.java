package dev.warrener.topology.reconcile;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.apply.Writer;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenants;
import io.reactivex.rxjava3.core.Single;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives one resource its inputs, and follows on its behalf the Secrets that it asks for.
 *
 * @param followed collects those Secrets
 */
public record ResourceInputs(
        Dependencies dependencies, Resource resource, Credentials login, Tenants tenants, Set<Ref> followed)
        implements Inputs {
    public ResourceInputs(Dependencies dependencies, Resource resource, Credentials login, Tenants tenants) {
        this(dependencies, resource, login, tenants, new HashSet<>());
    }

    @Override
    public Instant now() {
        return dependencies.now();
    }

    /** Stops following the Secrets that were not asked for this time, or all of them if the resource is gone. */
    public void unfollowUnused(boolean resourceExists) {
        dependencies.context().secrets().keepOnly(resource.ref(), resourceExists ? followed : Set.of());
    }

    @Override
    public Single<Optional<KubeObject>> followSecret(String name) {
        Ref secret = Kind.SECRET.ref(resource.namespace(), name);
        if (!secret.isValid()) {
            return Single.error(Problem.invalidName(secret));
        }
        followed.add(secret);
        return dependencies.context().secrets().follow(resource.ref(), secret);
    }

    @Override
    public Single<KubeObject> writeSecret(String name, Optional<KubeObject> existing, SecretData data) {
        Writer writer = dependencies.context().writer();
        ObjectNode secret = Json.object().set("data", data.encoded());
        if (existing.isPresent()) {
            String fault = "is needed for the generated password, but belongs to something else";
            return existing.get().meta().isControlledBy(resource.object())
                    ? writer.patchUnchanged(existing.get(), secret)
                    : Single.error(Problem.invalidSecret(name, fault));
        }
        return writer.create(Kind.SECRET, newSecret(resource, name, "Opaque").setAll(secret));
    }

    /** A Secret with no data yet, which is deleted with the resource. */
    public static ObjectNode newSecret(Resource resource, String name, String type) {
        ObjectNode secret =
                Json.object().put("apiVersion", "v1").put("kind", "Secret").put("type", type);
        ObjectNode metadata = secret.putObject("metadata").put("name", name).put("namespace", resource.namespace());
        metadata.putObject("labels").put("rabbitmq.com/topology-operator", "true");
        metadata.putArray("ownerReferences").add(resource.object().asController());
        return secret;
    }

    @Override
    public Optional<KubeObject> user(String name) {
        return dependencies.cached(TopologyKinds.USER.kind().ref(resource.namespace(), name));
    }

    @Override
    public Single<Credentials> vault(String path) {
        return dependencies.vault().credentials(resource.namespace(), path);
    }
}
