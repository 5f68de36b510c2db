package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterStatus;
import dev.warrener.cluster.observe.BrokerPod;
import dev.warrener.cluster.observe.BrokerState;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.step.RefusalReasons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds a list of plugins back until a running broker has said that it has them all, since no pod would boot without. */
public final class PluginGate {
    private static final String FIELD = "spec.rabbitmq.additionalPlugins";
    private static final String WAY_OUT =
            "take it out of the list, and add it again in an edit that also changes envConfig, or the override's volumes or variables";

    /** Every supported release of RabbitMQ comes with these, so no broker is asked about them. */
    private static final Set<String> BUNDLED = Stream.of(
                    "amqp1_0",
                    "auth_backend_cache",
                    "auth_backend_http",
                    "auth_backend_ldap",
                    "auth_backend_oauth2",
                    "auth_mechanism_ssl",
                    "consistent_hash_exchange",
                    "event_exchange",
                    "federation",
                    "federation_management",
                    "management",
                    "management_agent",
                    "mqtt",
                    "peer_discovery_k8s",
                    "prometheus",
                    "shovel",
                    "shovel_management",
                    "stomp",
                    "stream",
                    "stream_management",
                    "web_mqtt",
                    "web_stomp")
            .map(name -> "rabbitmq_" + name)
            .collect(toSet());

    /** What to ask about the spec's plugins; empty if no broker can be asked. */
    public static Optional<FindPlugins> task(Snapshot snapshot) {
        JsonNode listed = snapshot.cluster().at("/spec/rabbitmq/additionalPlugins");
        Stream<String> names = listed.valueStream().map(plugin -> plugin.asString(""));
        List<String> plugins = names.filter(not(BUNDLED::contains)).distinct().toList();
        Optional<BrokerPod> via = snapshot.cachedStatefulSet().flatMap(found -> podToAsk(snapshot, found));
        return via.map(pod -> new FindPlugins(pod, plugins));
    }

    static List<Refusal> check(ClusterModel model, ClusterModel lastGood, Snapshot snapshot) {
        List<String> added = new ArrayList<>(model.plugins());
        added.removeAll(lastGood.plugins());
        added.removeAll(BUNDLED);
        // The running pods cannot speak for another image.
        if (!model.brokerImage().equals(lastGood.brokerImage())) {
            return List.of();
        }
        // They cannot speak for plugins that this edit brings along. One that was refused before is not among those.
        if (!added.isEmpty() && !sourcesOf(model).equals(sourcesOf(lastGood))) {
            added.removeIf(plugin -> !statusSays(lacks(plugin), snapshot) && !statusSays(unasked(plugin), snapshot));
        }
        return added.isEmpty() ? List.of() : checkAdded(added, snapshot);
    }

    private static List<Refusal> checkAdded(List<String> added, Snapshot snapshot) {

        Optional<FindPlugins> task = task(snapshot);
        Optional<List<String>> answer = task.map(FindPlugins::id).flatMap(snapshot.brokers()::missingPlugins);
        List<Refusal> refusals = added.stream()
                .filter(plugin -> answer.map(missing -> missing.contains(plugin))
                        .orElseGet(() -> statusSays(lacks(plugin), snapshot)))
                .map(plugin -> new Refusal(
                        FIELD, RefusalReasons.PLUGINS, lacks(plugin) + ". If you bring it along, " + WAY_OUT))
                .toList();
        if (!refusals.isEmpty() || answer.isPresent() || task.isEmpty()) {
            return refusals;
        }
        Optional<BrokerState.TaskFailure> failure = task.get().failure(snapshot);
        if (failure.isEmpty()) {
            return List.of(new Refusal(
                    FIELD, RefusalReasons.CHECKING_PLUGINS, "Asking a broker whether it has the new plugins"));
        }
        String rest = "%s. It is asked again. To skip the check, %s"
                .formatted(failure.get().cause(), WAY_OUT);
        return added.stream()
                .map(plugin -> new Refusal(FIELD, RefusalReasons.PLUGINS, unasked(plugin) + rest))
                .toList();
    }

    /** This sentence is a stored format: see {@link #statusSays}. */
    static String lacks(String plugin) {
        return "the brokers have no plugin named " + plugin + ". Correct the name, or use an image that has it";
    }

    /** This sentence is a stored format too. */
    static String unasked(String plugin) {
        return "a broker could not be asked whether it has the plugin " + plugin + ": ";
    }

    /**
     * The stored status is read back so that no new operator process, time with no ready pod or later edit lets a refused
     * list through. Upstream's CRD keeps nothing but the conditions' messages, so the sentences must never change.
     */
    private static boolean statusSays(String text, Snapshot snapshot) {
        ClusterStatus status = snapshot.status();
        Stream<String> refusals = status.refusals().stream().map(Refusal::message);
        Stream<String> conditions = status.conditions().stream().map(found -> requireNonNullElse(found.message(), ""));
        return Stream.concat(refusals, conditions).anyMatch(message -> message.contains(text));
    }

    /** Everything besides the image that can bring plugins into a pod. */
    private static List<?> sourcesOf(ClusterModel model) {
        JsonNode pod = model.override().template().spec();
        ObjectNode broker =
                model.brokerOverride().deepCopy().retain("command", "args", "env", "envFrom", "volumeMounts");
        String env = requireNonNullElse(model.spec().rabbitmq().envConfig(), "");
        return List.of(env, pod.path("initContainers"), pod.path("volumes"), broker);
    }

    /** A ready pod with the StatefulSet's image, and one that is up to date if there is any. */
    private static Optional<BrokerPod> podToAsk(Snapshot snapshot, StatefulSetView statefulSet) {
        String image = statefulSet.brokerImage();
        String revision = statefulSet.updateRevision().orElse("");
        return snapshot.pods().stream()
                .filter(pod -> pod.ready() && pod.isRunBy(statefulSet))
                .filter(pod -> pod.image().equals(image))
                .max(Comparator.comparing(pod -> pod.revision().equals(revision)));
    }
}
