package dev.warrener.cluster.task;

import static java.util.stream.Collectors.joining;

import dev.warrener.api.cluster.Tls;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.kube.SecretData;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to get into the management API of a cluster's pods.
 *
 * @param credentials empty if they must be read from the pod: Vault has them, or their Secret is gone
 * @param certificates with TLS, the server's own first and then its issuers; "" if they must be read from the pod
 */
public record ManagementAccess(
        int port, boolean tls, String pathPrefix, Optional<Credentials> credentials, String certificates) {
    public static ManagementAccess of(Snapshot snapshot, ClusterModel model) {
        Optional<Credentials> credentials = model.userSecret()
                .flatMap(secret -> model.generatesUser()
                        ? snapshot.child(secret).map(SecretData::of)
                        : usersSecret(snapshot, secret.name()))
                .flatMap(secret -> Credentials.fromSecret(secret.values()));
        boolean tls = model.tlsOnly();
        int port = model.userConfig()
                .value(tls ? "management.ssl.port" : "management.tcp.port")
                .or(() -> tls ? Optional.empty() : model.userConfig().value("management.listener.port"))
                .filter(number -> number.matches("\\d{1,5}"))
                .map(Integer::valueOf)
                .orElse(Protocol.MANAGEMENT.port(tls).number());
        return new ManagementAccess(
                port,
                tls,
                model.managementPathPrefix(),
                credentials,
                tls ? certificates(snapshot, model.spec().tls()) : "");
    }

    private static String certificates(Snapshot snapshot, Tls tls) {
        Optional<SecretData> own = usersSecret(snapshot, tls.secretName());
        if (own.isEmpty()) {
            return "";
        }
        Optional<SecretData> authority = usersSecret(snapshot, tls.caSecretName());
        return Stream.of(
                        own.get().get("tls.crt"),
                        own.get().get("ca.crt"),
                        authority.flatMap(secret -> secret.get("ca.crt")))
                .flatMap(Optional::stream)
                .collect(joining("\n"));
    }

    private static Optional<SecretData> usersSecret(Snapshot snapshot, @Nullable String name) {
        return Optional.ofNullable(name).map(snapshot.names()::secret).flatMap(snapshot.lookups()::usersSecret);
    }
}
