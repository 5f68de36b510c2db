package dev.warrener.topology.access;

import static java.util.stream.Collectors.joining;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.Reply;
import dev.warrener.broker.Transport;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.topology.model.Problem;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads credentials from Vault's KV version 2 engine, logged in as the operator's service account. */
public final class VaultClient {
    private static final int FORBIDDEN = 403;

    private final VaultSettings settings;
    private final Transport transport;

    /** All reads share the session. It is dropped when the login fails, or when Vault no longer takes the token. */
    private @Nullable Single<Session> session;

    private record Session(Endpoint server, String token) {
        @Override
        public String toString() {
            return server.toString();
        }
    }

    public VaultClient(VaultSettings settings, Transport transport) {
        this.settings = settings;
        this.transport = transport;
    }

    /**
     * Reads a username and a password, if the administrator allows it.
     *
     * @param namespace that of the resource which names the path
     */
    public Single<Credentials> credentials(String namespace, String path) {
        if (settings.address().isEmpty()) {
            return Single.error(refused("the credentials are in Vault, but the operator has no VAULT_ADDR"));
        }
        if (!settings.allowed().allows(namespace, path)) {
            return Single.error(refused(
                    "the operator's VAULT_ALLOWED_PATHS does not let namespace %s read %s".formatted(namespace, path)));
        }
        Single<Reply> secret = Single.defer(() -> {
            boolean mayHaveExpired = session != null;
            return read(path)
                    .flatMap(reply -> reply.status() == FORBIDDEN && mayHaveExpired ? read(path) : Single.just(reply));
        });
        String empty = "Vault has no username and password at %s; the path of a KV version 2 secret has /data/ in it";
        return secret.map(reply -> Json.strings(required(reply, "read " + path).at("/data/data")))
                .map(values -> Credentials.fromSecret(values).orElseThrow(() -> refused(empty.formatted(path))))
                .onErrorResumeNext(error -> Single.error(
                        error instanceof Problem ? error : failing("cannot reach Vault: " + Failures.cause(error))));
    }

    private Single<Reply> read(String path) {
        if (session == null) {
            session = logIn().doOnError(error -> session = null).cache();
        }
        return session.flatMap(
                        open -> send(open.server(), HttpMethod.GET, path, Map.of("X-Vault-Token", open.token()), null))
                .doOnSuccess(reply -> {
                    if (reply.status() == FORBIDDEN) {
                        session = null;
                    }
                });
    }

    /** The files are read each time, since the kubelet replaces them. */
    private Single<Session> logIn() {
        Single<String> authority = settings.caFile().map(transport::readFile).orElse(Single.just(""));
        Single<String> jwt = transport.readFile(settings.tokenFile()).map(String::strip);
        String path = settings.authPath().replaceAll("/+$", "") + "/login";
        return authority.map(this::server).zipWith(jwt, Session::new).flatMap(account -> {
            ObjectNode login = Json.object().put("role", settings.role()).put("jwt", account.token());
            return send(account.server(), HttpMethod.POST, path, Map.of(), login)
                    .map(reply -> required(reply, "log in as " + settings.role()))
                    .map(body -> new Session(account.server(), Json.text(body, "/auth/client_token")));
        });
    }

    private Endpoint server(String authority) {
        return HttpUri.parse(settings.address(), fault -> refused("VAULT_ADDR " + fault))
                .endpoint("", authority, Credentials.NONE, Optional.empty());
    }

    private Single<Reply> send(
            Endpoint server, HttpMethod method, String path, Map<String, String> headers, @Nullable JsonNode body) {
        Map<String, String> all = new HashMap<>(headers);
        // A Vault proxy can be set to refuse every request that lacks it.
        all.put("X-Vault-Request", "true");
        if (!settings.namespace().isEmpty()) {
            all.put("X-Vault-Namespace", settings.namespace());
        }
        String target = VaultPaths.segments(path).stream().map(Ref::encode).collect(joining("/", "/v1/", ""));
        return transport.send(server, new Transport.Request(method, target, all, body, ManagementClient.DEADLINE));
    }

    private static JsonNode required(Reply reply, String action) {
        if (!reply.isSuccess()) {
            String reason = Json.text(reply.body(), "/errors/0").replaceAll("\\s+", " ");
            throw failing(("cannot " + action + ": Vault answered " + reply.status() + " " + reason).strip());
        }
        return reply.body();
    }

    private static Problem refused(String message) {
        return Problem.refused("VaultRefused", message);
    }

    private static Problem failing(String message) {
        return Problem.failing("VaultUnavailable", message);
    }
}
