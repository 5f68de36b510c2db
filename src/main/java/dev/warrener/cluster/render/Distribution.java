package dev.warrener.cluster.render;

import static java.util.Objects.requireNonNullElse;

import dev.warrener.api.cluster.InterNodeTls;
import dev.warrener.broker.ConfFile;
import dev.warrener.kube.Json;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How the nodes talk to each other: Erlang's distribution, in plain text or over TLS. Streams replicate in the same way. */
public final class Distribution {

    /** The mode without TLS. */
    public static final String PLAIN = "plain";

    /** On the pod template, and only with TLS, so that no other cluster's template has changed for it. */
    static final String MODE = "warrener.dev/distribution";

    static final String VOLUME = "warrener-inter-node";
    static final String DIRECTORY = "/etc/rabbitmq-inter-node/";
    static final String OPTIONS_FILE = "inter-node-tls.config";

    private static final String CSI_DRIVER = "csi.cert-manager.io";
    private static final Pattern OWN_SETUP = Pattern.compile("-proto_dist|-ssl_dist_opt");

    /** Erlang accepts a wildcard in a certificate only with this function. A wildcard survives a scale up. */
    static final String OPTIONS = """
            [{server, [{cacertfile, "%1$sca.crt"}, {certfile, "%1$stls.crt"}, {keyfile, "%1$stls.key"},
                       {verify, verify_peer}, {fail_if_no_peer_cert, true}]},
             {client, [{cacertfile, "%1$sca.crt"}, {certfile, "%1$stls.crt"}, {keyfile, "%1$stls.key"},
                       {verify, verify_peer},
                       {customize_hostname_check, [{match_fun, public_key:pkix_verify_hostname_match_fun(https)}]}]}].
            """.formatted(DIRECTORY);

    /** RabbitMQ reads each of these with or without its prefix, and the user may have set either. */
    private static final String VARIABLES = """


            RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS="${RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:-$SERVER_ADDITIONAL_ERL_ARGS} %1$s"
            RABBITMQ_CTL_ERL_ARGS="${RABBITMQ_CTL_ERL_ARGS:-$CTL_ERL_ARGS} %1$s"
            """;

    /**
     * What a pod or a pod template shows of its mode.
     *
     * @param volume in a pod of the upstream operator, the volume that the mode was read from; otherwise ""
     */
    public record Sign(String mode, String volume) {
        public static final Sign NONE = new Sign(PLAIN, "");
    }

    private Distribution() {}

    public static boolean usesTls(ClusterModel model) {
        return model.spec().tls().interNode().enabled();
    }

    public static String modeOf(ClusterModel model) {
        return modeOf(Json.tree(model.spec().tls().interNode()));
    }

    /**
     * The mode that a {@code spec.tls.interNode} asks for: {@code plain}, {@code secret/NAME}, or the issuer as in
     * {@code clusterissuer/NAME}. Nodes of two modes cannot talk.
     */
    public static String modeOf(JsonNode interNode) {
        if (!interNode.path("enabled").asBoolean(false)) {
            return PLAIN;
        }
        String secret = Json.text(interNode, "/secretName");
        String kind = Json.text(interNode, "/issuerRef/kind").toLowerCase(Locale.ROOT);
        return secret.isEmpty()
                ? (kind.isEmpty() ? "issuer" : kind) + "/" + Json.text(interNode, "/issuerRef/name")
                : "secret/" + secret;
    }

    /** A volume that the override brings is the user's own, and says nothing of the mode. */
    public static String modeOf(Sign sign, JsonNode usersVolumes) {
        return Json.named(usersVolumes, sign.volume()).isPresent() ? PLAIN : sign.mode();
    }

    /** Our pods have an annotation. The upstream operator's have only a certificate for their node's name. */
    public static Sign signIn(JsonNode pod) {
        JsonNode annotations = pod.at("/metadata/annotations");
        if (annotations.has(PodTemplates.CONFIG_HASH)) {
            return new Sign(annotations.path(MODE).asString(PLAIN), "");
        }
        return pod.at("/spec/volumes")
                .valueStream()
                .filter(Distribution::isIssuedForNode)
                .findFirst()
                .map(volume -> new Sign(modeOf(settingOf(volume)), Json.text(volume, "/name")))
                .orElse(Sign.NONE);
    }

    public static boolean isIssuedForNode(JsonNode volume) {
        return volume.at("/csi/volumeAttributes")
                .path(attribute("dns-names"))
                .asString("")
                .contains("-nodes.");
    }

