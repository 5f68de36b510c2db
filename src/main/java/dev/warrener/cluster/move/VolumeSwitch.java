package dev.warrener.cluster.move;

import static java.util.function.Predicate.not;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.RunningCluster;
import dev.warrener.cluster.observe.VolumeClaim;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.ClaimDeletion;
import dev.warrener.cluster.step.StatusReasons;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The change of one claim's name from its old volume to a verified copy. In order:
 *
 * <ol>
 *   <li>both volumes are marked, which retains them;
 *   <li>the staging claim is deleted, and the new volume is reserved for the claim's name;
 *   <li>the old claim is deleted. Until here the switch can be undone;
 *   <li>the pod is let go. The StatefulSet makes the claim again, and Kubernetes binds that to the reserved volume;
 *   <li>when the node is healthy the marks are taken off, and the old volume is reclaimed as its policy says.
 * </ol>
 */
record VolumeSwitch(MoveState state, VolumeMark mark) {

    static List<VolumeSwitch> all(MoveState state) {
        Map<String, VolumeSwitch> byClaim = new TreeMap<>();
        state.volumes().stream()
                .flatMap(volume -> VolumeMark.storedOn(volume).stream())
                .filter(mark ->
                        state.snapshot().names().ordinalOfClaim(mark.claim()).isPresent())
                .forEach(mark -> byClaim.putIfAbsent(mark.claim(), new VolumeSwitch(state, mark)));
        return List.copyOf(byClaim.values());
    }

    int ordinal() {
        return state.snapshot().names().ordinalOfClaim(mark.claim()).orElseThrow();
    }

    /** Whether the node has not run since the copy was made. */
    boolean isCurrent() {
        return state.held().stream().anyMatch(pod -> pod.meta().uid().equals(mark.podUid()));
    }

    boolean canUndo() {
        return oldClaim().filter(claim -> !claim.meta().deleting()).isPresent();
    }

    /** Whether the claim's name can now only lead to the new volume. */
    boolean isHandedOver() {
        return !canUndo() && marked(mark.newVolume()).stream().allMatch(this::isReserved);
    }

    boolean awaitsClaim() {
        return !canUndo()
                && newClaim().filter(claim -> VolumeClaim.of(claim).isBound()).isEmpty()
                && marked(mark.newVolume()).isPresent();
    }

    /** Steps 1 to 3. */
    StepResult handOver() {
        Optional<KubeObject> newVolume = marked(mark.newVolume());
        if (newVolume.isEmpty()) {
            return undo();
        }
        if (marked(mark.oldVolume()).isEmpty()) {
            StepResult retained = state.mark(mark.oldVolume(), mark.oldClaimUid(), mark);
            if (retained.hasWrites() || canUndo()) {
                return retained;
            }
        }
        Optional<KubeObject> staging =
                state.claim(stagingName()).filter(claim -> claim.meta().uid().equals(mark.stagingUid()));
        if (staging.isPresent()) {
            return StepResult.delete(staging.get(), "its volume takes over the claim " + mark.claim())
                    .onlyIf(!staging.get().meta().deleting());
        }
        if (!Json.text(newVolume.get().tree(), "/spec/claimRef/name").equals(mark.claim())) {
            return patch(
                    newVolume.get(),
                    withClaimRef(Json.object(), mark.claim(), null),
                    "it is reserved for the claim " + mark.claim());
        }
        return StepResult.from(
                        oldClaim(),
                        claim -> ClaimDeletion.of(
                                state.snapshot(), claim, "its data is on the volume " + mark.newVolume()))
                .onlyIf(isReserved(newVolume.get()));
    }

    /** Step 5. Is told whether the whole cluster is healthy. */
    StepResult finish(RunningCluster cluster, boolean isHealthy) {
        String pod = cluster.names().pod(ordinal());
        Optional<String> boundTo = newClaim()
                .map(claim -> Json.text(claim.tree(), "/spec/volumeName"))
                .filter(not(String::isEmpty));
        if (boundTo.filter(not(mark.newVolume()::equals)).isPresent()) {
            String message =
                    "Claim %s is bound to another volume than %s, which has its data, as has the old volume %s. Both are retained."
                            + " Bind the claim to one of them, or take the label %s off both to go on without that data";
            return StepResult.stall(
                            "VolumeMoveFailed",
                            message.formatted(mark.claim(), mark.newVolume(), mark.oldVolume(), VolumeMark.LABEL))
                    .and(StepResult.recheckIn(cluster.snapshot(), Duration.ofSeconds(30)));
        }
        boolean runsOnIt = boundTo.isPresent()
                && cluster.pods()
                        .owned(pod)
                        .filter(found -> !found.uid().equals(mark.podUid()) && !found.startedEmpty())
                        .isPresent();
        boolean hasLeft = newClaim()
                .flatMap(claim -> claim.meta().annotation(Annotations.UNUSED))
                .isPresent();
        String message =
                "The old volume %s is kept until %s is healthy on its new one".formatted(mark.oldVolume(), pod);
        StepResult unmark = unmark(mark.newVolume(), "its node is healthy")
                .and(unmark(mark.oldVolume(), "its node is healthy on another"));
        StepResult waiting = cluster.pods().wanted() == 0
                ? StepResult.warn(StatusReasons.MOVING_VOLUMES, message)
                : StepResult.waitFor(StatusReasons.MOVING_VOLUMES, message);
        return unmark.onlyIf(isHealthy && (runsOnIt || hasLeft)).and(waiting);
    }

