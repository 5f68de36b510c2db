package dev.warrener.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.stream.Address;
import com.rabbitmq.stream.OffsetSpecification;
import dev.warrener.testing.Brokers;
import dev.warrener.testing.Certificates;
import dev.warrener.testing.EndToEnd;
import dev.warrener.testing.TestNamespace;
import dev.warrener.testing.Wait;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Scanner;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients of each protocol, through the Service and with the ports in the generated Secret. */
@EndToEnd
class ProtocolsIT {
    private static final String PLUGINS =
            "rabbitmq_mqtt, rabbitmq_stomp, rabbitmq_stream_management, rabbitmq_web_mqtt, rabbitmq_web_stomp";

    private TestNamespace namespace;
    private Brokers brokers;
    private Certificates authority;

    @BeforeEach
    void start(TestNamespace given, @TempDir Path folder) {
        namespace = given;
        brokers = namespace.brokers("mq");
        authority = new Certificates(folder);
        authority.applyServerSecret(
                namespace, "server", "DNS:*.mq-nodes.%1$s.svc,DNS:mq.%1$s.svc".formatted(namespace.name()));
        authority.applyCaSecret(namespace, "authority");
        namespace.startOperator();
    }

    @Test
    void withTlsBothPlainAndSecurePortsServe() throws Exception {
        Mq.create(namespace, "{tls: {secretName: server}, rabbitmq: {additionalPlugins: [%s]}}".formatted(PLUGINS))
                .awaitReady();
        brokers.connect().close();

        roundTripAmqp(overTls(authority.anonymousClient()));
        roundTripMqtt("tcp", 1883, SocketFactory.getDefault());
        roundTripStomp(61613, SocketFactory.getDefault());
        roundTripStream();
    }

    @Test
    void withMutualTlsOnlyClientsNeedACertificateAndPlainPortsAreClosed() throws Exception {
        Mq mq = Mq.create(namespace, """
                tls: {secretName: server, caSecretName: authority, disableNonTLSListeners: true}
                rabbitmq:
                  additionalPlugins: [%s, rabbitmq_auth_mechanism_ssl]
                  additionalConfig: |
                    ssl_options.fail_if_no_peer_cert = true
                    auth_mechanisms.1 = EXTERNAL
                    auth_mechanisms.2 = PLAIN
                    ssl_cert_login_from = common_name
                    default_user = holder
                """.formatted(PLUGINS)).awaitReady();
        SSLContext certified = authority.client("holder");

        ConnectionFactory byCertificate = overTls(certified);
        byCertificate.setPassword("not needed");
        byCertificate.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        roundTripAmqp(byCertificate);
        roundTripMqtt("ssl", port("mqtt-port"), certified.getSocketFactory());
        roundTripStomp(port("stomp-port"), certified.getSocketFactory());
        assertThatThrownBy(overTls(authority.anonymousClient())::newConnection).isInstanceOf(IOException.class);

        List<String> listeners = brokers.exec(0, "rabbitmq-diagnostics", "-q", "listeners")
                .lines()
                .map(line -> line.replaceAll(".*port: (\\d+).*", "$1"))
                .toList();
        assertThat(listeners)
                .containsExactlyInAnyOrder(
                        "25672", "5671", "15671", "15691", "8883", "61614", "5551", "15676", "15673");
        namespace.await(
                Mq.KIND,
                "mq",
                "was polled over TLS",
                cluster -> cluster.at("/status/quorumStatus").asString().equals("ok"));
        assertThat(mq.refusedFields()).isEmpty();
    }

    private int port(String key) {
        return Integer.parseInt(namespace.secretValue("mq-default-user", key));
    }

    private String host() {
        return namespace.secretValue("mq-default-user", "host");
    }

    private ConnectionFactory overTls(SSLContext context) {
        ConnectionFactory factory = brokers.connectionFactory();
        factory.useSslProtocol(context);
        factory.setHost(host());
        factory.setPort(port("port"));
        factory.enableHostnameVerification();
        return factory;
    }

    private static void roundTripAmqp(ConnectionFactory factory) throws IOException {
        try (Connection connection = Wait.patiently("AMQP connects")
                .ignoreExceptionsInstanceOf(SocketException.class)
                .until(factory::newConnection, Connection::isOpen)) {
            Channel channel = connection.createChannel();
            String queue = channel.queueDeclare().getQueue();
            channel.basicPublish("", queue, null, "over TLS".getBytes(UTF_8));
            assertThat(Wait.patiently("it arrives")
                            .until(() -> channel.basicGet(queue, true), Objects::nonNull)
                            .getBody())
                    .asString(UTF_8)
                    .isEqualTo("over TLS");
        }
    }

    private void roundTripMqtt(String scheme, int port, SocketFactory sockets) throws MqttException {
        var options = new MqttConnectOptions();
        options.setUserName(brokers.username());
        options.setPassword(brokers.password().toCharArray());
        options.setSocketFactory(sockets);
        List<String> received = new CopyOnWriteArrayList<>();
        try (var client = new MqttClient(scheme + "://" + host() + ":" + port, "test", new MemoryPersistence())) {
            client.connect(options);
            client.subscribe("greetings", (topic, message) -> received.add(message.toString()));
            client.publish("greetings", "over MQTT".getBytes(UTF_8), 1, false);
            Wait.untilAsserted(() -> assertThat(received).containsExactly("over MQTT"));
            client.disconnect();
        }
    }

    private void roundTripStomp(int port, SocketFactory sockets) throws IOException {
        try (Socket socket = sockets.createSocket(host(), port)) {
            socket.setSoTimeout(60_000);
            Scanner frames = new Scanner(socket.getInputStream(), UTF_8).useDelimiter("\0");
            String connect = "CONNECT\naccept-version:1.2\nhost:/\nlogin:%s\npasscode:%s\n\n\0"
                    .formatted(brokers.username(), brokers.password());
            socket.getOutputStream().write(connect.getBytes(UTF_8));
            assertThat(frames.next()).startsWith("CONNECTED");
            socket.getOutputStream()
                    .write(
                            "SUBSCRIBE\nid:1\ndestination:/queue/stomp\n\n\0SEND\ndestination:/queue/stomp\n\nover STOMP\0"
                                    .getBytes(UTF_8));
            assertThat(frames.next()).contains("MESSAGE").endsWith("over STOMP");
        }
    }

    private void roundTripStream() {
        var service = new Address(brokers.address(), 5552);
        List<String> received = new CopyOnWriteArrayList<>();
        try (var client = com.rabbitmq.stream.Environment.builder()
                .host(service.host())
                .port(service.port())
                .addressResolver(advertised -> service)
                .username(brokers.username())
                .password(brokers.password())
                .build()) {
            client.streamCreator().stream("log").create();
            var producer = client.producerBuilder().stream("log").build();
            producer.send(
                    producer.messageBuilder()
                            .addData("over streams".getBytes(UTF_8))
                            .build(),
                    confirmation -> {});
            client.consumerBuilder().stream("log")
                    .offset(OffsetSpecification.first())
                    .messageHandler((context, message) -> received.add(new String(message.getBodyAsBinary(), UTF_8)))
                    .build();
            Wait.untilAsserted(() -> assertThat(received).containsExactly("over streams"));
        }
    }
}
