package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.limit.Excerpt;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a plan may know of a pod. Two equal ones call for the same plan, so this is also what makes a pod's change
 * relevant.
 *
 * @param startedEmpty whether no broker had used its volume before
 * @param hasRun whether the broker's container has ever been started, and so may have changed the data
 * @param runningSince since when the broker's container runs, ready or not
 * @param stoppingSince when its deletion was asked for
 * @param skipsPreStop whether it has the label that lets it stop without waiting for its peers
 */
public record BrokerPod(
        Ref ref,
        String uid,
        Optional<Meta.Owner> owner,
        String revision,
        Origin origin,
        String address,
        boolean startedEmpty,
        boolean hasRun,
        Optional<Instant> runningSince,
        Optional<Instant> readySince,
        Optional<Instant> unreadySince,
        Optional<Instant> stoppingSince,
        boolean skipsPreStop,
        Optional<StartFailure> startFailure,
        Optional<FailingProbe> failingProbe) {

    /**
     * The parts of a pod template that have a name as the reason for a restart.
     *
     * @param foreignHook whether its preStop hook is another than ours, such as the upstream operator's
     */
    public record Origin(String image, String configHash, String restartedAt, boolean foreignHook) {
        /** From a pod or a pod template. */
        public static Origin of(JsonNode pod) {
            JsonNode annotations = pod.at("/metadata/annotations");
            JsonNode broker =
                    Json.named(pod.at("/spec/containers"), NodeShell.CONTAINER).orElseGet(Json::object);
            return new Origin(
                    Json.text(broker, "/image"),
                    annotations.path(PodTemplates.CONFIG_HASH).asString(""),
                    annotations.path("kubectl.kubernetes.io/restartedAt").asString(""),
                    hasForeignHook(broker));
        }
    }

    /**
     * The probe that a running container of an unready pod has yet to pass.
     *
     * @param isStartup false for the readiness probe
     */
    public record FailingProbe(String container, boolean isStartup) {}

    /** Why a pod does not start. */
    public record StartFailure(String reason, String message, Instant since) {
        private static final int LONGEST_MESSAGE = 1000;

        public StartFailure {
            message = Excerpt.of(message, LONGEST_MESSAGE);
        }

        public static final String UNSCHEDULABLE = "Unschedulable";
        public static final String CRASH_LOOP = "CrashLoopBackOff";
        public static final String NOT_STARTED = "ContainerNotStarted";
    }

    private static final Set<String> ON_ITS_WAY = Set.of("", "ContainerCreating", "PodInitializing");
    private static final Set<String> PULL_FAILURES =
            Set.of("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName");

    private static final List<String> WITHOUT_HOOK = List.of("name", "image");
    private static final List<String> WITH_HOOK = List.of("name", "image", "lifecycle");

    /** Cuts a pod down to what {@link #of} reads. */
    public static void trim(ObjectNode pod) {
        ObjectNode spec = pod.withObjectProperty("spec").retain("containers");
        Json.objects(spec.path("containers"))
                .forEach(container -> container.retain(hasForeignHook(container) ? WITH_HOOK : WITHOUT_HOOK));
        spec.put("gracePeriod", pod.at("/metadata/deletionGracePeriodSeconds").asLong(0));
        ObjectNode status = pod.withObjectProperty("status")
                .retain("podIP", "conditions", "containerStatuses", "initContainerStatuses");
        status.withArrayProperty("conditions")
                .removeIf(condition -> !Set.of("Ready", "PodScheduled").contains(Json.text(condition, "/type")));
        containerStatuses(status)
                .forEach(container ->
                        container.retain("name", "state", "lastState", "started", "ready", "restartCount"));
    }

    public static BrokerPod of(KubeObject pod) {
        JsonNode tree = pod.tree();
        JsonNode status = tree.path("status");
        JsonNode broker = Json.named(status.path("containerStatuses"), NodeShell.CONTAINER)
                .orElseGet(Json::object);
        Meta meta = pod.meta();
        return new BrokerPod(
                pod.ref(),
                meta.uid(),
                meta.controller(),
                meta.label("controller-revision-hash").orElse(""),
                Origin.of(tree),
                Json.text(status, "/podIP"),
                containerStatuses(status)
                        .anyMatch(container -> Json.text(container, "/state/terminated/message")
                                .equals(PodLifecycle.EMPTY_VOLUME)),
                Stream.of("/state/running", "/state/terminated", "/lastState/terminated")
                        .anyMatch(state -> broker.at(state).isObject()),
                broker.at("/state/running/startedAt").stringValueOpt().map(Instant::parse),
                condition(status, "Ready", "True").map(BrokerPod::since),
                condition(status, "Ready", "False").map(BrokerPod::since),
                meta.deletedAt()
                        .map(deadline -> deadline.minusSeconds(
                                tree.at("/spec/gracePeriod").asLong(0))),
                meta.label(PodLifecycle.SKIP_LABEL)
                        .filter(value -> !value.isEmpty())
                        .isPresent(),
                startFailureOf(status),
                condition(status, "Ready", "False").flatMap(unready -> failingProbeIn(status)));
    }

    public String name() {
        return ref.name();
    }

    /** Every pod in a snapshot has a name that ends in its ordinal. */
    public int ordinal() {
        return Integer.parseInt(name().substring(name().lastIndexOf('-') + 1));
    }

    public boolean running() {
        return runningSince.isPresent();
    }

    /** Whether that is the name of its RabbitMQ node. */
    public boolean isNode(String node) {
        return node.contains("@" + name() + ".");
    }

    public boolean stopping() {
        return stoppingSince.isPresent();
    }

    public boolean ready() {
        return readySince.isPresent() && !stopping();
    }

    /** Credentials and commands go only to such pods: anyone can give a pod a name and a label. */
    public boolean isRunBy(KubeObject statefulSet) {
        return owner.filter(found -> found.uid().equals(statefulSet.meta().uid()))
                .isPresent();
    }

    /** For when its StatefulSet has gone. */
    public boolean isRunByOneNamed(String statefulSet) {
        return owner.filter(found -> found.kind().equals(Kind.STATEFUL_SET.name())
                        && found.name().equals(statefulSet))
                .isPresent();
    }

    private static boolean hasForeignHook(JsonNode container) {
        JsonNode hook = container.at("/lifecycle/preStop");
        return hook.isObject() && !hook.toString().contains(PodLifecycle.ALLOWED_FILE);
    }

    private static Optional<FailingProbe> failingProbeIn(JsonNode status) {
        return Json.objects(status.path("containerStatuses")).stream()
                .filter(container -> container.at("/state/running").isObject())
                .filter(container -> !container.path("ready").asBoolean(false))
                .map(container -> new FailingProbe(
                        Json.text(container, "/name"),
                        !container.path("started").asBoolean(false)))
                .findFirst();
    }

    private static Optional<StartFailure> startFailureOf(JsonNode status) {
        return condition(status, "PodScheduled", "False")
                .map(unscheduled -> new StartFailure(
                        StartFailure.UNSCHEDULABLE, Json.text(unscheduled, "/message"), since(unscheduled)))
                .or(() -> containerStatuses(status)
                        .flatMap(container -> containerFailure(container).stream())
                        .findFirst());
    }

    /** Leaves out what changes with every attempt, such as the back-off, so that the status does not. */
    private static Optional<StartFailure> containerFailure(JsonNode container) {
        String name = Json.text(container, "/name");
        String waiting = Json.text(container, "/state/waiting/reason");
        // Between two back-offs the container runs for a while, and the loop is not over until it has started.
        boolean retrying = container.path("restartCount").asInt(0) > 1
                && !container.path("started").asBoolean(false)
                && !Json.text(container, "/state/terminated/reason").equals("Completed");
        if (PULL_FAILURES.contains(waiting)) {
            return startFailure(
                    "ImagePullFailed",
                    "the image of container " + name
                            + " cannot be pulled. Correct its name or the pull secrets; the pod's events say which");
        }
        if (waiting.equals(StartFailure.CRASH_LOOP) || (retrying && ON_ITS_WAY.contains(waiting))) {
            JsonNode last = container.at("/lastState/terminated");
            return startFailure(
                    StartFailure.CRASH_LOOP,
                    "container %s keeps ending (%s, exit code %d)"
                            .formatted(
                                    name,
                                    last.path("reason").asString("Error"),
                                    last.path("exitCode").asInt(1)));
        }
        if (ON_ITS_WAY.contains(waiting)) {
            return Optional.empty();
        }
        return startFailure(
                StartFailure.NOT_STARTED,
                "container " + name + ": " + waiting + ": " + Json.text(container, "/state/waiting/message"));
    }

    private static Optional<StartFailure> startFailure(String reason, String message) {
        return Optional.of(new StartFailure(reason, message, Instant.EPOCH));
    }

    private static Stream<ObjectNode> containerStatuses(JsonNode status) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(list -> Json.objects(status.path(list)).stream());
    }

    private static Optional<ObjectNode> condition(JsonNode status, String type, String value) {
        return Json.objects(status.path("conditions")).stream()
                .filter(condition -> Json.text(condition, "/type").equals(type)
                        && Json.text(condition, "/status").equals(value))
                .findFirst();
    }

    private static Instant since(JsonNode condition) {
        return condition
                .path("lastTransitionTime")
                .stringValueOpt()
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
    }
}
