package dev.warrener.cluster.health;

import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.NodeStatuses;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.kube.KubeObject;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Notices a cluster that has come back with none of its data. RabbitMQ draws an id when a cluster starts empty, and
 * every node that joins gets that one. Imported definitions can set the id, so the claims and the pods are heard too.
 */
public final class DataLoss {
    /** What the data is known by. It has the resource's UID, so that a copied note means nothing. */
    private record Note(String clusterUid, String dataId, List<String> claimUids) {
        static Optional<Note> parse(String text) {
            List<String> words = List.of(text.split(" ", -1));
            return words.size() < 2
                    ? Optional.empty()
                    : Optional.of(new Note(words.get(0), words.get(1), words.subList(2, words.size())));
        }

        String text() {
            return String.join(" ", clusterUid, dataId, String.join(" ", claimUids))
                    .strip();
        }
    }

    private DataLoss() {}

    static Optional<StatusReason> check(Draft draft, Pods pods, NodeStatuses statuses) {
        if (statuses.dataId().isEmpty()) {
            return Optional.empty();
        }
        Snapshot snapshot = draft.snapshot();
        Note present = new Note(snapshot.cluster().meta().uid(), asWord(statuses.dataId()), claimUids(snapshot, pods));
        boolean lost = noteOn(snapshot.cluster())
                .filter(former -> isLost(former, present, pods))
                .isPresent();
        if (!lost || snapshot.memory().brokers().wasImported(statuses.dataId())) {
            draft.note(Annotations.DATA_ID, present.text(), "the brokers hold this data");
            return Optional.empty();
        }
        StatusReason finding = new StatusReason(
                "DataLost",
                "The cluster has come back with none of its former data: its queues, messages and users are gone."
                        + " Restore its volumes, or accept the loss by removing the annotation " + Annotations.DATA_ID);
        draft.warnings.add(0, finding);
        return Optional.of(finding);
    }

    /** Whether that is the id of the data which the cluster had when it was last whole. */
    public static boolean isNoted(KubeObject cluster, String dataId) {
        return noteOn(cluster)
                .filter(note -> note.dataId().equals(asWord(dataId)))
                .isPresent();
    }

    private static Optional<Note> noteOn(KubeObject cluster) {
        return cluster.meta()
                .annotation(Annotations.DATA_ID)
                .flatMap(Note::parse)
                .filter(note -> note.clusterUid().equals(cluster.meta().uid()));
    }

    private static String asWord(String dataId) {
        return dataId.replace(' ', '_');
    }

    /** It takes two signs of three: another id, none of the former claims, and pods that all started empty. */
    private static boolean isLost(Note former, Note present, Pods pods) {
        boolean otherId = !former.dataId().equals(present.dataId());
        boolean otherClaims = Collections.disjoint(former.claimUids(), present.claimUids());
        boolean allEmpty = pods.owned().stream().allMatch(BrokerPod::startedEmpty);
        return otherId
                ? otherClaims || allEmpty
                : otherClaims && allEmpty && !former.claimUids().isEmpty();
    }

    private static List<String> claimUids(Snapshot snapshot, Pods pods) {
        return snapshot.claimsFrom(ClaimTemplates.DATA).stream()
                .filter(claim -> snapshot.names().ordinalOfClaim(claim.name()).orElseThrow() < pods.wanted())
                .map(claim -> claim.meta().uid())
                .sorted()
                .toList();
    }
}