    /** The {@code spec.tls.interNode} that a pod template of that mode was made from. */
    public static ObjectNode settingIn(JsonNode template, String mode) {
        return template.at("/spec/volumes")
                .valueStream()
                .filter(volume -> Json.text(volume, "/name").equals(VOLUME) || isIssuedForNode(volume))
                .map(Distribution::settingOf)
                .filter(setting -> modeOf(setting).equals(mode))
                .findFirst()
                .orElseGet(Json::object);
    }

    /** What in the spec sets up the distribution by hand, or would keep our settings from the nodes. */
    public static Optional<String> usersOwnSetup(ClusterModel model) {
        String file = requireNonNullElse(model.spec().rabbitmq().envConfig(), "");
        if (OWN_SETUP.matcher(Comments.stripped(ConfFile.plainText(file), true)).find()) {
            return Optional.of("-proto_dist and -ssl_dist_opt from spec.rabbitmq.envConfig");
        }
        JsonNode broker = model.brokerOverride();
        Stream<String> variables = broker.path("env")
                .valueStream()
                .filter(variable ->
                        OWN_SETUP.matcher(Json.text(variable, "/value")).find()
                                || Json.text(variable, "/name").equals("RABBITMQ_CONF_ENV_FILE"))
                .map(variable -> "the variable " + Json.text(variable, "/name") + " from the override");
        Stream<String> mounts = broker.path("volumeMounts")
                .valueStream()
                .filter(mount -> Json.text(mount, "/mountPath").equals("/etc/rabbitmq/" + VerbatimFile.ENV.fileName()))
                .map(mount -> "the mount of " + VerbatimFile.ENV.fileName() + " from the override");
        return Stream.concat(variables, mounts).findFirst();
    }

    /** The lines that end {@code rabbitmq-env.conf}. */
    static String variables(ClusterModel model) {
        String resolver = requireNonNullElse(model.spec().rabbitmq().erlangInetConfig(), "");
        String protocol = Comments.stripped(resolver, false).contains("{inet6,true}") ? "inet6_tls" : "inet_tls";
        return VARIABLES.formatted("-proto_dist " + protocol + " -ssl_dist_optfile /etc/rabbitmq/" + OPTIONS_FILE);
    }

    static Optional<Volume> volume(ClusterModel model) {
        InterNodeTls tls = model.spec().tls().interNode();
        if (!tls.enabled()) {
            return Optional.empty();
        }
        if (tls.secretName() != null) {
            return Optional.of(PodVolumes.privateFiles(VOLUME, tls.secretName(), "tls.crt", "tls.key", "ca.crt"));
        }
        return Optional.ofNullable(tls.issuerRef())
                .map(issuer -> new VolumeBuilder()
                        .withName(VOLUME)
                        .withNewCsi()
                        .withDriver(CSI_DRIVER)
                        .withReadOnly(true)
                        .withVolumeAttributes(attributes(model, issuer))
                        .endCsi()
                        .build());
    }

    private static Map<String, String> attributes(ClusterModel model, InterNodeTls.Issuer issuer) {
        Map<String, String> attributes = new TreeMap<>();
        attributes.put(attribute("issuer-name"), issuer.name());
        attributes.put(attribute("issuer-kind"), requireNonNullElse(issuer.kind(), "Issuer"));
        attributes.put(attribute("issuer-group"), requireNonNullElse(issuer.group(), "cert-manager.io"));
        attributes.put(attribute("dns-names"), "${POD_NAME}." + model.names().nodeDomain());
        attributes.put(attribute("key-usages"), "digital signature,key encipherment,server auth,client auth");
        // The driver gives the files to group 0, which the pods are in unless the override has put another in its
        // place.
        long group = model.override()
                .template()
                .spec()
                .at("/securityContext/fsGroup")
                .asLong(0);
        if (group > 0) {
            attributes.put(attribute("fs-group"), Long.toString(group));
        }
        return attributes;
    }

    private static ObjectNode settingOf(JsonNode volume) {
        ObjectNode setting = Json.object().put("enabled", true);
        if (!volume.has("csi")) {
            return setting.put("secretName", Json.text(volume, "/projected/sources/0/secret/name"));
        }
        for (String part : List.of("name", "kind", "group")) {
            volume.at("/csi/volumeAttributes")
                    .optional(attribute("issuer-" + part))
                    .ifPresent(value -> setting.withObjectProperty("issuerRef").set(part, value));
        }
        return setting;
    }

    private static String attribute(String name) {
        return CSI_DRIVER + "/" + name;
    }
}
