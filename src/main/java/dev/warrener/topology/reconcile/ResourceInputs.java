package dev.warrener.topology.reconcile;

import dev.warrener.broker.Credentials;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import dev.warrener.kube.apply.Writer;
import dev.warrener.topology.model.Inputs;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.ResourceWriter;
import io.reactivex.rxjava3.core.Single;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Gives one resource its inputs, and follows on its behalf the Secrets that it asks for. */
public final class ResourceInputs implements Inputs {
    private final Dependencies tools;
    private final Resource resource;
    private final Credentials login;
    private final Set<Ref> asked = new HashSet<>();

    public ResourceInputs(Dependencies tools, Resource resource, Credentials login) {
        this.tools = tools;
        this.resource = resource;
        this.login = login;
    }

    /** Lets go of the Secrets that were not asked for this time, or of all if the resource has gone meanwhile. */
    public void done(boolean stillExists) {
        tools.context().secrets().keepOnly(resource.ref(), stillExists ? asked : Set.of());
    }

    @Override
    public Resource resource() {
        return resource;
    }

    @Override
    public String login() {
        return login.username();
    }

    @Override
    public boolean isLoginPassword(String password) {
        return login.password().equals(password);
    }

    @Override
    public Single<Optional<KubeObject>> followSecret(String name) {
        Ref secret = Kind.SECRET.ref(resource.ref().namespace(), name);
        if (!secret.isValid()) {
            return Single.error(Problem.invalidName(secret));
        }
        asked.add(secret);
        return tools.context().secrets().follow(resource.ref(), secret);
    }

    @Override
    public Single<KubeObject> writeSecret(String name, Optional<KubeObject> existing, SecretData data) {
        Writer writer = tools.context().writer();
        ObjectNode secret = Json.object().set("data", data.encoded());
        if (existing.isPresent()) {
            return existing.get().meta().isControlledBy(resource.object())
                    ? writer.patchUnchanged(existing.get(), secret)
                    : Single.error(Problem.invalidSecret(
                            name, "is needed for the generated password, but belongs to something else"));
        }
        ObjectNode metadata = secret.put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("type", "Opaque")
                .putObject("metadata");
        metadata.put("name", name).put("namespace", resource.ref().namespace());
        metadata.putObject("labels").put("rabbitmq.com/topology-operator", "true");
        metadata.putArray("ownerReferences").add(ResourceWriter.controlledBy(resource.object()));
        return writer.create(Kind.SECRET, secret);
    }

    @Override
    public Optional<KubeObject> user(String name) {
        return tools.users().get(tools.users().kind().ref(resource.ref().namespace(), name));
    }

    @Override
    public Single<Credentials> vault(String path) {
        return tools.vault().credentials(resource.ref().namespace(), path);
    }
}
