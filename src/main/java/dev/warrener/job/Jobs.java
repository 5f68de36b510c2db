package dev.warrener.job;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The Jobs of one resource and their pods, as they were listed with {@link #selector}. */
public record Jobs(List<KubeObject> jobs, List<KubeObject> pods) {
    public static final Jobs NONE = new Jobs(List.of(), List.of());

    private static final String JOB_NAME = "batch.kubernetes.io/job-name";

    /** Anybody can give a Job the label, so only those that the resource controls count. */
    public static Jobs of(KubeObject owner, List<KubeObject> jobs, List<KubeObject> pods) {
        return new Jobs(
                jobs.stream().filter(job -> job.meta().isControlledBy(owner)).toList(), pods);
    }

    public static String selector(KubeObject owner) {
        return JobBuilder.OWNER_LABEL + "=" + owner.meta().uid();
    }

    public JobState state(String name) {
        return JobState.of(
                jobs.stream().filter(job -> job.name().equals(name)).findFirst(),
                pods.stream()
                        .filter(pod -> pod.meta().label(JOB_NAME).equals(Optional.of(name)))
                        .toList());
    }

    public JobState state(ObjectNode wanted) {
        return state(Json.text(wanted, "/metadata/name"));
    }

    /** The Job of exactly that name, unless it is being deleted. */
    public Optional<KubeObject> named(String name) {
        return jobs.stream()
                .filter(job -> job.name().equals(name) && !job.meta().deleting())
                .findFirst();
    }

    /** Those that are not being deleted, and whose names start so. */
    public List<KubeObject> startingWith(String prefix) {
        return jobs.stream()
                .filter(job -> job.name().startsWith(prefix) && !job.meta().deleting())
                .toList();
    }
}
