package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.api.cluster.StatefulSetOverride;
import dev.warrener.api.cluster.Vault;
import dev.warrener.broker.AdditionalConfig;
import dev.warrener.broker.ConfFile;
import dev.warrener.broker.NodeShell;
import dev.warrener.broker.PathPrefix;
import dev.warrener.broker.Version;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Quantities;
import dev.warrener.kube.Ref;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that a cluster's children are rendered from.
 *
 * @param spec with the operator's defaults filled in, and refused fields at their last good values
 * @param additionalConfig {@code spec.rabbitmq.additionalConfig}, read
 * @param sizeHint how many members a starting node waits for; at first, the count of replicas
 */
public record ClusterModel(
        Names names,
        Meta meta,
        ClusterSpec spec,
        InheritedSettings inherited,
        AdditionalConfig additionalConfig,
        int sizeHint,
        RenderCache renderings) {
    private static final List<String> REQUIRED_PLUGINS =
            List.of("rabbitmq_peer_discovery_k8s", "rabbitmq_prometheus", "rabbitmq_management");
    private static final Version READS_SINGLE_QUOTES = new Version(3, 13, 7);
    private static final Function<ClusterModel, String> PATH_PREFIX =
            RenderCache.cached(model -> PathPrefix.of(model.userConfig(), Json.tree(model.spec)));

    public static ClusterModel of(KubeObject cluster, ClusterSpec spec, InheritedSettings inherited) {
        AdditionalConfig config = AdditionalConfig.parse(
                requireNonNullElse(spec.rabbitmq().additionalConfig(), ""), inherited.semicolon());
        Names names = Names.of(cluster.ref());
        int replicas = requireNonNullElse(spec.override().statefulSet().spec().replicas(), spec.replicas());
        return new ClusterModel(names, cluster.meta(), spec, inherited, config, replicas, new RenderCache());
    }

    public ClusterModel withSizeHint(int members) {
        return new ClusterModel(names, meta, spec, inherited, additionalConfig, members, new RenderCache());
    }

    /** All of the metadata that anything is rendered from. */
    public static List<?> renderedPartOf(Meta meta) {
        Map<String, String> annotations = new HashMap<>(meta.annotations());
        annotations.keySet().removeIf(key -> key.startsWith("warrener.dev/"));
        return List.of(meta.uid(), meta.labels(), Map.copyOf(annotations));
    }

    /** With later metadata, whose {@link #renderedPartOf rendered part} is the same. */
    public ClusterModel withMeta(Meta later) {
        return new ClusterModel(names, later, spec, inherited, additionalConfig, sizeHint, renderings);
    }

    /** The user's settings, as the broker is to get them. */
    public ConfFile userConfig() {
        boolean takesQuotesLiterally = Version.ofImage(brokerImage())
                .filter(version -> version.major() == 3 && !version.isAtLeast(READS_SINGLE_QUOTES))
                .isPresent();
        return (takesQuotesLiterally ? additionalConfig.withoutNeedlessQuotes() : additionalConfig).file();
    }

    /** Where the management API is, as {@code /prefix} or "". */
    public String managementPathPrefix() {
        return PATH_PREFIX.apply(this);
    }

    /** The override's changes to the broker's container; an empty object if there are none. */
    public ObjectNode brokerOverride() {
        return Json.named(override().template().spec().path("containers"), NodeShell.CONTAINER)
                .orElseGet(Json::object);
    }

    public StatefulSetOverride.Spec override() {
        return spec.override().statefulSet().spec();
    }

    public int replicas() {
        return requireNonNullElse(override().replicas(), spec.replicas());
    }

    public String image() {
        return requireNonNull(spec.image());
    }

    /** The image that the broker's container runs, which an override may set too. */
    public String brokerImage() {
        String overridden = Json.text(brokerOverride(), "/image");
        return overridden.isEmpty() ? image() : overridden;
    }

    public List<String> plugins() {
        return Stream.concat(REQUIRED_PLUGINS.stream(), spec.rabbitmq().additionalPlugins().stream())
                .distinct()
                .toList();
    }

    public Vault vault() {
        return spec.secretBackend().vault();
    }

    boolean tlsFromVault() {
        return vault().tls().pkiIssuerPath() != null;
    }

    public boolean tls() {
        return spec.tls().secretName() != null || tlsFromVault();
    }

    boolean mutualTls() {
        return tlsFromVault() || (tls() && spec.tls().caSecretName() != null);
    }

    public boolean tlsOnly() {
        return tls() && spec.tls().disableNonTLSListeners();
    }

    /** The Secret that holds the default user; empty if Vault does. */
    public Optional<Ref> userSecret() {
        if (vault().defaultUserPath() != null) {
            return Optional.empty();
        }
        String external = spec.secretBackend().externalSecret().name();
        return Optional.of(external == null ? names.defaultUser() : names.secret(external));
    }

    public boolean generatesUser() {
        return userSecret().isPresent() && spec.secretBackend().externalSecret().name() == null;
    }

    /** The volumes of a Secrets Store CSI driver, which can make a Secret when a pod mounts one. */
    public List<JsonNode> secretsStoreVolumes() {
        JsonNode volumes = override().template().spec().path("volumes");
        return volumes.valueStream()
                .filter(volume -> Json.text(volume, "/csi/driver").startsWith("secrets-store"))
                .toList();
    }

    public boolean ephemeral() {
        return Quantities.of(spec.persistence().storage())
                .filter(size -> size.signum() == 0)
                .isPresent();
    }

    public boolean claimsOutliveCluster() {
        var policy = override().persistentVolumeClaimRetentionPolicy();
        return policy != null && !"Delete".equals(policy.getWhenDeleted()) && !ephemeral();
    }

    /** Whether the operator replaces outdated pods, as opposed to Kubernetes or the user. */
    public boolean operatorRestartsPods() {
        return override().updateStrategy() == null;
    }

    @Override
    public String toString() {
        return names.toString();
    }
}
