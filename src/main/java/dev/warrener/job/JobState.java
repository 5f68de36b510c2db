package dev.warrener.job;

import dev.warrener.api.Condition;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.runtime.AnnotationCodec;
import dev.warrener.runtime.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far one Job has got, as its pod shows.
 *
 * @param container the container that runs or has failed; "" if there is none
 * @param since when the Job was made, or when it ended
 * @param failure why it has failed, or while it is starting, what holds its pod up
 * @param report what the containers that have succeeded have reported, merged
 */
public record JobState(
        Stage stage,
        Optional<KubeObject> job,
        Optional<KubeObject> pod,
        String container,
        Instant since,
        Optional<JobFailure> failure,
        ObjectNode report) {

    public enum Stage {
        ABSENT,
        /** The Job is being deleted, or its pod is left. No successor may use the same volumes yet. */
        ENDING,
        STARTING,
        RUNNING,
        SUCCEEDED,
        FAILED
    }

    private static final Pattern NAMED_FAILURE = Pattern.compile("(?s)([A-Za-z]{1,40}): (.*)");
    private static final Set<String> ON_ITS_WAY = Set.of("", "ContainerCreating", "PodInitializing");

    static JobState of(Optional<KubeObject> job, List<KubeObject> pods) {
        if (job.isEmpty() || job.get().meta().deleting()) {
            Stage stage = job.isEmpty() && pods.isEmpty() ? Stage.ABSENT : Stage.ENDING;
            return new JobState(stage, job, Optional.empty(), "", Instant.EPOCH, Optional.empty(), Json.object());
        }
        Optional<KubeObject> pod = pods.stream()
                .filter(found -> found.meta().isControlledBy(job.get()))
                .findFirst();
        JobState starting = new JobState(
                Stage.STARTING, job, pod, "", job.get().meta().createdAt(), Optional.empty(), Json.object());
        return pod.map(found -> starting.withPod(found.status())).orElseGet(() -> starting.withNoPod(job.get()));
    }

    public boolean is(Stage other) {
        return stage == other;
    }

    /** Whether the Job exists, and was made for other inputs than the wanted one. */
    public boolean isOutdated(ObjectNode wanted) {
        return !is(Stage.ENDING) && differs(wanted, JobBuilder.INPUTS);
    }

    public boolean hasOtherSecret(ObjectNode wanted) {
        return differs(wanted, JobBuilder.SECRET_VERSION);
    }

    private boolean differs(ObjectNode wanted, String annotation) {
        String value = wanted.at("/metadata/annotations").path(annotation).asString("");
        return job.filter(
                        found -> !found.meta().annotation(annotation).orElse("").equals(value))
                .isPresent();
    }

    private JobState withNoPod(KubeObject made) {
        if (made.status().path("succeeded").asInt(0)
                        + made.status().path("failed").asInt(0)
                > 0) {
            return with(
                    Stage.FAILED,
                    "",
                    since,
                    new JobFailure("JobFailed", "The pod of Job " + made.name() + " was deleted"));
        }
        String message = "Job %1$s has no pod. kubectl describe job %1$s says why".formatted(made.name());
        return with(Stage.STARTING, "", since, new JobFailure("JobCannotStart", message));
    }

    private JobState withPod(JsonNode status) {
        List<ObjectNode> containers = Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> Json.objects(status.path(list)).stream())
                .toList();
        Instant ended = since;
        for (ObjectNode each : containers) {
            String name = Json.text(each, "/name");
            JsonNode end = each.at("/state/terminated");
            if (each.at("/state/running").isObject()) {
                return with(Stage.RUNNING, name, since, null);
            }
            if (!end.isObject()) {
                return notStarted(status, each, !each.equals(containers.get(0)));
            }
            ended = end.path("finishedAt").stringValueOpt().map(Instant::parse).orElse(ended);
            if (end.path("exitCode").asInt(1) != 0) {
                return with(Stage.FAILED, name, ended, failureIn(name, end));
            }
            AnnotationCodec.parse(Json.text(end, "/message"), ObjectNode.class).ifPresent(report::setAll);
        }
        return containers.isEmpty() ? notStarted(status, Json.object(), false) : with(Stage.SUCCEEDED, "", ended, null);
    }

    private JobState notStarted(JsonNode status, JsonNode container, boolean followsAnother) {
        String name = pod.orElseThrow().ref().label();
        if (Json.text(status, "/phase").equals("Failed")) {
            return with(
                    Stage.FAILED,
                    "",
                    since,
                    new JobFailure("JobFailed", name + " was ended: " + Json.text(status, "/message")));
        }
        JsonNode waiting = container.at("/state/waiting");
        Optional<String> unschedulable = Conditions.in(status, "PodScheduled")
                .filter(scheduled -> scheduled.status() == Condition.Status.False)
                .map(Condition::message);
        if (ON_ITS_WAY.contains(Json.text(waiting, "/reason")) && followsAnother) {
            return with(Stage.RUNNING, "", since, null);
        }
        // The kubelet's words for a failed pull change with each attempt, and the status must not.
        String why = unschedulable.orElseGet(() -> switch (Json.text(waiting, "/reason")) {
            case "ErrImagePull", "ImagePullBackOff" ->
                "the image " + Json.text(container, "/image") + " cannot be pulled";
            default -> waiting.path("message").asString("its events say why, such as a volume that cannot be mounted");
        });
        return with(Stage.STARTING, "", since, new JobFailure("JobCannotStart", name + " does not start: " + why));
    }

    private JobFailure failureIn(String name, JsonNode end) {
        Matcher named = NAMED_FAILURE.matcher(Json.text(end, "/message"));
        if (named.matches()) {
            return new JobFailure(named.group(1), named.group(2).strip().replaceAll("\\s+", " "));
        }
        String message = "Container %s of %s ended with %s, exit code %d"
                .formatted(
                        name,
                        pod.orElseThrow().ref().label(),
                        Json.text(end, "/reason"),
                        end.path("exitCode").asInt(1));
        return new JobFailure("JobFailed", message);
    }

    private JobState with(Stage now, String name, Instant time, @Nullable JobFailure why) {
        return new JobState(now, job, pod, name, time, Optional.ofNullable(why), report);
    }
}