    /** Leaves the claim on its old volume. The new one is given back to the staging claim, and goes with that. */
    StepResult undo() {
        StepResult protect = StepResult.from(
                oldClaim()
                        .filter(claim -> claim.meta()
                                .annotation(Annotations.ALLOW_DELETION)
                                .isPresent()),
                claim -> StepResult.writeAnnotation(claim, Annotations.ALLOW_DELETION, null, "it stays"));
        return protect.and(unmark(mark.oldVolume(), "its claim stays"), giveUpNewVolume());
    }

    /** Leaves both volumes to their reclaim policies. */
    StepResult discard() {
        StepResult ofNew = newClaim().isPresent() && !awaitsClaim()
                ? unmark(mark.newVolume(), "the cluster is being deleted")
                : giveUpNewVolume();
        return unmark(mark.oldVolume(), "the cluster is being deleted").and(ofNew);
    }

    private StepResult giveUpNewVolume() {
        return StepResult.from(
                marked(mark.newVolume()),
                volume -> patch(
                        volume,
                        withClaimRef(
                                VolumeMark.storedOn(volume).orElseThrow().removal(), stagingName(), mark.stagingUid()),
                        "its copy is not used"));
    }

    private StepResult unmark(String name, String reason) {
        return StepResult.from(
                marked(name),
                volume ->
                        patch(volume, VolumeMark.storedOn(volume).orElseThrow().removal(), reason));
    }

    /** The phase shows that Kubernetes has seen the reservation, and so will not provision an empty volume for the name. */
    private boolean isReserved(KubeObject volume) {
        return Json.text(volume.tree(), "/spec/claimRef/name").equals(mark.claim())
                && Set.of("Available", "Bound").contains(Json.text(volume.status(), "/phase"));
    }

    private Optional<KubeObject> marked(String name) {
        return state.volumes().stream()
                .filter(volume -> volume.name().equals(name)
                        && VolumeMark.storedOn(volume).isPresent())
                .findFirst();
    }

    private String stagingName() {
        return Move.stagingName(mark.claim(), mark.oldClaimUid());
    }

    /** What holds the switch up is a claim that a pod still names. */
    StepResult await(String message) {
        Optional<KubeObject> going = Stream.of(oldClaim(), state.claim(stagingName()))
                .flatMap(Optional::stream)
                .filter(claim -> claim.meta().deleting())
                .findFirst();
        Instant since = going.flatMap(claim -> claim.meta().deletedAt())
                .or(() -> newClaim().map(claim -> claim.meta().createdAt()))
                .or(() -> state.pod(ordinal())
                        .flatMap(pod -> pod.meta().deletedAt())
                        .filter(unused -> !isCurrent()))
                .orElse(state.snapshot().now());
        String wayOut = going.map(claim ->
                        "The claim %1$s does not go. Delete the other pods that kubectl describe pvc %1$s lists"
                                .formatted(claim.name()))
                .orElse("kubectl describe pvc " + mark.claim() + " says why it is not bound");
        return state.awaitSince(since, message, wayOut);
    }

    private Optional<KubeObject> oldClaim() {
        return state.claim(mark.claim()).filter(claim -> claim.meta().uid().equals(mark.oldClaimUid()));
    }

    private Optional<KubeObject> newClaim() {
        return state.claim(mark.claim()).filter(claim -> !claim.meta().uid().equals(mark.oldClaimUid()));
    }

    private static ObjectNode withClaimRef(ObjectNode patch, String claim, @Nullable String uid) {
        patch.withObject("/spec/claimRef").put("name", claim).put("uid", uid).putNull("resourceVersion");
        return patch;
    }

    private static StepResult patch(KubeObject volume, ObjectNode patch, String reason) {
        return StepResult.write(new Action.Patch(volume, patch, reason));
    }
}
