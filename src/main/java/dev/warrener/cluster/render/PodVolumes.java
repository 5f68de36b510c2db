package dev.warrener.cluster.render;

import dev.warrener.api.cluster.Persistence;
import dev.warrener.api.cluster.Tls;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.PodLayout;
import dev.warrener.kube.Ref;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pod's volumes, and where the containers see them. */
final class PodVolumes {
    static final String HOME = "/var/lib/rabbitmq/";
    static final String DATA = PodLayout.DATA_FOLDER + "/";
    static final String CONF_D = "/etc/rabbitmq/conf.d";
    static final String PLUGINS = "/operator";
    static final String POD_INFO = "/etc/pod-info/";
    static final String USER_FILE = "11-" + Credentials.CONF_KEY;

    private static final String HOME_VOLUME = "rabbitmq-erlang-cookie";
    private static final String CONF_VOLUME = "rabbitmq-confd";
    private static final String PLUGINS_VOLUME = "rabbitmq-plugins";
    private static final String PLUGINS_CONF_VOLUME = "plugins-conf";
    private static final String SERVER_CONF_VOLUME = "server-conf";
    private static final String COOKIE_VOLUME = "erlang-cookie-secret";
    private static final String POD_INFO_VOLUME = "pod-info";
    private static final String TLS_VOLUME = "rabbitmq-tls";
    private static final int OWNER_AND_GROUP_READ = 0440;

    static List<Volume> volumes(ClusterModel model) {
        Names names = model.names();
        List<Volume> volumes = new ArrayList<>();
        volumes.add(configMap(PLUGINS_CONF_VOLUME, names.pluginsConf()));
        volumes.add(confD(model));
        volumes.add(emptyDir(HOME_VOLUME, new EmptyDirVolumeSource()));
        var cookie =
                new SecretVolumeSourceBuilder().withSecretName(names.cookie().name());
        volumes.add(named(COOKIE_VOLUME).withSecret(cookie.build()).build());
        volumes.add(emptyDir(PLUGINS_VOLUME, new EmptyDirVolumeSource()));
        volumes.add(podInfo());
        if (!VerbatimFile.present(model).isEmpty()) {
            volumes.add(configMap(SERVER_CONF_VOLUME, names.serverConf()));
        }
        if (model.ephemeral()) {
            Persistence.EmptyDir wanted = model.spec().persistence().emptyDir();
            var source = new EmptyDirVolumeSourceBuilder().withMedium(wanted.medium());
            volumes.add(emptyDir(
                    ClaimTemplates.DATA,
                    source.withSizeLimit(wanted.sizeLimit()).build()));
        }
        tls(model).ifPresent(volumes::add);
        Distribution.volume(model).ifPresent(volumes::add);
        return volumes;
    }

    static List<VolumeMount> brokerMounts(ClusterModel model) {
        List<VolumeMount> mounts = new ArrayList<>();
        mounts.add(mount(HOME_VOLUME, HOME));
        mounts.add(mount(ClaimTemplates.DATA, DATA));
        mounts.add(mount(PLUGINS_VOLUME, PLUGINS));
        mounts.add(file(CONF_VOLUME, ConfigMaps.DEFAULTS_KEY, CONF_D + "/10-"));
        mounts.add(file(CONF_VOLUME, ConfigMaps.USER_DEFINED_KEY, CONF_D + "/90-"));
        mounts.add(mount(POD_INFO_VOLUME, POD_INFO));
        model.userSecret().ifPresent(secret -> mounts.add(file(CONF_VOLUME, Credentials.CONF_KEY, CONF_D + "/11-")));
        VerbatimFile.present(model)
                .forEach(file -> mounts.add(file(SERVER_CONF_VOLUME, file.fileName(), "/etc/rabbitmq/")));
        tlsMount(model).ifPresent(mounts::add);
        Distribution.volume(model)
                .ifPresent(volume -> mounts.add(readOnly(Distribution.VOLUME, Distribution.DIRECTORY)));
        return mounts;
    }

