package dev.warrener.cluster.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warrener.api.backup.Repository;
import dev.warrener.api.cluster.Restore;
import dev.warrener.cluster.Fixtures;
import dev.warrener.cluster.step.JobSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.job.Jobs;
import dev.warrener.job.ResticAccess;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RestoreClaimsTest {
    private static final KubeObject CLUSTER = Fixtures.cluster(Json.object(), Json.object());

    @Test
    void aClaimThatIsBeingDeletedTakesOnlyTheJobOfItsOwnNode() {
        KubeObject claim = KubeObject.of(Kind.CLAIM, Fixtures.yaml("""
                metadata: {name: persistence-mq-server-1, namespace: shop, deletionTimestamp: '2025-01-01T00:00:00Z'}
                """));
        Jobs jobs = new Jobs(List.of(job("mq-restore-1"), job("mq-restore-10"), job("mq-restore-11")), List.of());
        Repository repository = Json.bind(Fixtures.yaml("claimName: backups"), Repository.class);
        RestoreJobs restore = new RestoreJobs(
                new JobSync(Fixtures.snapshot(CLUSTER, claim), jobs),
                Fixtures.model("replicas: 12"),
                Json.bind(Fixtures.yaml("repository: {claimName: backups}"), Restore.class),
                new ResticAccess("restic", repository, Optional.empty(), true));

        StepResult result = new RestoreClaims(restore).obstacle().orElseThrow();

        assertThat(result.writes()).extracting(write -> write.target().name()).containsExactly("mq-restore-1");
    }

    private static KubeObject job(String name) {
        return KubeObject.of(Kind.JOB, Fixtures.yaml("metadata: {name: %s, namespace: shop}".formatted(name)));
    }
}
