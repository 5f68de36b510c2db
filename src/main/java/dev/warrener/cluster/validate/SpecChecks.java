package dev.warrener.cluster.validate;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.BrokerConfig;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.StatefulSetOverride;
import dev.warrener.broker.ConfFile;
import dev.warrener.broker.NodeShell;
import dev.warrener.cluster.observe.NodePortRange;
import dev.warrener.cluster.render.ClaimTemplates;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.Quantities;
import dev.warrener.limit.Excerpt;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What can be wrong with a spec by itself. The CRD checks some of it too, but the CRD may be somebody else's. */
public final class SpecChecks {
    /** The way out for a value in which a {@code #} or a {@code ;} may start a comment. */
    public static final String QUOTE_IT = "Put the value in single quotes, or a space before the comment";

    private static final String STATEFUL_SET_SPEC = "spec.override.statefulSet.spec";
    static final String POD_SPEC = STATEFUL_SET_SPEC + ".template.spec";

    private static final String NEGATIVE = "the number must not be negative";

    private static final Pattern PLUGIN_NAME = Pattern.compile("\\w{1," + BrokerConfig.MAX_PLUGIN_NAME_LENGTH + "}");
    private static final Pattern USABLE_NAME = Pattern.compile("[a-z][a-z0-9-]{0," + (Names.LONGEST - 1) + "}");
    private static final int LONGEST_IMAGE = 1000;

    /** Containers and claim templates are matched by name, which takes time that grows with the square of their number. */
    private static final int MOST_NAMED_PARTS = 100;

    private static final int LONGEST_NAME = 63;
    private static final int LONGEST_LIST_OF_NAMES = 500;

    public static Optional<Refusal> name(String cluster) {
        String message = "the children's names are made from this one, so it may have at most " + Names.LONGEST
                + " characters, must start with a letter and may hold no dots. Create the cluster under another name";
        Refusal refusal = new Refusal("metadata.name", RefusalReasons.INVALID_NAME, message);
        return USABLE_NAME.matcher(cluster).matches() ? Optional.empty() : Optional.of(refusal);
    }

    /** These checks are cheap and come first. A spec that fails them is not read any further. */
    static List<Refusal> limits(ClusterSpec spec) {
        List<Refusal> found = new ArrayList<>();
        BrokerConfig config = spec.rabbitmq();
        checkLength(found, "additionalConfig", config.additionalConfig(), BrokerConfig.MAX_CONFIG_LENGTH);
        checkLength(found, "advancedConfig", config.advancedConfig(), BrokerConfig.MAX_CONFIG_LENGTH);
        checkLength(found, "envConfig", config.envConfig(), BrokerConfig.MAX_CONFIG_LENGTH);
        checkLength(found, "erlangInetConfig", config.erlangInetConfig(), BrokerConfig.MAX_INET_CONFIG_LENGTH);
        if (requireNonNullElse(spec.image(), "").length() > LONGEST_IMAGE) {
            found.add(invalid("spec.image", "no image's name has more than " + LONGEST_IMAGE + " characters"));
        }
        // A backslash at the end of a line joins it to the next before the shell looks for `$(`.
        String env =
                ConfFile.plainText(requireNonNullElse(config.envConfig(), "")).replace("\\\n", "");
        if (env.contains("$(") || env.contains("`")) {
            found.add(inConfig(
                    "envConfig",
                    "a shell reads this file, so `$(` and backticks are not allowed. Write the value out"));
        }
        List<String> plugins = config.additionalPlugins();
        if (plugins.size() > BrokerConfig.MAX_PLUGINS || !plugins.stream().allMatch(PLUGIN_NAME.asMatchPredicate())) {
            String message = "list at most %d plugins, each named with 1 to %d letters, digits and underscores"
                    .formatted(BrokerConfig.MAX_PLUGINS, BrokerConfig.MAX_PLUGIN_NAME_LENGTH);
            found.add(inConfig("additionalPlugins", message));
        }
        if (Quantities.of(spec.persistence().storage())
                .filter(size -> size.signum() >= 0)
                .isEmpty()) {
            found.add(invalid("spec.persistence.storage", "this is not a size. Write one such as 10Gi"));
        }
        StatefulSetOverride.Spec override = spec.override().statefulSet().spec();
        checkReplicas(found, "spec.replicas", spec.replicas());
        checkReplicas(found, STATEFUL_SET_SPEC + ".replicas", requireNonNullElse(override.replicas(), 0));
        if (spec.delayStartSeconds() < 0 || spec.terminationGracePeriodSeconds() < 0) {
            found.add(invalid("spec", NEGATIVE));
        }
        checkCount(found, STATEFUL_SET_SPEC + ".volumeClaimTemplates", override.volumeClaimTemplates());
        PodTemplates.containersOf(override.template().spec())
                .forEach((list, containers) -> checkCount(found, POD_SPEC + "." + list, containers));
        return found;
    }

