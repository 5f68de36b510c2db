package dev.warrener.cli.forecast;

import dev.warrener.cli.inspect.Inspector;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.render.Services;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.MergePatch;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.Writer;
import dev.warrener.kube.client.ApiException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out what a write of the operator's would make of an object: by a dry run, wherever the server can tell. */
record DryRuns(Overlay overlay) {
    private static final String CLAIM_TEMPLATES = "volumeClaimTemplates";

    /** Throws what the server would answer, if that is no. */
    ObjectNode outcomeOf(Proposal proposal) {
        Ref ref = proposal.target();
        Optional<ObjectNode> before = overlay.whole(ref);
        Optional<Writer> writer =
                overlay.server().filter(unused -> isForTheServer(ref)).map(Inspector::dryRun);
        ObjectNode result;
        if (proposal instanceof Proposal.Apply apply) {
            result = writer.map(to -> apply(to, apply.desired()))
                    .orElseGet(() -> MergePatch.apply(
                            before.orElse(Json.object()), apply.desired().body()));
        } else if (proposal instanceof Proposal.Create create) {
            writer.ifPresent(to -> to.create(ref.kind(), create.object())
                    .ignoreElement()
                    // The server finds that a name is taken only after it has validated and admitted the object.
                    .onErrorComplete(error -> ApiException.isConflict(error))
                    .blockingAwait());
            result = create.object().deepCopy();
        } else if (proposal instanceof Proposal.GrowClaim grow) {
            Writer to = writer.orElseThrow();
            result = to.patch(grow.claim(), grow.patch()).blockingGet().tree();
        } else {
            throw new IllegalArgumentException("unknown proposal " + proposal.getClass());
        }
        ObjectNode metadata = result.withObjectProperty("metadata");
        before.ifPresent(earlier -> earlier.path("metadata").forEachEntry(metadata::putIfAbsent));
        // The write changes who owns what, so the old record would mislead.
        metadata.remove("managedFields");
        if (before.isEmpty()) {
            metadata.put("uid", UUID.randomUUID().toString());
        }
        return result;
    }

    /**
     * The input's Secrets are sent nowhere. Roles would be judged by the caller's rights and not the operator's, and a
     * binding needs its Role to exist.
     */
    private boolean isForTheServer(Ref ref) {
        return ref.kind().equals(Kind.SECRET)
                ? !overlay.isInInput(ref)
                : !Set.of(Kind.ROLE, Kind.ROLE_BINDING).contains(ref.kind());
    }

    private ObjectNode apply(Writer writer, Desired desired) {
        Kind kind = desired.ref().kind();
        Optional<ObjectNode> stored = overlay.stored(desired.ref());
        ObjectNode body = desired.body();
        // Where the plan has replaced the StatefulSet, the server still has the old one, whose claims are fixed.
        Optional<JsonNode> claims = body.path("spec").optional(CLAIM_TEMPLATES);
        stored.flatMap(old -> old.path("spec").optional(CLAIM_TEMPLATES))
                .ifPresent(old -> body.withObjectProperty("spec").set(CLAIM_TEMPLATES, old));
        Desired tried = kind.equals(Kind.SERVICE)
                ? Services.forDryRun(desired)
                : body.equals(desired.body()) ? desired : Desired.of(kind, body);

        ObjectNode result = writer.apply(tried, stored.map(json -> KubeObject.of(kind, json)))
                .blockingGet()
                .tree();

        // What was changed for the dry run's sake has changed the stamp, and an update that stands in for an apply
        // sets no metadata.
        for (String marks : List.of("/metadata/annotations", "/metadata/labels")) {
            result.withObject(marks).setAll(desired.body().withObject(marks));
        }
        result.withObjectProperty("metadata").set("ownerReferences", body.at("/metadata/ownerReferences"));
        claims.ifPresent(planned -> result.withObjectProperty("spec").set(CLAIM_TEMPLATES, planned));
        if (kind.equals(Kind.SERVICE)) {
            restorePorts(result, body, stored.orElse(Json.object()));
        }
        return result;
    }

    /** Puts them back in order, and without the nodePorts that a dry run makes up. */
    private static void restorePorts(ObjectNode result, ObjectNode wanted, ObjectNode stored) {
        List<String> order = wanted.at("/spec/ports").findValuesAsString("name");
        List<ObjectNode> ports = new ArrayList<>(Json.objects(result.at("/spec/ports")));
        ports.sort(
                Comparator.comparing(port -> Math.floorMod(order.indexOf(Json.text(port, "/name")), order.size() + 1)));
        for (ObjectNode port : ports) {
            boolean isReal = Stream.of(wanted, stored)
                    .flatMap(service -> Json.named(service.at("/spec/ports"), Json.text(port, "/name")).stream())
                    .anyMatch(known -> known.has("nodePort"));
            if (!isReal) {
                port.remove("nodePort");
            }
        }
        ObjectNode spec = result.withObjectProperty("spec");
        spec.putArray("ports").addAll(ports);
        if (Stream.of(wanted, stored).noneMatch(service -> service.path("spec").has("healthCheckNodePort"))) {
            spec.remove("healthCheckNodePort");
        }
    }
}
