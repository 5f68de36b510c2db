package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.broker.ConfFile;
import dev.warrener.kube.Quantities;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The two {@code rabbitmq.conf} files: what the operator sets for every cluster, and what follows from this spec. */
public final class BrokerSettings {
    public static final String TLS_DIRECTORY = "/etc/rabbitmq-tls/";
    static final String SIZE_HINT = "cluster_formation.target_cluster_size_hint";

    private static final List<String> DEFAULT_USER_KEYS = List.of("default_user", "default_pass");
    private static final BigDecimal MOST_HEADROOM = BigDecimal.valueOf(2L << 30);

    private final List<ConfFile.Entry> entries = new ArrayList<>();
    private final ClusterModel model;

    private BrokerSettings(ClusterModel model) {
        this.model = model;
    }

    static ConfFile operatorDefaults(ClusterModel model) {
        BrokerSettings file = new BrokerSettings(model);
        file.set("log.console", true);
        file.set("queue_master_locator", "min-masters");
        file.set("disk_free_limit.absolute", "2GB");
        file.set("cluster_partition_handling", "pause_minority");
        file.set("cluster_formation.peer_discovery_backend", "rabbit_peer_discovery_k8s");
        file.set("cluster_formation.k8s.host", "kubernetes.default");
        file.set("cluster_formation.k8s.address_type", "hostname");
        file.set(SIZE_HINT, model.sizeHint());
        file.set("cluster_name", model.names().cluster());
        if (model.userConfig().settings().noneMatch(setting -> setting.key().startsWith("auth_mechanisms"))) {
            file.set("auth_mechanisms.1", "PLAIN");
            file.set("auth_mechanisms.2", "AMQPLAIN");
        }
        return new ConfFile(file.entries);
    }

    static ConfFile userDefined(ClusterModel model) {
        BrokerSettings file = new BrokerSettings(model);
        if (model.tls()) {
            Protocol.enabled(model).forEach(file::serveTls);
        }
        if (model.mutualTls()) {
            file.set("ssl_options.verify", "verify_peer");
        }
        memoryLimit(model).ifPresent(limit -> file.set("total_memory_available_override_value", lessHeadroom(limit)));
        return new ConfFile(file.entries).overlaidWith(model.userConfig());
    }

    /**
     * An earlier release took INI's quotes and comments for part of the default user's name and password, and seeded the
     * Secret so. This file would win over the Secret at a first boot, so such a setting is left to the Secret alone.
     */
    static ConfFile userDefinedFile(ClusterModel model) {
        List<ConfFile.Entry> entries = new ArrayList<>(userDefined(model).entries());
        if (model.generatesUser()) {
            entries.removeIf(entry -> entry instanceof ConfFile.Setting setting
                    && DEFAULT_USER_KEYS.contains(setting.key())
                    && !readsTheSameWithoutIni(setting, model));
        }
        return new ConfFile(entries);
    }

    private static boolean readsTheSameWithoutIni(ConfFile.Setting setting, ClusterModel model) {
        String typed = requireNonNullElse(model.spec().rabbitmq().additionalConfig(), "");
        try {
            return ConfFile.parse(typed).value(setting.key()).equals(Optional.of(setting.value()));
        } catch (ConfFile.SyntaxException e) {
            return false;
        }
    }

    /** Both files as the broker sees them. */
    public static ConfFile effective(ClusterModel model) {
        return operatorDefaults(model).overlaidWith(userDefined(model));
    }

    private void serveTls(Protocol protocol) {
        String id = protocol.id();
        int port = protocol.port(true).number();
        switch (protocol) {
            case AMQP -> {
                certificates("ssl_options");
                set("listeners.ssl.default", port);
                closeIfTlsOnly("listeners.tcp");
            }
            case MQTT, STOMP, STREAM -> {
                set(id + ".listeners.ssl." + (protocol == Protocol.STOMP ? "1" : "default"), port);
                closeIfTlsOnly(id + ".listeners.tcp");
            }
            case WEB_MQTT, WEB_STOMP -> {
                set(id + ".ssl.port", port);
                certificates(id + ".ssl");
                closeIfTlsOnly(id + ".tcp.listener");
                // The plugin brings the one that it wraps, whose plain listener would be open.
                Protocol wrapped = protocol == Protocol.WEB_MQTT ? Protocol.MQTT : Protocol.STOMP;
                if (!userSets(wrapped.id() + ".listeners.tcp.")) {
                    closeIfTlsOnly(wrapped.id() + ".listeners.tcp");
                }
            }
            case MANAGEMENT, PROMETHEUS, WEB_AMQP -> {
                String prefix = id + (protocol == Protocol.WEB_AMQP ? ".tls" : ".ssl");
                certificates(prefix);
                set(prefix + ".port", port);
                // Prometheus aside, these close their plain port by themselves once they have a TLS one.
                if (!model.tlsOnly()) {
                    set(id + ".tcp.port", protocol.port(false).number());
                } else if (protocol == Protocol.PROMETHEUS && !userSets("prometheus.tcp.port")) {
                    set("prometheus.tcp.listener", "none");
                }
            }
        }
    }

    private boolean userSets(String keyPrefix) {
        return model.userConfig().settings().anyMatch(setting -> setting.key().startsWith(keyPrefix));
    }

    private void certificates(String prefix) {
        set(prefix + ".certfile", TLS_DIRECTORY + "tls.crt");
        set(prefix + ".keyfile", TLS_DIRECTORY + "tls.key");
        if (model.mutualTls()) {
            set(prefix + ".cacertfile", TLS_DIRECTORY + "ca.crt");
        }
    }

    private void closeIfTlsOnly(String key) {
        if (model.tlsOnly()) {
            set(key, "none");
        }
    }

    private void set(String key, Object value) {
        entries.add(new ConfFile.Setting(key, value.toString()));
    }

    private static Optional<BigDecimal> memoryLimit(ClusterModel model) {
        return Quantities.of(model.brokerOverride().at("/resources/limits/memory"))
                .or(() -> Quantities.of(model.spec().resources().getLimits().get("memory")))
                .filter(limit -> limit.signum() > 0);
    }

    /** RabbitMQ must raise its alarm well before the kernel would kill it. */
    private static BigInteger lessHeadroom(BigDecimal limit) {
        BigDecimal headroom = limit.divideToIntegralValue(BigDecimal.valueOf(5)).min(MOST_HEADROOM);
        return limit.subtract(headroom).toBigInteger();
    }
}
