package dev.warrener.backup;

import dev.warrener.backup.plan.Backup;
import dev.warrener.backup.plan.Schedule;
import dev.warrener.cluster.hold.BackupHold;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.cache.Cache;
import dev.warrener.kube.cache.Change;
import dev.warrener.kube.cache.Informers;
import dev.warrener.kube.cache.Selection;
import dev.warrener.kube.cache.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cached backups, schedules and clusters. Backups and schedules are read once, when they change. */
final class BackupCaches {
    private final Shard shard;
    private final Cache clusters;
    private final Function<Ref, List<KubeObject>> heldFor;
    private final Map<String, Map<Ref, Backup>> backupsByNamespace = new HashMap<>();
    private final Map<Ref, Schedule> schedules = new HashMap<>();

    BackupCaches(Informers informers) {
        shard = informers.shard();
        clusters = informers.cache(Selection.all(Kind.RABBITMQ_CLUSTER));
        heldFor = clusters.index(BackupCaches::holderOf);
    }

    /** The backup whose hold the cluster has. */
    static Optional<Ref> holderOf(KubeObject cluster) {
        return BackupHold.storedOn(cluster)
                .map(hold -> Kind.BACKUP.ref(cluster.ref().namespace(), hold.backup()));
    }

    void takeIn(Change change) {
        Ref ref = change.latest().ref();
        if (ref.kind().equals(Kind.BACKUP_SCHEDULE)) {
            schedules.compute(
                    ref, (key, before) -> change.after().flatMap(Schedule::of).orElse(null));
            return;
        }
        Map<Ref, Backup> backups = backupsByNamespace.computeIfAbsent(ref.namespace(), unused -> new HashMap<>());
        backups.compute(ref, (key, before) -> change.after().flatMap(Backup::of).orElse(null));
        if (backups.isEmpty()) {
            backupsByNamespace.remove(ref.namespace());
        }
    }

    Cache clusters() {
        return clusters;
    }

    /** The clusters of this shard that have a hold in the name of that backup. */
    List<KubeObject> clustersHeldFor(Ref backup) {
        return heldFor.apply(backup).stream().filter(shard::includes).toList();
    }

    /** A backup or a schedule belongs to the shard of its cluster, and to every shard if there is no such cluster. */
    boolean isOurs(Ref cluster) {
        return clusters.get(cluster).stream().allMatch(shard::includes);
    }

    Optional<Backup> backup(Ref ref) {
        return Optional.ofNullable(
                backupsByNamespace.getOrDefault(ref.namespace(), Map.of()).get(ref));
    }

    Stream<Backup> backupsIn(String namespace) {
        return backupsByNamespace.getOrDefault(namespace, Map.of()).values().stream();
    }

    Stream<Backup> backups() {
        return backupsByNamespace.values().stream().flatMap(backups -> backups.values().stream());
    }

    Optional<Schedule> schedule(Ref ref) {
        return Optional.ofNullable(schedules.get(ref));
    }

    Stream<Schedule> schedules() {
        return schedules.values().stream();
    }
}
