package dev.warrener.app;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.Privilege;
import dev.warrener.kube.cache.Shard;
import dev.warrener.kube.lease.LeaderElection;
import dev.warrener.runtime.Installation;
import dev.warrener.upstream.UpstreamDetector;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * The operator's settings, with those of {@link TopologyOptions}. Each is a flag and a variable of the same name, which
 * is upstream's where upstream has the setting.
 * {@link Main#commandLine} gives all switches and all lists their syntax.
 */
final class Settings {
    private static final String NAMESPACE = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
    private static final String SECRET = "[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?";
    private static final String IMAGE = "[\\w\\[][\\w.:/@\\[\\]-]*";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The cluster to work on, when not in a pod.")
    @Nullable
    String kubeconfig;

    @Option(
            names = "--operator-namespace",
            paramLabel = "NAME",
            description = "Where the Lease lives; by default the pod's own namespace.")
    @Nullable
    String operatorNamespace;

    @Option(names = "--operator-scope-namespace", description = "The namespaces to serve; by default all.")
    private List<String> scope = List.of();

    @Option(
            names = "--shard-selector",
            paramLabel = "SELECTOR",
            description = "Serve only the clusters with these labels, and their topology.")
    private @Nullable String shardSelector;

    @Option(names = "--shard-name", paramLabel = "NAME", description = "Gives this shard a Lease of its own.")
    private @Nullable String shardName;

    @Option(names = "--metrics-bind-address", paramLabel = "HOST:PORT", description = "Serves /metrics; 0 for off.")
    BindAddress metricsAddress = BindAddress.parse(":8080");

    @Option(
            names = "--health-probe-bind-address",
            paramLabel = "HOST:PORT",
            description = "Serves /healthz and /readyz; 0 for off.")
    BindAddress healthAddress = BindAddress.parse(":8081");

    @Option(names = "--leader-elect", description = "Act only while holding the Lease.")
    boolean leaderElect = true;

    @Option(
            names = "--beside-upstream",
            description = "Work although an upstream operator runs, because that one serves other namespaces.")
    boolean besideUpstream;

    @Option(
            names = "--upstream-namespaces",
            description = "Where an upstream operator's Lease stands for every namespace, whatever is bound there.")
    private List<String> upstreamNamespaces = List.of(UpstreamDetector.USUAL_NAMESPACE);

    @Option(names = "--pod-name", paramLabel = "NAME", description = "Names this process in the Lease.")
    String podName = "warrener";

    @Option(
            names = "--lease-duration",
            paramLabel = "SECONDS",
            description = "How long a standby waits for a silent leader.")
    private int leaseDuration = 15;

    @Option(
            names = "--renew-deadline",
            paramLabel = "SECONDS",
            description = "How long a leader goes on without renewing the Lease.")
    private int renewDeadline = 10;

    @Option(
            names = "--retry-period",
            paramLabel = "SECONDS",
            description = "How often the Lease is renewed, or looked at.")
    private int retryPeriod = 2;

    @Option(
            names = "--default-rabbitmq-image",
            paramLabel = "IMAGE",
            description = "For new clusters that name no image.")
    private String rabbitmqImage = "rabbitmq:4.3.4-management";

    @Option(
            names = "--default-user-updater-image",
            paramLabel = "IMAGE",
            description = "The Vault sidecar, for new clusters that name none.")
    private String userUpdaterImage = "ghcr.io/rabbitmq/default-user-credential-updater:1.0.14";

    @Option(names = "--backup", description = "Serve RabbitmqBackups and their schedules.")
    boolean backup = true;

    @Option(names = "--backup-image", paramLabel = "IMAGE", description = "Has restic, for backups and restores.")
    private String backupImage = ClusterSettings.DEFAULT_BACKUP_IMAGE;

    @Option(names = "--default-image-pull-secrets", description = "For new clusters that name none.")
    private List<String> imagePullSecrets = List.of();

    @Option(
            names = "--control-rabbitmq-image",
            description = "Run every cluster on the default images, whatever it names.")
    private boolean controlImages;

    @Option(names = "--openshift", description = "New clusters' pods name no user or group ID.")
    private boolean openshift;

    @Option(names = "--allowed-privileged-overrides", description = "What overrides may ask for, such as hostPath.")
    private List<String> allowedPrivileges = List.of();

    @Option(
            names = "--max-concurrent-rolls",
            paramLabel = "NUMBER",
            description = "How many clusters may be restarting their pods at once.")
    private int mostRollsAtOnce = 3;

    @Option(
            names = "--broker-poll-interval",
            paramLabel = "SECONDS",
            description = "How often settled brokers are asked about themselves.")
    private int pollInterval = 60;

    @Option(
            names = "--deprecated-features-check-interval",
            paramLabel = "SECONDS",
            description = "How often brokers are asked which deprecated features are in use.")
    private int deprecationsInterval = 300;

    @Option(
            names = "--disable-deprecated-features-check",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "ANY",
            description = "With any value: do not ask which deprecated features are in use.")
    private @Nullable String disableDeprecatedFeaturesCheck;

    @Mixin
    final TopologyOptions topology = new TopologyOptions();

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text or json.")
    Logging.Format logFormat = Logging.Format.TEXT;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "error, warn, info or debug, which adds every reconcile and its triggers.")
    Level logLevel = Level.INFO;

    /** Rejects the values that the types alone do not rule out. */
    void check() {
        require(
                leaseDuration > renewDeadline && renewDeadline > retryPeriod && retryPeriod > 0,
                "LEASE_DURATION (%d) must be longer than RENEW_DEADLINE (%d), that longer than RETRY_PERIOD (%d), and that at least 1"
                        .formatted(leaseDuration, renewDeadline, retryPeriod));
        require(mostRollsAtOnce > 0, "MAX_CONCURRENT_ROLLS must be at least 1");
        require(pollInterval > 0, "BROKER_POLL_INTERVAL must be at least 1");
        require(deprecationsInterval > 0, "DEPRECATED_FEATURES_CHECK_INTERVAL must be at least 1");
        requireForm("OPERATOR_SCOPE_NAMESPACE", namespaces(), NAMESPACE, "a namespace's name");
        requireForm(
                "OPERATOR_NAMESPACE", Stream.ofNullable(operatorNamespace).toList(), NAMESPACE, "a namespace's name");
        requireForm("UPSTREAM_NAMESPACES", withoutBlanks(upstreamNamespaces), NAMESPACE, "a namespace's name");
        requireForm("SHARD_NAME", Stream.ofNullable(shardName).toList(), NAMESPACE, "a DNS label");
        require(
                shard().isValid(),
                "SHARD_SELECTOR: '" + shardSelector
                        + "' is not a label selector, such as tier=gold or tier notin (gold)");
        require(
                shard().isEverything() || shardName != null,
                "SHARD_SELECTOR needs SHARD_NAME, or the shards would compete for one Lease");
        requireForm("DEFAULT_IMAGE_PULL_SECRETS", withoutBlanks(imagePullSecrets), SECRET, "a Secret's name");
        requireForm("DEFAULT_RABBITMQ_IMAGE", List.of(rabbitmqImage), IMAGE, "an image's name");
        requireForm("DEFAULT_USER_UPDATER_IMAGE", List.of(userUpdaterImage), IMAGE, "an image's name");
        requireForm("BACKUP_IMAGE", List.of(backupImage), IMAGE, "an image's name");
        List<String> known =
                Stream.of(Privilege.values()).map(Privilege::toString).toList();
        String anyKnown = "(?i)" + String.join("|", known);
        String choices = "one of " + String.join(", ", known);
        requireForm("ALLOWED_PRIVILEGED_OVERRIDES", withoutBlanks(allowedPrivileges), anyKnown, choices);
        UpstreamSettings.check(command);
    }

    /** The flags that were given, themselves or as variables, and have no effect. */
    List<String> ignored() {
        return UpstreamSettings.ignoredIn(command);
    }

    List<String> namespaces() {
        return withoutBlanks(scope);
    }

    /** Whoever can write a Lease in the operator's own namespace can stop it anyway. */
    List<String> upstreamNamespaces(String own) {
        return withoutBlanks(
                Stream.concat(upstreamNamespaces.stream(), Stream.of(own)).toList());
    }

    Shard shard() {
        return shardSelector == null ? Shard.EVERYTHING : new Shard(shardSelector.strip());
    }

    String leaseName() {
        return shardName == null ? Installation.LEASE : Installation.LEASE + "-" + shardName;
    }

    LeaderElection.Timing leaseTiming() {
        return new LeaderElection.Timing(
                Duration.ofSeconds(leaseDuration), Duration.ofSeconds(renewDeadline), Duration.ofSeconds(retryPeriod));
    }

    ClusterSettings clusterSettings() {
        List<String> pullSecrets = withoutBlanks(imagePullSecrets);
        var defaults = new ClusterSettings.Defaults(rabbitmqImage, pullSecrets, userUpdaterImage, openshift);
        Duration poll = Duration.ofSeconds(pollInterval);
        Duration deprecations = Duration.ofSeconds(deprecationsInterval);
        boolean checks = disableDeprecatedFeaturesCheck == null;
        return new ClusterSettings(
                defaults,
                controlImages,
                privileges(),
                poll,
                deprecations,
                checks,
                mostRollsAtOnce,
                backupImage,
                requireNonNullElse(operatorNamespace, Installation.USUAL_NAMESPACE));
    }

    private Set<Privilege> privileges() {
        return Stream.of(Privilege.values())
                .filter(privilege -> allowedPrivileges.stream().anyMatch(privilege.toString()::equalsIgnoreCase))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static List<String> withoutBlanks(List<String> items) {
        Stream<String> stripped = items.stream().map(String::strip);
        return stripped.filter(item -> !item.isEmpty()).distinct().toList();
    }

    private void requireForm(String variable, List<String> values, String form, String expected) {
        values.forEach(value -> require(value.matches(form), variable + ": '" + value + "' is not " + expected));
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }
}