    static List<VolumeMount> setupMounts(ClusterModel model) {
        List<VolumeMount> mounts = new ArrayList<>();
        mounts.add(mount(PLUGINS_CONF_VOLUME, "/tmp/rabbitmq-plugins/"));
        mounts.add(mount(HOME_VOLUME, HOME));
        mounts.add(mount(COOKIE_VOLUME, "/tmp/erlang-cookie-secret/"));
        mounts.add(mount(PLUGINS_VOLUME, PLUGINS));
        mounts.add(mount(ClaimTemplates.DATA, DATA));
        model.userSecret().ifPresent(secret -> mounts.add(file(CONF_VOLUME, Credentials.CONF_KEY, "/tmp/")));
        return mounts;
    }

    static List<VolumeMount> updaterMounts(ClusterModel model) {
        return Stream.concat(Stream.of(mount(HOME_VOLUME, HOME)), tlsMount(model).stream())
                .toList();
    }

    private static Volume confD(ClusterModel model) {
        List<VolumeProjection> sources = new ArrayList<>();
        sources.add(new VolumeProjectionBuilder()
                .withNewConfigMap()
                .withName(model.names().serverConf().name())
                .withItems(keys(ConfigMaps.DEFAULTS_KEY, ConfigMaps.USER_DEFINED_KEY))
                .endConfigMap()
                .build());
        model.userSecret().ifPresent(secret -> sources.add(fromSecret(secret.name(), null, Credentials.CONF_KEY)));
        return projected(CONF_VOLUME, null, sources);
    }

    private static Optional<Volume> tls(ClusterModel model) {
        Tls tls = model.spec().tls();
        if (tls.secretName() == null) {
            return Optional.empty();
        }
        List<VolumeProjection> sources = new ArrayList<>();
        sources.add(fromSecret(tls.secretName(), true, "tls.crt", "tls.key"));
        if (tls.caSecretName() != null) {
            sources.add(fromSecret(tls.caSecretName(), true, "ca.crt"));
        }
        return Optional.of(projected(TLS_VOLUME, OWNER_AND_GROUP_READ, sources));
    }

    private static Optional<VolumeMount> tlsMount(ClusterModel model) {
        return tls(model).map(volume -> readOnly(TLS_VOLUME, BrokerSettings.TLS_DIRECTORY));
    }

    static Volume privateFiles(String name, String secret, String... keys) {
        return projected(name, OWNER_AND_GROUP_READ, List.of(fromSecret(secret, null, keys)));
    }

    private static VolumeMount readOnly(String volume, String path) {
        return mount(volume, path).toBuilder().withReadOnly(true).build();
    }

    private static Volume podInfo() {
        return named(POD_INFO_VOLUME)
                .withNewDownwardAPI()
                .addNewItem()
                .withPath(PodLifecycle.SKIP_LABEL)
                .withNewFieldRef("v1", "metadata.labels['" + PodLifecycle.SKIP_LABEL + "']")
                .endItem()
                .endDownwardAPI()
                .build();
    }

    private static VolumeProjection fromSecret(String name, @Nullable Boolean optional, String... keys) {
        return new VolumeProjectionBuilder()
                .withSecret(new SecretProjection(keys(keys), name, optional))
                .build();
    }

    private static List<KeyToPath> keys(String... keys) {
        return Stream.of(keys)
                .map(key -> new KeyToPathBuilder().withKey(key).withPath(key).build())
                .toList();
    }

    private static Volume projected(String name, @Nullable Integer mode, List<VolumeProjection> sources) {
        var projected = named(name).withNewProjected().withDefaultMode(mode);
        return projected.withSources(sources).endProjected().build();
    }

    private static Volume configMap(String name, Ref source) {
        var configMap = named(name).withNewConfigMap().withName(source.name());
        return configMap.endConfigMap().build();
    }

    private static Volume emptyDir(String name, EmptyDirVolumeSource source) {
        return named(name).withEmptyDir(source).build();
    }

    private static VolumeBuilder named(String name) {
        return new VolumeBuilder().withName(name);
    }

    private static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }

    private static VolumeMount file(String volume, String key, String pathPrefix) {
        return mount(volume, pathPrefix + key).toBuilder().withSubPath(key).build();
    }
}
