package dev.warrener.topology.apply;

import dev.warrener.broker.Call;
import dev.warrener.broker.Reply;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Link;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.reconcile.BrokerApi;
import dev.warrener.topology.reconcile.ReconcileContext;
import dev.warrener.topology.schedule.LinkHistory;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reports the state of shovels and federation links. It lists each of the two at most once in a reconcile. */
record LinkReporter(ReconcileContext context, BrokerApi api, Map<ObjectType, Single<Listing>> listings) {
    /** @param failure why the broker gave no listing */
    record Listing(Map<ObjectKey, LinkRows.Worst> links, Optional<Link> failure) {

        Link linkOf(Declaration declaration) {
            Optional<LinkRows.Worst> listed = Optional.ofNullable(links.get(declaration.key()));
            return failure.orElseGet(() -> LinkRows.describe(declaration.key().type(), listed, declaration.secrets()));
        }
    }

    LinkReporter(ReconcileContext context, BrokerApi api) {
        this(context, api, new EnumMap<>(ObjectType.class));
    }

    /**
     * Returns false if it writes only the claims, because the link is just starting.
     *
     * @param restarted whether the object has just been written
     */
    Single<Boolean> report(Resource resource, Declaration declaration, boolean restarted, ObjectNode claims) {
        LinkHistory history = context.queue.history(resource).link;
        if (restarted) {
            history.restarted(context.now());
            return report(resource, history, Optional.empty(), claims);
        }
        Optional<Link> reported = Link.in(resource.status());
        ObjectType type = declaration.key().type();
        return listings.computeIfAbsent(type, unused -> list(type).cache())
                .map(listing -> listing.linkOf(declaration))
                .map(seen -> history.record(seen, reported, context.now(), context.dependencies.grace()))
                .flatMap(link -> report(resource, history, link, claims));
    }

    private Single<Boolean> report(Resource resource, LinkHistory history, Optional<Link> link, ObjectNode claims) {
        history.countPoll().ifPresent(pause -> context.retryIn(resource, pause));
        Completable written = link.isPresent()
                ? context.writer.reportLink(resource.object(), link.get(), claims)
                : context.writer.reportClaims(resource.object(), claims);
        return written.toSingleDefault(link.isPresent());
    }

    /** Never fails: if the listing cannot be read, the status says that the state of the link is unknown. */
    private Single<Listing> list(ObjectType type) {
        Map<ObjectKey, LinkRows.Worst> links = new HashMap<>();
        Consumer<JsonNode> reader = row -> {
            ObjectKey object = LinkRows.keyOf(type, row);
            if (context.queue.isUsed(object)) {
                links.merge(object, LinkRows.read(type, row), LinkRows.Worst::or);
            }
        };
        Call call = type == ObjectType.SHOVELS
                ? Call.get(List.of("shovels"), "columns=vhost,name,state,reason")
                : Call.get(List.of("federation-links"), "columns=vhost,upstream,exchange,queue,status,error");
        return api.listOfPlugin(call, reader)
                .map(reply -> new Listing(links, failureIn(type, reply)))
                .onErrorReturnItem(new Listing(Map.of(), notReported("the broker's list of links cannot be read")));
    }

    private static Optional<Link> failureIn(ObjectType type, Reply reply) {
        if (reply.status() == 200 && reply.body().isArray()) {
            return Optional.empty();
        }
        String shown = "the broker shows whether a link runs only ";
        if (reply.status() == 404 || reply.status() == 406) {
            String plugin =
                    type == ObjectType.SHOVELS ? "rabbitmq_shovel_management" : "rabbitmq_federation_management";
            return Optional.of(new Link(Link.State.PLUGIN_OFF, shown + "with the plugin " + plugin));
        }
        return reply.isAccessRefused()
                ? notReported(shown + "to a user with the tag monitoring or administrator")
                : notReported("the broker answered %d when it was asked for its links".formatted(reply.status()));
    }

    private static Optional<Link> notReported(String message) {
        return Optional.of(new Link(Link.State.NOT_REPORTED, message));
    }
}