    static List<Refusal> pod(ClusterModel model, ClusterSettings settings) {
        JsonNode pod = PodTemplates.of(model).path("spec");
        List<Refusal> found = new ArrayList<>();
        for (Privilege.Use use : Privilege.forbiddenIn(pod, model.names(), settings.allowedPrivileges())) {
            String message = "this override is privileged. Remove it, or have the administrator add " + use.privilege()
                    + " to ALLOWED_PRIVILEGED_OVERRIDES";
            found.add(new Refusal(POD_SPEC + "." + use.path(), RefusalReasons.PRIVILEGED, message));
        }
        Set<String> volumes = new HashSet<>();
        pod.path("volumes").forEach(volume -> volumes.add(Json.text(volume, "/name")));
        ClaimTemplates.of(model).forEach(template -> volumes.add(ClaimTemplates.nameOf(template)));
        PodTemplates.containersOf(pod)
                .forEach((list, containers) -> containers.forEach(container -> {
                    checkContainer(found, POD_SPEC + "." + list, container, volumes);
                }));
        return found;
    }

    static List<Refusal> nodePorts(ClusterModel model, Optional<NodePortRange> range) {
        List<Refusal> found = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        for (JsonNode port : Services.client(model).body().at("/spec/ports")) {
            names.add(Json.text(port, "/name"));
            int number = port.path("nodePort").asInt(0);
            if (number != 0 && range.isPresent() && !range.get().contains(number)) {
                String message = "nodePort %d is outside this Kubernetes cluster's range. Choose one in %s";
                found.add(invalid("spec", message.formatted(number, range.get())));
            }
        }
        String offered = Excerpt.of(String.join(", ", names), LONGEST_LIST_OF_NAMES);
        model.spec().service().nodePorts().forEach((name, number) -> {
            String field = "spec.service.nodePorts." + name;
            if (!names.contains(name) && !Protocol.isPortName(name)) {
                found.add(invalid(field, "the Service has no port named " + name + ". It has: " + offered));
            } else if (number <= 0) {
                found.add(invalid(field, number + " is not a port number. Remove the entry to have one allocated"));
            }
        });
        return found;
    }

    /** Not every API server checks a StatefulSet's pod template, and finding out from a replaced pod costs a node. */
    private static void checkContainer(List<Refusal> found, String listPath, JsonNode container, Set<String> volumes) {
        String name = Excerpt.of(Json.text(container, "/name"), LONGEST_NAME);
        String path = listPath + "[" + name + "]";
        String image = Json.text(container, "/image");
        if (image.isEmpty()) {
            String wayOut = "To change the broker's container, name it " + NodeShell.CONTAINER;
            found.add(invalid(path, "container " + name + " has no image. " + wayOut));
        } else if (image.chars().anyMatch(Character::isWhitespace)) {
            found.add(invalid(path, "the name of the image has white space in it. Remove that"));
        }
        for (JsonNode mount : container.path("volumeMounts")) {
            String volume = Json.text(mount, "/name");
            if (!volumes.contains(volume)) {
                String message = "container %s mounts %s, but no volume or claim template has that name. Add one";
                found.add(invalid(path, message.formatted(name, volume)));
            }
        }
        JsonNode requests = container.at("/resources/requests");
        for (Map.Entry<String, JsonNode> limit :
                container.at("/resources/limits").properties()) {
            JsonNode request = requests.path(limit.getKey());
            Optional<BigDecimal> most = Quantities.of(limit.getValue());
            Optional<BigDecimal> least = Quantities.of(request);
            if (most.isPresent() && least.isPresent() && least.get().compareTo(most.get()) > 0) {
                String message =
                        "the %s limit (%s) of container %s is below its request (%s). Raise the limit or lower the request"
                                .formatted(limit.getKey(), limit.getValue().asString(), name, request.asString());
                found.add(invalid(path + ".resources", message));
            }
        }
    }

    private static void checkReplicas(List<Refusal> found, String field, int replicas) {
        if (replicas < 0) {
            found.add(invalid(field, NEGATIVE));
        } else if (replicas > ClusterSpec.MAX_REPLICAS) {
            String message = "a cluster may have at most %d nodes, and this asks for %d. Ask for fewer";
            found.add(invalid(field, message.formatted(ClusterSpec.MAX_REPLICAS, replicas)));
        }
    }

    private static void checkCount(List<Refusal> found, String field, List<?> entries) {
        if (entries.size() > MOST_NAMED_PARTS) {
            found.add(invalid(field, "this list may have at most " + MOST_NAMED_PARTS + " entries. Shorten it"));
        }
    }

    private static void checkLength(List<Refusal> found, String field, @Nullable String text, int limit) {
        if (text != null && text.codePointCount(0, text.length()) > limit) {
            String wayOut = "Mount a ConfigMap through the override instead";
            found.add(inConfig(field, "this is longer than the limit of " + limit + " characters. " + wayOut));
        }
    }

    public static Refusal inConfig(String field, String message) {
        return new Refusal("spec.rabbitmq." + field, RefusalReasons.INVALID_CONFIGURATION, message);
    }

    public static Refusal invalid(String field, String message) {
        return new Refusal(field, RefusalReasons.INVALID_VALUE, message);
    }
}
