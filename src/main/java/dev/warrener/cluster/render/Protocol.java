package dev.warrener.cluster.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a broker can listen for, with the port, name and application protocol that clients know it by. */
@SuppressWarnings("ImmutableEnumChecker") // It cannot see that a record of plain values is immutable.
public enum Protocol {
    AMQP(new Port("amqp", 5672, "amqp"), new Port("amqps", 5671, "amqps")),
    MANAGEMENT(new Port("management", 15672, "http"), new Port("management-tls", 15671, "https")),
    PROMETHEUS(
            new Port("prometheus", 15692, "prometheus.io/metrics"),
            new Port("prometheus-tls", 15691, "prometheus.io/metric-tls")),
    MQTT(new Port("mqtt", 1883, "mqtt"), new Port("mqtts", 8883, "mqtts")),
    WEB_MQTT(new Port("web-mqtt", 15675, "http"), new Port("web-mqtt-tls", 15676, "https")),
    STOMP(new Port("stomp", 61613, "stomp.github.io/stomp"), new Port("stomps", 61614, "stomp.github.io/stomp-tls")),
    WEB_STOMP(new Port("web-stomp", 15674, "http"), new Port("web-stomp-tls", 15673, "https")),
    WEB_AMQP(new Port("web-amqp", 15678, "http"), new Port("web-amqp-tls", 15677, "https")),
    STREAM(new Port("stream", 5552, "rabbitmq.com/stream"), new Port("streams", 5551, "rabbitmq.com/stream-tls"));

    public record Port(String name, int number, String appProtocol) {}

    private final Port plain;
    private final Port secure;

    Protocol(Port plain, Port secure) {
        this.plain = plain;
        this.secure = secure;
    }

    public Port port(boolean tls) {
        return tls ? secure : plain;
    }

    public static boolean isPortName(String name) {
        return Stream.of(values())
                .anyMatch(known ->
                        known.plain.name().equals(name) || known.secure.name().equals(name));
    }

    static List<Protocol> enabled(ClusterModel model) {
        List<String> plugins = model.plugins();
        return Stream.of(values())
                .filter(protocol -> protocol.isServedBy(plugins))
                .toList();
    }

    /** The plain ports unless they are closed, then the TLS ports if there is TLS. */
    static List<Port> openPorts(ClusterModel model) {
        List<Port> ports = new ArrayList<>();
        if (!model.tlsOnly()) {
            enabled(model).forEach(protocol -> ports.add(protocol.plain));
        }
        if (model.tls()) {
            enabled(model).forEach(protocol -> ports.add(protocol.secure));
        }
        return ports;
    }

    /** Whether it takes a plugin that the user must ask for. */
    boolean isOptional() {
        return this != AMQP && this != MANAGEMENT && this != PROMETHEUS;
    }

    /** As in the names of its plugin and of its settings. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    private boolean isServedBy(List<String> plugins) {
        boolean bringsStreams =
                plugins.contains("rabbitmq_stream_management") || plugins.contains("rabbitmq_multi_dc_replication");
        return !isOptional() || plugins.contains("rabbitmq_" + id()) || (this == STREAM && bringsStreams);
    }
}
