package dev.warrener.cluster.observe;

import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.render.Distribution;
import dev.warrener.cluster.render.PodLifecycle;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.StatefulSetView;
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
    public record Origin(
            String image, String configHash, String restartedAt, boolean foreignHook, Distribution.Sign distribution) {
        /** From a pod or a pod template. */
        public static Origin of(JsonNode pod) {
            JsonNode annotations = pod.at("/metadata/annotations");
            JsonNode broker =
                    Json.named(pod.at("/spec/containers"), NodeShell.CONTAINER).orElseGet(Json::object);
            return new Origin(
                    Json.text(broker, "/image"),
                    annotations.path(PodTemplates.CONFIG_HASH).asString(""),
                    annotations.path(Annotations.RESTARTED_AT).asString(""),
                    hasForeignHook(broker),
                    Distribution.signIn(pod));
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

    private static final List<String> STATES_AFTER_A_START =
            List.of("/state/running", "/state/terminated", "/lastState/terminated");
    private static final List<String> WITHOUT_HOOK = List.of("name", "image");
    private static final List<String> WITH_HOOK = List.of("name", "image", "lifecycle");

    /** Cuts a pod down to what {@link #of} reads. */
    public static void trim(ObjectNode pod) {
        ObjectNode spec = pod.withObjectProperty("spec").retain("containers", "volumes");
        spec.withArrayProperty("volumes").removeIf(volume -> !Distribution.isIssuedForNode(volume));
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
        long gracePeriod = tree.at("/spec/gracePeriod").asLong(0);
        Optional<Instant> unreadySince = condition(status, "Ready", "False").map(BrokerPod::since);
        return new BrokerPod(
                pod.ref(),
                meta.uid(),
                meta.controller(),
                meta.label("controller-revision-hash").orElse(""),
                Origin.of(tree),
                Json.text(status, "/podIP"),
                containerStatuses(status)
                        .map(found -> Json.text(found, "/state/terminated/message"))
                        .anyMatch(PodLifecycle.EMPTY_VOLUME::equals),
                STATES_AFTER_A_START.stream().map(broker::at).anyMatch(JsonNode::isObject),
                broker.at("/state/running/startedAt").stringValueOpt().map(Instant::parse),
                condition(status, "Ready", "True").map(BrokerPod::since),
                unreadySince,
                meta.deletedAt().map(deadline -> deadline.minusSeconds(gracePeriod)),
                !meta.label(PodLifecycle.SKIP_LABEL).orElse("").isEmpty(),
                startFailureOf(status),
                unreadySince.flatMap(unused -> failingProbeIn(status)));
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

    public String image() {
        return origin.image();
    }

    /** Whether the broker's container runs, and the pod is not being deleted. */
    public boolean isUp() {
        return running() && !stopping();
    }

    public boolean isCrashLooping() {
        return startFailure.map(StartFailure::reason).equals(Optional.of(StartFailure.CRASH_LOOP));
    }

    public boolean stopping() {
        return stoppingSince.isPresent();
    }

    public boolean ready() {
        return readySince.isPresent() && !stopping();
    }

    /** Credentials and commands go only to such pods: anyone can give a pod a name and a label. */
    public boolean isRunBy(StatefulSetView statefulSet) {
        return owner.filter(found -> found.uid().equals(statefulSet.meta().uid()))
                .isPresent();
    }

    /** Matches the owner by name, for a pod whose StatefulSet has gone. */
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
                .filter(container -> container.at("/state/running").isObject() && !is(container, "ready"))
                .map(container -> new FailingProbe(Json.text(container, "/name"), !is(container, "started")))
                .findFirst();
    }

    private static boolean is(JsonNode containerStatus, String flag) {
        return containerStatus.path(flag).asBoolean(false);
    }

    private static Optional<StartFailure> startFailureOf(JsonNode status) {
        return condition(status, "PodScheduled", "False")
                .map(found -> new StartFailure(StartFailure.UNSCHEDULABLE, Json.text(found, "/message"), since(found)))
                .or(() -> containerStatuses(status)
                        .flatMap(found -> containerFailure(found).stream())
                        .findFirst());
    }

    /** The message leaves out what changes with every attempt, such as the back-off, to keep the status stable. */
    private static Optional<StartFailure> containerFailure(JsonNode container) {
        String name = Json.text(container, "/name");
        String waiting = Json.text(container, "/state/waiting/reason");
        // Between two back-offs the container runs for a while, and the loop is not over until it has started.
        boolean retrying = container.path("restartCount").asInt(0) > 1
                && !is(container, "started")
                && !Json.text(container, "/state/terminated/reason").equals("Completed");
        if (PULL_FAILURES.contains(waiting)) {
            String wayOut = "Correct its name or the pull secrets; the pod's events say which";
            return startFailure("ImagePullFailed", "the image of container " + name + " cannot be pulled. " + wayOut);
        }
        if (waiting.equals(StartFailure.CRASH_LOOP) || (retrying && ON_ITS_WAY.contains(waiting))) {
            String reason = container.at("/lastState/terminated/reason").asString("Error");
            int code = container.at("/lastState/terminated/exitCode").asInt(1);
            String message = "container %s keeps ending (%s, exit code %d)".formatted(name, reason, code);
            return startFailure(StartFailure.CRASH_LOOP, message);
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

    /** When a condition of a pod or of a claim last changed, or the epoch if it does not say. */
    static Instant since(JsonNode condition) {
        Optional<String> time = condition.path("lastTransitionTime").stringValueOpt();
        return time.map(Instant::parse).orElse(Instant.EPOCH);
    }
}
