package dev.warrener.backup.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.warrener.api.backup.BackupStatus;
import dev.warrener.broker.PodLayout;
import dev.warrener.cluster.membership.DataId;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.job.JobBuilder;
import dev.warrener.job.Manifest;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The Jobs of one backup. The tags that they give to snapshots are a stored format, which docs/backup.md describes. */
public record BackupJobs(BackupView view, Source source) {
    /** In the brokers' data folder. While it says so, the whole cluster is stopped. */
    public static final String MARKER = PodLayout.DATA_FOLDER + "/.warrener-stopped";

    static final String EXPORT = "export";
    static final String VERIFY = "verify";
    static final String WAITING_CONTAINER = "copy-rest";

    /** Exports the definitions, imports them into a throwaway broker, and stores them. */
    ObjectNode export() {
        BrokerPod via = source.ready().get(0).broker();
        JobBuilder job = job(EXPORT, source.names().cluster())
                .inputs(view.backup().hasMessages() ? podUids() : List.of(via.uid()));
        if (view.backup().hasMessages()) {
            job.variable("USER_FILE", PodLifecycle.USER_FILE);
        }
        DataId.storedOn(source.cluster()).filter(DataId::isKnown).ifPresent(data -> job.variable("DATA_ID", data.id()));
        return job.variable("NODE", source.names().node(via.ordinal()))
                .brokerTools("export", source.names().cookie())
                .brokerTools("trial", source.names().cookie())
                .restic("store", view.access())
                .build();
    }

    /** Copies a running node's volumes, waits until the cluster is stopped, and copies what has changed. */
    ObjectNode copy(Source.Pod pod) {
        String name = pod.broker().name();
        String part = Manifest.part(pod.broker().ordinal());
        JobBuilder job = job(part, name)
                .inputs(podUids())
                .onNode(pod.node())
                .deadline(view.backup().spec().timeoutSeconds());
        source.volumes().forEach(volume -> job.claim(volume + "-" + name, "/volumes/" + volume, true));
        return job.variable("PART", part)
                .variable(
                        "MARKER",
                        "/volumes/" + source.template().dataFolder() + MARKER.substring(MARKER.lastIndexOf('/')))
                .restic("copy-ahead", view.access())
                .restic(WAITING_CONTAINER, view.access())
                .build();
    }

    /** Checks what is stored, writes the manifest, and then prunes. */
    ObjectNode verify() {
        Backup backup = view.backup();
        int nodes = requireNonNullElse(backup.status().nodes(), 0);
        Map<String, Long> volumes = new TreeMap<>();
        source.volumes().stream().filter(unused -> nodes > 0).forEach(name -> volumes.put(name, 0L));
        String image = source.pods().stream()
                .map(pod -> pod.broker().image())
                .findFirst()
                .orElse(source.template().image());
        Manifest manifest = new Manifest(
                Manifest.FORMAT,
                backup.id(),
                backup.ref().namespace(),
                backup.spec().cluster(),
                backup.spec().contents(),
                image,
                nodes,
                volumes,
                0,
                Manifest.Broker.UNKNOWN);
        Stream<String> parts = Stream.concat(
                Stream.of("definitions"), IntStream.range(0, nodes).mapToObj(Manifest::part));
        JobBuilder job = job(VERIFY, source.names().cluster())
                .variable("MANIFEST", Json.tree(manifest))
                .variable("PARTS", parts.collect(joining(" ")))
                .restic("verify", view.access());
        view.keep().ifPresent(keep -> job.variable("KEEP", keep).variable("SERIES", series()));
        return (view.keep().isPresent() || nodes > 0 ? job.restic("prune", view.access()) : job).build();
    }

    /** restic looks for the previous snapshot of the same host, and reads only the files that have changed since. */
    private JobBuilder job(String suffix, String host) {
        Backup backup = view.backup();
        return new JobBuilder(backup.object(), backup.jobName(suffix), source.template())
                .variable("ID", backup.id())
                .variable("HOST", backup.ref().namespace() + "/" + host)
                .variable("TAGS", "warrener,id=" + backup.id() + "," + series());
    }

    /** The tags that the backups have in common of which a schedule keeps the newest. */
    private String series() {
        Backup backup = view.backup();
        String schedule = backup.schedule()
                .filter(Ref::isValid)
                .map(ref -> ",schedule=" + ref.name())
                .orElse("");
        // With the UID, a cluster that has come back empty under the old name never prunes what its predecessor left.
        return "cluster=%s/%s,uid=%s,contents=%s%s"
                .formatted(
                        backup.ref().namespace(),
                        backup.spec().cluster(),
                        clusterUid(),
                        backup.spec().contents(),
                        schedule);
    }

    /** The cluster may be made anew while its backup is being verified. */
    private String clusterUid() {
        Backup backup = view.backup();
        String present = source.cluster().meta().uid();
        return backup.phase() == BackupStatus.Phase.Verifying
                ? requireNonNullElse(backup.status().clusterUid(), present)
                : present;
    }

    /** A pod that is replaced may be on another Kubernetes node, where our pod would keep its volume from following. */
    private List<String> podUids() {
        return source.pods().stream().map(pod -> pod.broker().uid()).toList();
    }
}
