package dev.warrener.cluster.observe;

import dev.warrener.kube.Json;
import java.util.stream.IntStream;

/** Tells from pods and claims how many nodes a cluster has, where its count of replicas cannot be believed. */
public final class NodesInUse {
    private NodesInUse() {}

    /** How many replicas it takes to keep every node that has run, or whose claim may hold data. */
    public static int count(Snapshot snapshot) {
        IntStream started = snapshot.pods().stream()
                .filter(pod -> pod.hasRun() || pod.ready())
                .mapToInt(pod -> pod.ordinal());
        return IntStream.concat(started, withClaims(snapshot)).max().orElse(-1) + 1;
    }

    /** The ordinals whose claims are bound, and are not marked as those of a node that has left. */
    public static IntStream withClaims(Snapshot snapshot) {
        return snapshot.claims().stream()
                .filter(claim -> claim.meta().annotation(Annotations.UNUSED).isEmpty()
                        && !claim.meta().deleting())
                .filter(claim -> !Json.text(claim.tree(), "/spec/volumeName").isEmpty())
                .mapToInt(claim -> snapshot.names().ordinalOfClaim(claim.name()).orElseThrow());
    }
}
