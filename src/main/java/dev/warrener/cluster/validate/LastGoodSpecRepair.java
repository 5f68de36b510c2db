package dev.warrener.cluster.validate;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.Persistence;
import dev.warrener.broker.Version;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts what runs in place of a last good spec's image, sizes, storage classes, replicas and TLS between nodes, where the
 * two cannot both be true. An old export brings its last good spec along, and its values would otherwise count as
 * unchanged, and so go unchecked.
 */
final class LastGoodSpecRepair {

    static LastGoodSpec of(LastGoodSpec accepted, Optional<StatefulSetView> statefulSet, Snapshot snapshot) {
        ObjectNode spec = accepted.spec().deepCopy();
        correctSizes(spec, statefulSet, snapshot);
        statefulSet.ifPresent(live -> correctClasses(spec, live, snapshot));
        correctReplicas(spec, statefulSet, snapshot);
        statefulSet.ifPresent(live -> InterNodeChecks.correct(spec, live, snapshot));
        Optional<ObjectNode> overridden = SpecJson.overriddenBroker(spec);
        String image = imageOf(accepted);
        Optional<String> running = ofAnotherSeries(image, accepted, snapshot)
                .or(() -> SpecJson.imageIn(spec).isEmpty() ? ofAnotherRelease(image, snapshot) : Optional.empty());
        running.ifPresent(other -> overridden.orElse(spec).put("image", other));
        return spec.equals(accepted.spec()) ? accepted : accepted.with(spec);
    }

    static String imageOf(LastGoodSpec accepted) {
        String named = SpecJson.imageIn(accepted.spec());
        return named.isEmpty() ? accepted.defaults().image() : named;
    }

    /** Whether its image was accepted for this very spec. */
    static boolean isJustAccepted(LastGoodSpec accepted, Snapshot snapshot) {
        return accepted.imageGeneration() > 0
                && accepted.imageGeneration() == snapshot.cluster().meta().generation();
    }

    /** An upgrade that no pod has begun stands if the StatefulSet has it, or if it was accepted for this very spec. */
    private static Optional<String> ofAnotherSeries(String image, LastGoodSpec accepted, Snapshot snapshot) {
        Optional<Version> series = StartedVersion.releaseOf(image);
        Optional<Version> started = StartedVersion.newestSeries(snapshot);
        if (series.isEmpty() || started.isEmpty() || series.equals(started) || ForcedImage.is(image, snapshot)) {
            return Optional.empty();
        }
        Optional<String> template = StartedVersion.templateImage(snapshot);
        boolean justAccepted = template.isPresent() && isJustAccepted(accepted, snapshot);
        boolean underWay = series.get().isAtLeast(started.get())
                && (justAccepted || template.flatMap(StartedVersion::seriesOf).equals(series));
        return underWay ? Optional.empty() : StartedVersion.imageOf(started.get(), snapshot);
    }

    /** A spec that names no image asks for the one that runs, and not for the one that ran when it was saved. */
    private static Optional<String> ofAnotherRelease(String image, Snapshot snapshot) {
        List<BrokerPod> pods = snapshot.pods();
        return StartedVersion.templateImage(snapshot)
                .filter(template -> !Version.ofImage(template).equals(Version.ofImage(image)) && !pods.isEmpty())
                .filter(template -> pods.stream().allMatch(pod -> pod.ready() && template.equals(pod.image())));
    }

    /** A count past the limit is no good value to fall back to, though earlier releases and other operators took it. */
    private static void correctReplicas(ObjectNode spec, Optional<StatefulSetView> statefulSet, Snapshot snapshot) {
        for (JsonNode parent : List.of(spec, spec.at(SpecJson.OVERRIDE))) {
            if (parent instanceof ObjectNode holder && holder.path("replicas").asLong(0) > ClusterSpec.MAX_REPLICAS) {
                int running = statefulSet
                        .map(StatefulSetView::replicas)
                        .filter(replicas -> replicas <= ClusterSpec.MAX_REPLICAS)
                        .orElseGet(() -> Math.max(1, snapshot.nodesInUse()));
                holder.put("replicas", Math.min(running, ClusterSpec.MAX_REPLICAS));
            }
        }
    }

    private static void correctSizes(ObjectNode spec, Optional<StatefulSetView> statefulSet, Snapshot snapshot) {
        List<ObjectNode> given = SpecJson.claimTemplates(spec);
        for (ObjectNode template : given) {
            Quantities.of(template.at(ClaimTemplates.SIZE))
                    .flatMap(size -> largerThan(size, ClaimTemplates.nameOf(template), statefulSet, snapshot))
                    .ifPresent(size ->
                            template.withObject("/spec/resources/requests").put("storage", size));
        }
        JsonNode persistence = spec.path("persistence");
        if (given.isEmpty() && (persistence.isObject() || persistence.isMissingNode())) {
            Quantities.parse(persistence.path("storage").asString(Persistence.DEFAULT_STORAGE))
                    .flatMap(size -> largerThan(size, ClaimTemplates.DATA, statefulSet, snapshot))
                    .ifPresent(size -> spec.withObjectProperty("persistence").put("storage", size));
        }
    }

    /** A class that was accepted for a move is no good value once moves are no longer allowed. */
    private static void correctClasses(ObjectNode spec, StatefulSetView statefulSet, Snapshot snapshot) {
        List<ObjectNode> given = SpecJson.claimTemplates(spec);
        BiConsumer<String, JsonNode> correct =
                (template, holder) -> statefulSet.claimTemplate(template).ifPresent(live -> {
                    Optional<String> has = ClaimTemplates.classOf(live);
                    Optional<String> wanted = holder.path("storageClassName").stringValueOpt();
                    if (holder instanceof ObjectNode object
                            && !VolumeReplacement.allowsClass(has, wanted, template, snapshot)) {
                        has.ifPresentOrElse(
                                name -> object.put("storageClassName", name), () -> object.remove("storageClassName"));
                    }
                });
        given.forEach(template -> correct.accept(ClaimTemplates.nameOf(template), template.path("spec")));
        if (given.isEmpty()) {
            correct.accept(ClaimTemplates.DATA, spec.path("persistence"));
        }
    }

    /** The size that the volumes have, if they cannot go back to this one. */
    private static Optional<String> largerThan(
            BigDecimal size, String template, Optional<StatefulSetView> statefulSet, Snapshot snapshot) {
        if (statefulSet.isPresent()) {
            return statefulSet
                    .flatMap(live -> live.claimTemplate(template))
                    .filter(existing -> !VolumeResize.allows(existing, size, snapshot))
                    .map(existing -> Json.text(existing, ClaimTemplates.SIZE));
        }
        List<VolumeClaim> claims = VolumeResize.boundClaims(template, snapshot).toList();
        BigDecimal most = size.add(VolumeResize.LEAST_GROWTH);
        boolean allLarger = claims.stream()
                .allMatch(claim ->
                        claim.requestedBytes().min(claim.capacityBytes()).compareTo(most) > 0);
        return claims.stream()
                .filter(claim -> allLarger && !VolumeReplacement.isAllowed(snapshot))
                .min(Comparator.comparing(VolumeClaim::requestedBytes))
                .map(VolumeClaim::request);
    }
}
