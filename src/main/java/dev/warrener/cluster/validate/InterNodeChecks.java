package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.InterNodeTls;
import dev.warrener.broker.PeerCertificates;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Distribution;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.SecretData;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whether the nodes could talk to each other as the spec asks, and whether they may be stopped to get there. */
public final class InterNodeChecks {

    /** The reason of the wait, and the type of the operation, while all nodes stop. */
    public static final String FULL_STOP = "FullStop";

    private static final String FIELD = "spec.tls.interNode";

    /** The hour is part of the question, so that a cached answer does not outlast a certificate by much. */
    private record Material(String chain, String authorities, int nodes, Instant hour) {}

    private static final BiFunction<ClusterModel, Material, Optional<String>> FLAW =
            RenderCache.cachedByInput((model, material) -> PeerCertificates.flaw(
                    material.chain(),
                    material.authorities(),
                    IntStream.range(0, material.nodes())
                            .mapToObj(model.names()::nodeHost)
                            .toList(),
                    material.hour()));

    private InterNodeChecks() {}

    static List<Refusal> check(ClusterModel model, Optional<ClusterModel> lastGood, Snapshot snapshot) {
        Optional<Refusal> unusable = Distribution.usesTls(model)
                ? setup(model, snapshot)
                : lastGood.flatMap(before -> fallBackToPlain(model, before, snapshot));
        return unusable.or(() -> approval(model, snapshot)).stream().toList();
    }

    /** The pods that could not talk to the ones that the model makes. A single node has nobody to talk to. */
    public static List<BrokerPod> incompatiblePods(ClusterModel model, List<BrokerPod> pods) {
        JsonNode usersVolumes = model.override().template().spec().path("volumes");
        return incompatiblePods(Distribution.modeOf(model), model.replicas(), usersVolumes, pods);
    }

    /**
     * Puts the running mode in place of a last good spec's, if getting there would take a stop that nobody has approved.
     * Such a spec was never accepted: it is a replaced manifest, or has come with an old export.
     */
    static void correct(ObjectNode spec, StatefulSetView statefulSet, Snapshot snapshot) {
        JsonNode usersVolumes = spec.at(SpecJson.OVERRIDE + "/template/spec/volumes");
        String mode = Distribution.modeOf(spec.at("/tls/interNode"));
        String running = Distribution.modeOf(Distribution.signIn(statefulSet.template()), usersVolumes);
        List<BrokerPod> toStop = incompatiblePods(mode, SpecJson.replicasIn(spec), usersVolumes, snapshot.pods());
        if (!running.equals(mode) && needsApproval(toStop, snapshot) && !isApproved(mode, snapshot)) {
            spec.withObject("/tls", JsonNode.OverwriteMode.ALL, false)
                    .set("interNode", Distribution.settingIn(statefulSet.template(), running));
        }
    }

    private static List<BrokerPod> incompatiblePods(
            String mode, int replicas, JsonNode usersVolumes, List<BrokerPod> pods) {
        boolean isAlone = replicas <= 1 && pods.stream().allMatch(pod -> pod.ordinal() == 0);
        return pods.stream()
                .filter(pod -> !isAlone
                        && !Distribution.modeOf(pod.origin().distribution(), usersVolumes)
                                .equals(mode))
                .toList();
    }

    /** A setup by hand may go only together with the arrival of the field that replaces it. */
    private static Optional<Refusal> fallBackToPlain(ClusterModel model, ClusterModel lastGood, Snapshot snapshot) {
        if (Distribution.usersOwnSetup(lastGood).isEmpty()
                || Distribution.usersOwnSetup(model).isPresent()) {
            return Optional.empty();
        }
        String wanted = Distribution.modeOf(snapshot.cluster().at("/spec/tls/interNode"));
        String message = "the nodes' own setup stays until " + FIELD + " is accepted, which needs all of them to stop. "
                + howToApprove(wanted);
        return Optional.of(new Refusal("spec", RefusalReasons.DEPENDS_ON_REFUSED, message))
                .filter(unused -> !wanted.equals(Distribution.PLAIN));
    }

