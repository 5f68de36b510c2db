package dev.warrener.app;

import static java.util.Objects.requireNonNull;

import dev.warrener.topology.TopologySettings;
import dev.warrener.topology.access.AccessSettings;
import dev.warrener.topology.access.VaultPaths;
import dev.warrener.topology.access.VaultSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The settings of messaging topology. */
final class TopologyOptions {
    private static final String PART = "(\\d{1,9}(?:\\.\\d+)?)(ms|s|m|h)";
    private static final Map<String, Integer> MILLIS = Map.of("ms", 1, "s", 1_000, "m", 60_000, "h", 3_600_000);

    @Option(
            names = {"--topology", "--enable-topology"},
            description = "Serve Queues, Users and the other topology kinds.")
    private boolean enabled = true;

    @Option(
            names = "--sync-period",
            paramLabel = "DURATION",
            showDefaultValue = Visibility.NEVER,
            description = "How often each broker is read for drift, such as 30s or 1h30m; by default 1m.")
    private Duration syncPeriod = Duration.ofMinutes(1);

    @Option(
            names = "--messaging-domain-name",
            paramLabel = "DOMAIN",
            description = "What follows .svc in a cluster's host name.")
    private String domain = "";

    @Option(
            names = "--connect-using-plain-http",
            description = "Declare over plain HTTP where a cluster with TLS offers that too.")
    private boolean plainHttp;

    @Option(names = "--vault-addr", paramLabel = "URL", description = "The Vault server that holds credentials.")
    private String vaultAddress = "";

    @Option(
            names = "--vault-allowed-paths",
            paramLabel = "NAMESPACE=PATH",
            showDefaultValue = Visibility.NEVER,
            description = "What each namespace may have read from Vault, as a comma list; by default nothing.")
    private VaultPaths vaultPaths = VaultPaths.parse("");

    @Option(names = "--vault-cacert", paramLabel = "FILE", description = "An authority to trust for Vault.")
    private @Nullable Path vaultAuthority;

    @Option(names = "--operator-vault-role", paramLabel = "ROLE", description = "The role to log in to Vault with.")
    private String vaultRole = "messaging-topology-operator";

    @Option(
            names = "--operator-vault-auth-path",
            paramLabel = "PATH",
            description = "Where Vault's Kubernetes login is.")
    private String vaultAuthPath = "auth/kubernetes";

    @Option(names = "--operator-vault-namespace", paramLabel = "NAME", description = "A Vault Enterprise namespace.")
    private String vaultNamespace = "";

    @Option(
            names = "--operator-vault-token-file",
            paramLabel = "FILE",
            description = "The token to log in to Vault with.")
    private Path vaultTokenFile = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/token");

    /** Empty if topology is off. */
    Optional<TopologySettings> settings() {
        Optional<Path> authority = Optional.ofNullable(vaultAuthority);
        VaultSettings vault = new VaultSettings(
                vaultAddress, authority, vaultNamespace, vaultAuthPath, vaultRole, vaultTokenFile, vaultPaths);
        return enabled
                ? Optional.of(new TopologySettings(syncPeriod, new AccessSettings(domain, plainHttp, vault)))
                : Optional.empty();
    }

    /** Reads Go's spelling of a duration, which upstream's users have in their manifests. */
    static Duration parsePeriod(String text) {
        double millis = Pattern.compile(PART)
                .matcher(text)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1)) * requireNonNull(MILLIS.get(part.group(2))))
                .sum();
        if (!text.matches("(" + PART + ")+") || millis < 1_000) {
            throw new TypeConversionException("'" + text + "' is not a duration of 1s or more, such as 90s or 5m");
        }
        return Duration.ofMillis((long) millis);
    }

    static VaultPaths parseVaultPaths(String text) {
        try {
            return VaultPaths.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
