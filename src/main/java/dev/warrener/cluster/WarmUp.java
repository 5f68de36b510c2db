package dev.warrener.cluster;

import dev.warrener.cluster.admit.Policy;
import dev.warrener.cluster.observe.Answers;
import dev.warrener.cluster.observe.Memory;
import dev.warrener.cluster.observe.Question;
import dev.warrener.cluster.observe.Seeds;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.plan.Planner;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plans an imaginary cluster, off the event loop and before the Lease is sought. The first plan loads and introspects
 * the Kubernetes model, which on a busy node would stall the loop for long enough to lose the Lease.
 */
public final class WarmUp {
    private static final String NAME = "warm-up";
    private static final int MOST_ROUNDS = 20;

    private WarmUp() {}

    public static void run(Policy policy) {
        ObjectNode json = Json.object();
        json.putObject("metadata").put("namespace", NAME).put("name", NAME).put("uid", NAME);
        json.putObject("spec");
        Snapshot snapshot = new Snapshot(
                KubeObject.of(Kind.RABBITMQ_CLUSTER, json),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                true,
                new Answers(),
                new Memory(NAME),
                Seeds.draw(),
                Instant.now());
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Question> questions = Planner.plan(snapshot, policy).questions();
            if (questions.isEmpty()) {
                return;
            }
            questions.forEach(question -> answerAsAnEmptyNamespace(question, snapshot));
        }
    }

    private static void answerAsAnEmptyNamespace(Question question, Snapshot snapshot) {
        if (question instanceof Question.Read read) {
            snapshot.answers().read(read.ref(), Optional.empty());
        } else if (question instanceof Question.ListLabelled list) {
            snapshot.answers().listed(list.kind(), List.of());
        } else if (question instanceof Question.Rehearse rehearse) {
            snapshot.memory().verdicts().judged(rehearse.proposal(), Optional.empty(), snapshot.now());
        }
    }
}
