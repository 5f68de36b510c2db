package dev.warrener.cluster.task;

import dev.warrener.broker.BrokerConnector;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.kube.SecretData;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to get into the management API of a cluster's pods.
 *
 * @param credentials empty if they must be read from the pod: Vault has them, or their Secret is gone
 */
public record ManagementAccess(BrokerConnector connector, Optional<Credentials> credentials) {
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
        Optional<SecretData> tlsSecret =
                tls ? usersSecret(snapshot, model.spec().tls().secretName()) : Optional.empty();
        Optional<SecretData> caSecret = tlsSecret.flatMap(
                unused -> usersSecret(snapshot, model.spec().tls().caSecretName()));
        BrokerConnector connector = BrokerConnector.of(port, tls, model.managementPathPrefix(), tlsSecret, caSecret);
        return new ManagementAccess(connector, credentials);
    }

    private static Optional<SecretData> usersSecret(Snapshot snapshot, @Nullable String name) {
        return Optional.ofNullable(name).map(snapshot.names()::secret).flatMap(snapshot.lookups()::usersSecret);
    }
}
