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
import dev.warrener.limit.MemoryBudget;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Problem;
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

/** One broker's management API, for one reconcile. Every write is counted, and is sent only while we hold the Lease. */
public final class BrokerApi {
    private static final Duration LISTING_DEADLINE = Duration.ofSeconds(30);

    /** The broker quotes a URI that it cannot parse, in whole, in pieces or as a list of bytes. */
    private static final Pattern QUOTES_A_VALUE = Pattern.compile("(?i)://|not a valid uri|<<\\d");

    private final Dependencies dependencies;
    private final Endpoint endpoint;
    private int writes;

    public BrokerApi(Dependencies dependencies, Endpoint endpoint) {
        this.dependencies = dependencies;
        this.endpoint = endpoint;
    }

    public Credentials login() {
        return endpoint.credentials();
    }

    public int writes() {
        return writes;
    }

    /** Passes every object of the type to the reader. A row that is too large is left out, as if the user could not see it. */
    public Completable list(ObjectType type, Consumer<JsonNode> reader) {
        // The short listing of vhosts is the first call of a reconcile, so it is the one that detects a broker that
        // hangs.
        Duration deadline = type == ObjectType.VHOSTS ? ManagementClient.DEADLINE : LISTING_DEADLINE;
        Rows checked = Rows.skippingOversized(row -> {
            requireListing(type.hasShapeOf(row));
            reader.accept(row);
        });
        return get(type.listing(), deadline, checked).flatMapCompletable(reply -> {
            if (reply.status() != 200) {
                throw failure("list each " + type.noun(), reply, List.of());
            }
            requireListing(reply.body().isArray());
            return Completable.complete();
        });
    }

    /** Passes the rows of a plugin's listing to the reader, and returns the reply whatever its status. */
    public Single<Reply> listOfPlugin(Call call, Consumer<JsonNode> reader) {
        return get(call, ManagementClient.DEADLINE, reader::accept);
    }

    /** Reads the rows at a path, none if it is not found. They count against the memory budget until {@code use} ends. */
    public <T> Maybe<T> withRows(Call call, ObjectKey subject, Function<List<JsonNode>, Maybe<T>> use) {
        MemoryBudget budget = dependencies.context().api().budget();
        Single<Optional<T>> result = Allowance.during(budget, endpoint.namespace(), memory -> {
            List<JsonNode> rows = new ArrayList<>();
            Rows reader = row -> {
                memory.add(JsonSize.weightOf(Json.bytes(row)));
                rows.add(row);
            };
            return read(call, subject, ManagementClient.DEADLINE, reader)
                    .andThen(Maybe.defer(() -> use.apply(rows).map(Optional::of)))
                    .defaultIfEmpty(Optional.empty());
        });
        return result.mapOptional(value -> value);
    }

    public Single<Optional<JsonNode>> read(ObjectKey object) {
        // For a binding with arguments, the broker returns all the bindings between its ends, which may be many.
        Duration deadline = object.type() == ObjectType.BINDINGS ? LISTING_DEADLINE : ManagementClient.DEADLINE;
        return Single.defer(() -> {
            List<JsonNode> found = new ArrayList<>(1);
            Rows reader = Rows.skippingOversized(row -> {
                if (found.isEmpty() && object.type().isRowOf(object, row)) {
                    found.add(row);
                }
            });
            return read(object.read(), object, deadline, reader)
                    .toSingle(() -> found.stream().findFirst());
        });
    }

    public Single<Reply> write(Call call) {
        return Single.defer(() -> {
            Duration deadline =
                    Collections.min(List.of(dependencies.context().fence().require(), ManagementClient.DEADLINE));
            writes++;
            dependencies.counter("broker.requests", "type", "write").increment();
            return dependencies.client().send(endpoint, call, deadline);
        });
    }

    /** The problem that a refusal stands for. The secrets that were sent are kept out of its message. */
    public Problem failure(String action, Reply reply, List<String> secrets) {
        // From 4.3.2, this is the answer to a topic permission whose exchange does not exist yet.
        if (reply.reason().equals("no_such_exchange")) {
            return Problem.waiting("DependencyMissing", "waiting for the exchange, to " + action);
        }
        String message = "cannot %s: the broker at %s answered %d %s"
                .formatted(action, endpoint, reply.status(), reason(reply, secrets))
                .strip();
        if (reply.isAccessRefused()) {
            return Problem.failing(
                    "AccessRefused",
                    message + " (check the password, tags and permissions of the user that the operator logs in as;"
                            + " definitions imported at boot keep the default user from being created)");
        }
        return reply.isRejection()
                ? Problem.refused("BrokerRefused", message)
                : Problem.failing("BrokerError", message);
    }

    public static String reason(Reply reply, List<String> secrets) {
        String reason = reply.reason();
        if (!secrets.isEmpty() && QUOTES_A_VALUE.matcher(reason).find()) {
            return "that a URI or another value from the Secret is not valid; its words are withheld, as they quote it";
        }
        for (String secret : secrets) {
            reason = secret.isEmpty() ? reason : reason.replace(secret, "[hidden]");
        }
        return Excerpt.ofOneLine(reason, Reply.LONGEST_REASON);
    }

    private Completable read(Call call, ObjectKey subject, Duration deadline, Rows reader) {
        return get(call, deadline, reader).filter(reply -> !reply.isNotFound()).flatMapCompletable(reply -> {
            if (!reply.isSuccess() || !reply.body().isContainer()) {
                throw failure("read " + subject, reply, List.of());
            }
            if (reply.body().isObject()) {
                reader.accept(reply.body());
            }
            return Completable.complete();
        });
    }

    private Single<Reply> get(Call call, Duration deadline, Rows reader) {
        return Single.defer(() -> {
            dependencies.counter("broker.requests", "type", "read").increment();
            return dependencies.client().sendForRows(endpoint, call, deadline, reader);
        });
    }

    private static void requireListing(boolean isListing) {
        if (!isListing) {
            throw new BrokerException("the answer is not a listing");
        }
    }
}
