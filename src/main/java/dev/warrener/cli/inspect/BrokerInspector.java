package dev.warrener.cli.inspect;

import dev.warrener.broker.BrokerErrors;
import dev.warrener.broker.BrokerException;
import dev.warrener.broker.Call;
import dev.warrener.broker.Credentials;
import dev.warrener.broker.Endpoint;
import dev.warrener.broker.ManagementClient;
import dev.warrener.broker.Reply;
import dev.warrener.broker.Rows;
import dev.warrener.broker.Transport;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.topology.access.Endpoints;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Vertx;
import io.vertx.rxjava3.RxHelper;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * A broker's management API for a command that must change nothing: it sends only GETs. Its calls block, and throw a
 * {@link Problem} or a {@link BrokerException}.
 */
public final class BrokerInspector implements Observed {
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    private final Endpoint endpoint;
    private final Scheduler loop;
    private final ManagementClient client;
    private final Map<ObjectKey, Optional<JsonNode>> rows = new HashMap<>();
    private final Set<ObjectType> listed = EnumSet.noneOf(ObjectType.class);

    /** Fails unless the broker answers and accepts the login. */
    public BrokerInspector(Endpoint endpoint) {
        this(endpoint, Inspector.newVertx());
    }

    private BrokerInspector(Endpoint endpoint, Vertx vertx) {
        this.endpoint = endpoint;
        loop = RxHelper.scheduler(vertx.getOrCreateContext());
        client = new ManagementClient(
                new Transport(vertx, loop, MemoryBudget.ofHeap()), new BrokerErrors(new SimpleMeterRegistry()));
        read(Call.get(List.of("whoami"), ""), ManagementClient.DEADLINE, Rows.skippingOversized(row -> {}));
    }

    /** Reaches a RabbitmqCluster through a forwarded port of one of its pods, and any other broker as its Secret says. */
    public static BrokerInspector of(Inspector server, KubeObject broker) {
        if (broker.ref().kind().equals(Kind.SECRET)) {
            return new BrokerInspector(Endpoints.ofSecret(broker));
        }
        // The forward lasts until the process ends.
        return of(server, ManagementForward.open(server, broker, 0));
    }

    public static BrokerInspector of(Inspector server, ManagementForward forward) {
        return new BrokerInspector(forward.endpoint(), server.vertx());
    }

    public Credentials login() {
        return endpoint.credentials();
    }

    /** Each object is read once. Only an administrator may read a vhost by name, so those are listed. */
    @Override
    public Optional<JsonNode> row(ObjectKey object) {
        ObjectType type = object.type();
        boolean isListed = type == ObjectType.VHOSTS || type == ObjectType.VHOST_LIMITS;
        if (!rows.containsKey(object) && !listed.contains(type)) {
            read(isListed ? type.listing() : object.read(), row -> rows.put(type.keyOf(row), Optional.of(row)));
            rows.putIfAbsent(object, Optional.empty());
            if (isListed) {
                listed.add(type);
            }
        }
        return rows.getOrDefault(object, Optional.empty());
    }

    /** Passes the rows at the call's path to the reader; none if it is not found. */
    public void read(Call call, Consumer<JsonNode> reader) {
        read(call, DEADLINE, reader::accept);
    }

    private void read(Call call, Duration deadline, Rows reader) {
        Call get = Call.get(call.path(), call.query());
        Reply reply = Single.defer(() -> client.sendForRows(endpoint, get, deadline, reader))
                .subscribeOn(loop)
                .blockingGet();
        String what = "/api/" + String.join("/", call.path());
        if (reply.isAccessRefused()) {
            throw Problem.refused(
                    "AccessRefused",
                    "the broker does not let the user \"%s\" read %s".formatted(login().username(), what));
        }
        if (!reply.isNotFound() && !reply.required("read " + what).isContainer()) {
            throw new BrokerException("the answer of " + endpoint + " is not that of RabbitMQ's management API");
        }
        if (reply.isSuccess() && reply.body().isObject()) {
            reader.accept(reply.body());
        }
    }
}