    private static Optional<Refusal> setup(ClusterModel model, Snapshot snapshot) {
        InterNodeTls tls = model.spec().tls().interNode();
        if ((tls.secretName() == null) == (tls.issuerRef() == null)) {
            return Optional.of(refusal(FIELD, "give either secretName or issuerRef"));
        }
        if (tls.issuerRef() != null && !SecretChecks.isName(tls.issuerRef().name())) {
            return Optional.of(refusal(FIELD + ".issuerRef", "give the bare name of an issuer"));
        }
        return Distribution.usersOwnSetup(model)
                .map(own -> refusal(
                        FIELD, "this sets up the nodes' connections itself, and applies only once you remove " + own))
                .or(() -> Optional.ofNullable(tls.secretName())
                        .flatMap(name -> flawOfSecret(model, snapshot, name))
                        .map(flaw -> refusal(FIELD + ".secretName", flaw)));
    }

    private static Optional<String> flawOfSecret(ClusterModel model, Snapshot snapshot, String name) {
        Optional<String> missing = SecretChecks.whatIsMissing(snapshot, name, "tls.crt", "tls.key", "ca.crt");
        if (missing.isPresent()) {
            return missing;
        }
        SecretData secret =
                snapshot.lookups().usersSecret(model.names().secret(name)).orElseThrow();
        Material material = new Material(
                secret.get("tls.crt").orElseThrow(),
                secret.get("ca.crt").orElseThrow(),
                // Nodes that are still to leave start once more, and must be able to.
                Math.min(Math.max(model.replicas(), snapshot.nodesInUse()), ClusterSpec.MAX_REPLICAS),
                snapshot.now().truncatedTo(ChronoUnit.HOURS));
        return material.chain().equals(SecretChecks.ASSUMED)
                ? Optional.empty()
                : FLAW.apply(model, material).map(flaw -> "in Secret " + name + ", " + flaw);
    }

    /**
     * That no pod is ready is no approval, since a backup or an outage brings that about too. It is enough only for a
     * cluster that has never run, or has not come back from its last full stop.
     */
    private static boolean needsApproval(List<BrokerPod> toStop, Snapshot snapshot) {
        boolean isStillDown = !snapshot.hasFormed() || snapshot.isUnderWay(FULL_STOP);
        return toStop.stream().anyMatch(pod -> pod.ready() || !(pod.stopping() || isStillDown));
    }

    private static boolean isApproved(String mode, Snapshot snapshot) {
        return snapshot.annotation(Annotations.APPROVE_FULL_STOP)
                .map(String::strip)
                .equals(Optional.of(mode));
    }

    private static String howToApprove(String mode) {
        return "To allow that, set the annotation %s to \"%s\"".formatted(Annotations.APPROVE_FULL_STOP, mode);
    }

    private static Optional<Refusal> approval(ClusterModel model, Snapshot snapshot) {
        if (model.replicas() == 0 || !needsApproval(incompatiblePods(model, snapshot.pods()), snapshot)) {
            return Optional.empty();
        }
        String mode = Distribution.modeOf(model);
        boolean isApproved = isApproved(mode, snapshot);
        if (isApproved && !model.spec().rollout().paused()) {
            return Optional.empty();
        }
        String loss =
                model.ephemeral() ? "all data, since the nodes have no volumes" : "messages that are not persistent";
        String wayOut = isApproved ? "spec.rollout.paused holds that" : howToApprove(mode);
        String message =
                "the running nodes could not talk to new ones, so all must stop at once. That disconnects every"
                        + " client, and loses " + loss + ". " + wayOut;
        return Optional.of(new Refusal(FIELD, RefusalReasons.AWAITING_APPROVAL, message));
    }

    private static Refusal refusal(String field, String message) {
        return new Refusal(field, RefusalReasons.TLS, message);
    }
}
