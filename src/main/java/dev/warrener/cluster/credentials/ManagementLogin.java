package dev.warrener.cluster.credentials;

import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.cluster.task.BrokerTask;
import dev.warrener.kube.SecretData;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out how to get into the management API of a cluster's pods. */
public final class ManagementLogin {
    private ManagementLogin() {}

    public static BrokerTask.Access of(ClusterModel model, Inquiry inquiry) {
        Optional<Credentials> credentials = model
                .userSecret()
                .flatMap(secret -> model.generatesUser()
                        ? inquiry.child(secret).map(SecretData::of)
                        : followed(inquiry, secret.name()))
                .flatMap(secret -> Credentials.fromSecret(secret.values()));

        boolean tls = model.tlsOnly();
        int port = model
                .userConfig()
                .value(tls ? "management.ssl.port" : "management.tcp.port")
                .or(() -> tls ? Optional.empty() : model.userConfig().value("management.listener.port"))
                .filter(number -> number.matches("\\d{1,5}"))
                .map(Integer::valueOf)
                .orElse(Protocol.MANAGEMENT.port(tls).number());
        return new BrokerTask.Access(
                port, tls, model.managementPathPrefix(), credentials, tls ? certificates(model, inquiry) : "");
    }

    private static String certificates(ClusterModel model, Inquiry inquiry) {
        Optional<SecretData> own = followed(inquiry, model.spec().tls().secretName());
        if (own.isEmpty()) {
            return "";
        }
        Optional<SecretData> authority =
                followed(inquiry, model.spec().tls().caSecretName());
        return Stream.of(
                        own.get().get("tls.crt"),
                        own.get().get("ca.crt"),
                        authority.flatMap(secret -> secret.get("ca.crt")))
                .flatMap(Optional::stream)
                .collect(joining("\n"));
    }

    private static Optional<SecretData> followed(Inquiry inquiry, @Nullable String name) {
        return Optional.ofNullable(name)
                .flatMap(found -> inquiry.usersSecret(inquiry.snapshot().names().secret(found)));
    }
}
