package dev.warrener.topology.reconcile;

import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Call;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.Reply;
import dev.warrener.broker.Rows;
import dev.warrener.kube.Json;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.Excerpt;
import dev.warrener.limit.JsonSize;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** One broker's management API, for one pass. Every write is fenced and counted. */
public final class BrokerApi {
    private static final Duration LISTING_DEADLINE = Duration.ofSeconds(30);
    /** The broker quotes a URI that it cannot parse, in whole, in pieces or as a list of bytes. */
    private static final Pattern QUOTES_A_VALUE = Pattern.compile("(?i)://|not a valid uri|<<\\d");

    private final Dependencies tools;
    private final Endpoint endpoint;
    private int writes;

    public BrokerApi(Dependencies tools, Endpoint endpoint) {
        this.tools = tools;
        this.endpoint = endpoint;
    }

    public String login() {
        return endpoint.credentials().username();
    }

    public Credentials credentials() {
        return endpoint.credentials();
    }

    public int writes() {
        return writes;
    }

    /** Hands over every row of the table. One that is too large is left out, as if the user could not see it. */
    Completable list(ObjectType table, Consumer<JsonNode> reader) {
        // The short listing of vhosts opens each pass, so it is what finds out that a broker hangs.
        Duration deadline = table == ObjectType.VHOSTS ? ManagementClient.DEADLINE : LISTING_DEADLINE;
        return get(table.listing(), deadline, checked(table, reader))
                .doOnSuccess(reply -> {
                    if (reply.status() != 200) {
                        throw failure("list each " + table.noun(), reply, List.of());
                    }
                    if (!reply.body().isArray()) {
                        throw notAListing();
                    }
                })
                .ignoreElement();
    }

    /** Hands over the rows of a listing that a plugin adds, and gives whatever the broker answered. */
    public Single<Reply> listOfPlugin(Call call, Consumer<JsonNode> reader) {
        return get(call, ManagementClient.DEADLINE, reader::accept);
    }

    /** The rows at a path, which are charged until their use has ended; none if the broker says that there is no such thing. */
    public <T> Maybe<T> withRows(Call call, ObjectKey subject, Function<List<JsonNode>, Maybe<T>> use) {
        return Allowance.during(tools.budget(), endpoint.namespace(), memory -> {
                    List<JsonNode> rows = new ArrayList<>();
                    Rows reader = row -> {
                        memory.add(JsonSize.weightOf(Json.bytes(row)));
                        rows.add(row);
                    };
                    return read(call, subject, ManagementClient.DEADLINE, reader)
                            .andThen(Maybe.defer(() -> use.apply(rows)))
                            .map(Optional::of)
                            .defaultIfEmpty(Optional.empty());
                })
                .mapOptional(result -> result);
    }

    public Single<Optional<JsonNode>> read(ObjectKey object) {
        ObjectType table = object.table();
        // The broker gives all the bindings between two ends, of which there can be as many as in a listing.
        Duration deadline = table == ObjectType.BINDINGS ? LISTING_DEADLINE : ManagementClient.DEADLINE;
        return Single.defer(() -> {
            List<JsonNode> found = new ArrayList<>(1);
            Rows reader = Rows.skippingOversized(row -> {
                if (found.isEmpty() && table.isRowOf(object, row)) {
                    found.add(row);
                }
            });
            return read(object.read(), object, deadline, reader)
                    .toSingle(() -> found.stream().findFirst());
        });
    }

    public Single<Reply> write(Call call) {
        return Single.defer(() -> {
            Duration allowed = tools.context().fence().require();
            writes++;
            tools.count("broker.requests", "type", "write");
            return tools.client().send(endpoint, call, Collections.min(List.of(allowed, ManagementClient.DEADLINE)));
        });
    }

    /** @param secrets values that were sent, and must not come back in the message */
    public Problem failure(String action, Reply reply, List<String> secrets) {
        // From 4.3.2, the answer to a topic permission that comes before its exchange.
        if (reply.reason().equals("no_such_exchange")) {
            return new Problem(ReadyState.waiting("DependencyMissing", "waiting for the exchange, to " + action));
        }
        String message = "cannot %s: the broker at %s answered %d %s"
                .formatted(action, endpoint, reply.status(), reason(reply, secrets))
                .strip();
        if (reply.isAccessRefused()) {
            return new Problem(ReadyState.failing(
                    "AccessRefused",
                    message + " (check the password, tags and permissions of the user that the operator logs in as;"
                            + " definitions imported at boot keep the default user from being created)"));
        }
        return new Problem(
                reply.isRejection()
                        ? ReadyState.refused("BrokerRefused", message)
                        : ReadyState.failing("BrokerError", message));
    }

    public static String reason(Reply reply, List<String> secrets) {
        String reason = reply.reason();
        if (!secrets.isEmpty() && QUOTES_A_VALUE.matcher(reason).find()) {
            return "that a URI or another value from the Secret is not valid; its words are withheld, as they quote it";
        }
        for (String secret : secrets) {
            reason = secret.isEmpty() ? reason : reason.replace(secret, "[hidden]");
        }
        return Excerpt.of(reason.strip().replaceAll("\\s+", " "), Reply.LONGEST_REASON);
    }

    private Completable read(Call call, ObjectKey subject, Duration deadline, Rows reader) {
        return get(call, deadline, reader)
                .filter(reply -> !reply.isNotFound())
                .doOnSuccess(reply -> {
                    if (!reply.isSuccess() || !reply.body().isContainer()) {
                        throw failure("read " + subject, reply, List.of());
                    }
                    if (reply.body().isObject()) {
                        reader.accept(reply.body());
                    }
                })
                .ignoreElement();
    }

    private Single<Reply> get(Call call, Duration deadline, Rows reader) {
        return Single.defer(() -> {
            tools.count("broker.requests", "type", "read");
            return tools.client().sendForRows(endpoint, call, deadline, reader);
        });
    }

    private static Rows checked(ObjectType table, Consumer<JsonNode> reader) {
        return Rows.skippingOversized(row -> {
            if (!table.hasShapeOf(row)) {
                throw notAListing();
            }
            reader.accept(row);
        });
    }

    private static BrokerException notAListing() {
        return new BrokerException("the answer is not a listing");
    }
}
