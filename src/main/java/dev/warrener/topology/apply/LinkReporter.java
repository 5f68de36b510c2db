package dev.warrener.topology.apply;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Link;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.RecordedClaims;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.LinkHistory;
import io.reactivex.rxjava3.core.Single;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reports how a broker's shovels and federation links are. It lists each of the two at most once in a pass. */
final class LinkReporter {
    /** @param failure why the broker gave no listing */
    private record Listing(Map<ObjectKey, LinkRows.Worst> links, Optional<Link> failure) {
        static Listing failed(Link.State state, String message) {
            return new Listing(Map.of(), Optional.of(new Link(state, message)));
        }
    }

    private final ReconcileContext work;
    private final BrokerApi api;
    private final Map<ObjectType, Single<Listing>> listings = new EnumMap<>(ObjectType.class);

    LinkReporter(ReconcileContext work, BrokerApi api) {
        this.work = work;
        this.api = api;
    }

    static boolean hasLinks(ObjectType table) {
        return table == ObjectType.SHOVELS || table == ObjectType.UPSTREAMS;
    }

    /**
     * Gives false if it writes only the claims, since the link is just starting.
     *
     * @param restarted whether the object has just been written
     */
    Single<Boolean> report(Resource resource, Declaration declaration, boolean restarted, ObjectNode claims) {
        LinkHistory history = work.broker().memo(resource).link;
        if (restarted) {
            history.restarted(work.tools().now());
        }
        Single<Optional<Link>> settled = restarted
                ? Single.just(Optional.empty())
                : stateOf(declaration)
                        .map(seen -> history.settle(
                                seen,
                                Link.in(resource.status()),
                                work.tools().now(),
                                work.tools().grace()));
        return settled.flatMap(link -> {
            history.nextLook().ifPresent(pause -> work.retryIn(resource, pause));
            ObjectNode fields = Json.object().set(RecordedClaims.FIELD, claims);
            return link.map(known -> work.writer().report(resource.object(), known, fields))
                    .orElseGet(() -> work.writer().reportClaims(resource.object(), claims))
                    .toSingleDefault(link.isPresent());
        });
    }

    /** Never fails: a state that cannot be read is unknown. */
    private Single<Link> stateOf(Declaration declaration) {
        ObjectKey object = declaration.key();
        return listings.computeIfAbsent(object.table(), table -> read(table).cache())
                .map(listing -> listing.failure()
                        .orElseGet(() -> LinkRows.describe(
                                object.table(),
                                Optional.ofNullable(listing.links().get(object)),
                                declaration.secrets())));
    }

    private Single<Listing> read(ObjectType table) {
        Map<ObjectKey, LinkRows.Worst> links = new HashMap<>();
        Consumer<JsonNode> reader = row -> {
            ObjectKey object = LinkRows.keyOf(table, row);
            if (work.broker().concerns(object)) {
                links.merge(object, LinkRows.read(table, row), LinkRows.Worst::or);
            }
        };
        Call call = table == ObjectType.SHOVELS
                ? Call.get(List.of("shovels"), "columns=vhost,name,state,reason")
                : Call.get(List.of("federation-links"), "columns=vhost,upstream,exchange,queue,status,error");
        return api.listOfPlugin(call, reader)
                .map(reply -> reply.status() == 200 && reply.body().isArray()
                        ? new Listing(links, Optional.empty())
                        : refused(table, reply))
                .onErrorReturnItem(
                        Listing.failed(Link.State.NOT_REPORTED, "the broker's list of links cannot be read"));
    }

    private static Listing refused(ObjectType table, Reply reply) {
        if (reply.status() == 404 || reply.status() == 406) {
            String plugin =
                    table == ObjectType.SHOVELS ? "rabbitmq_shovel_management" : "rabbitmq_federation_management";
            return Listing.failed(
                    Link.State.PLUGIN_OFF, "the broker shows whether a link runs only with the plugin " + plugin);
        }
        return Listing.failed(
                Link.State.NOT_REPORTED,
                reply.isAccessRefused()
                        ? "the broker shows whether a link runs only to a user with the tag monitoring or administrator"
                        : "the broker answered %d when it was asked for its links".formatted(reply.status()));
    }
}
