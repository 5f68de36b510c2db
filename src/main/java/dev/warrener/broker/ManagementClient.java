package dev.warrener.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warrener.kube.Failures;
import dev.warrener.limit.TooLargeException;
import io.netty.channel.ConnectTimeoutException;
import io.reactivex.rxjava3.core.Single;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/** Calls RabbitMQ's management API, over pooled connections and with a deadline. Use it on the event loop only. */
public record ManagementClient(Transport transport, BrokerErrors errors) {
    public static final Duration DEADLINE = Duration.ofSeconds(10);

    public Single<Reply> get(Endpoint endpoint, String... path) {
        return send(endpoint, Call.get(List.of(path), ""), DEADLINE);
    }

    /** Fails with a {@link BrokerException} only if there is no response that can be read. */
    public Single<Reply> send(Endpoint endpoint, Call call, Duration deadline) {
        return send(endpoint, call, deadline, Optional.empty());
    }

    /** Like {@link #send}, but if the response is a listing, its rows are handed over as they arrive and are not kept. */
    public Single<Reply> sendForRows(Endpoint endpoint, Call call, Duration deadline, Rows rows) {
        return send(endpoint, call, deadline, Optional.of(rows));
    }

    private Single<Reply> send(Endpoint endpoint, Call call, Duration deadline, Optional<Rows> rows) {
        Credentials user = endpoint.credentials();
        String login = Base64.getEncoder().encodeToString((user.username() + ":" + user.password()).getBytes(UTF_8));
        Map<String, String> headers = Map.of("Authorization", "Basic " + login);
        return Single.defer(() -> transport.send(
                        endpoint,
                        new Transport.Request(call.method(), call.target(), headers, call.body(), deadline),
                        rows))
                .doOnSuccess(response -> errors.answered(call, response.status()))
                .doOnError(error -> errors.unanswered())
                .onErrorResumeNext(error -> Single.error(explain(endpoint, error)));
    }

    private static BrokerException explain(Endpoint endpoint, Throwable error) {
        if (error instanceof BrokerException ours) {
            return ours;
        }
        boolean answered = error instanceof TooLargeException || error instanceof JacksonException;
        String what = answered ? "cannot read the answer of the broker at " : "cannot reach the broker at ";
        boolean refused = error instanceof ConnectException && !(error instanceof ConnectTimeoutException);
        BrokerException.Fault fault = refused ? BrokerException.Fault.NOT_LISTENING : BrokerException.Fault.OTHER;
        return new BrokerException(fault, what + endpoint + ": " + Failures.cause(error));
    }
}
