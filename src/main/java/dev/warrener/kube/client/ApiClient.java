package dev.warrener.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warrener.kube.Failures;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.ObjectLimits;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiConnection.Head;
import dev.warrener.limit.Allowance;
import dev.warrener.limit.JsonLimits;
import dev.warrener.limit.JsonStream;
import dev.warrener.limit.MemoryBudget;
import dev.warrener.limit.TooLargeException;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.micrometer.core.instrument.MeterRegistry;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls to the API server. Every response is read as it arrives, within {@link ObjectLimits} and the memory budget. */
public record ApiClient(ApiConnection connection, Scheduler loop, MeterRegistry metrics, MemoryBudget budget) {
    /** Reads past every cache. Empty if there is no such object; a failure if it is past a limit. */
    public Single<Optional<KubeObject>> read(Ref ref) {
        return readWhole(ref).map(found -> found.map(json -> KubeObject.of(ref.kind(), json)));
    }

    /** Like {@link #read}, with all of the metadata. */
    public Single<Optional<ObjectNode>> readWhole(Ref ref) {
        return find(ref).map(found -> found.map(Received::requireWhole));
    }

    /** Like {@link #read}, but an object that is past a limit comes {@linkplain KubeObject#setAside() set aside}. */
    public Single<Optional<KubeObject>> readOrSetAside(Ref ref) {
        return find(ref).map(found -> found.map(received -> received.as(ref.kind())));
    }

    /** Lists past every cache, in one page: for the handful of objects that belong to one resource. */
    public Single<List<KubeObject>> list(Kind kind, String namespace, String labelSelector) {
        return list(kind, namespace, labelSelector, "");
    }

    public Single<List<KubeObject>> list(Kind kind, String namespace, String labelSelector, String fieldSelector) {
        Request request = Request.get(kind.path(namespace))
                .with("labelSelector", labelSelector)
                .with("fieldSelector", fieldSelector);
        return Allowance.during(budget, namespace, allowance -> {
                    List<KubeObject> items = new ArrayList<>();
                    return page(request, kind, item -> {
                                KubeObject object = KubeObject.of(kind, item.requireWhole());
                                allowance.add(object.weight());
                                items.add(object);
                            })
                            .map(rest -> List.copyOf(items));
                })
                .onErrorResumeNext(error -> Single.error(
                        error instanceof TooLargeException ? ApiException.unreadable(Failures.cause(error)) : error));
    }

    /** The kinds of an API group's version, such as {@code apps/v1}; none if it is not installed. */
    public Single<List<Kind>> servedKinds(String apiVersion) {
        return send(Request.get("/apis/" + apiVersion))
                .flattenAsObservable(list -> list.path("resources"))
                .map(served -> new Kind(apiVersion, Json.text(served, "/kind"), Json.text(served, "/name")))
                .onErrorComplete(error -> ApiException.hasCode(error, 404))
                .toList();
    }

    /** The end of what a container wrote before it last ended. */
    public Single<String> previousLog(Ref pod, String container) {
        Request request = Request.get(pod.path() + "/log")
                .with("container", container)
                .with("previous", "true")
                .with("tailLines", "300")
                .with("limitBytes", "131072");
        return explained(request, Single.defer(() -> {
            ByteArrayOutputStream log = new ByteArrayOutputStream();
            BodyReader text = new BodyReader(log::writeBytes, () -> {});
            return exchange(request, head -> head.isSuccess() ? text : BodyReader.failure(head))
                    .toSingle(() -> log.toString(UTF_8));
        }));
    }

    /** For a response that is one small document, such as a Lease. */
    public Single<ObjectNode> send(Request request) {
        return receive(request, ObjectLimits.BUILT_IN).map(Received::requireWhole);
    }

    /** For a response that is one object of the kind. */
    public Single<Received> send(Request request, Kind kind) {
        return receive(request, ObjectLimits.of(kind));
    }

    /**
     * Hands over the items of one page as they arrive, and gives the rest of the list. Only a silence times it out,
     * since a page of large objects rightly takes long.
     */
    public Single<JsonNode> page(Request request, Kind kind, Consumer<Received> items) {
        return explained(request, Single.defer(() -> {
            List<JsonNode> rest = new ArrayList<>();
            JsonStream stream = JsonStream.ofOneValue(new ObjectSplitter(ObjectLimits.of(kind), items, rest::add));
            return connection
                    .receive(request, ifJson(BodyReader.json(stream)))
                    .timeout(request.timeout().toMillis(), MILLISECONDS, loop)
                    .ignoreElements()
                    .toSingle(() -> rest.stream().findFirst().orElseThrow(ApiClient::emptyResponse));
        }));
    }

    /** Like {@link #page}, for every page of a list. Gives the list's version. */
    public Single<Long> pages(Request request, Kind kind, Consumer<Received> items) {
        return page(request, kind, items).flatMap(rest -> {
            String more = Json.text(rest, "/metadata/continue");
            return more.isEmpty()
                    ? Single.just(Meta.versionOf(rest.path("metadata")))
                    : pages(request.with("continue", more), kind, items);
        });
    }

    /** The events of a watch, after one that says that it is open. Disposing closes the connection. */
    public Observable<WatchEvent> watch(Request request, Kind kind) {
        return Observable.<WatchEvent>create(emitter -> emitter.setDisposable(connection
                        .receive(request, head -> {
                            if (!head.isSuccess()) {
                                return BodyReader.failure(head);
                            }
                            emitter.onNext(WatchEvent.opened());
                            return BodyReader.json(WatchEvent.reader(ObjectLimits.of(kind), emitter::onNext));
                        })
                        .ignoreElements()
                        .subscribe(emitter::onComplete, emitter::tryOnError)))
                .onErrorResumeNext(error -> Observable.error(explain(request, error)));
    }

    public Single<WebSocket> openSocket(String pathAndQuery, String protocol, WebSocket.Listener listener) {
        return connection.openSocket(pathAndQuery, protocol, listener);
    }

    private Single<Optional<Received>> find(Ref ref) {
        if (!ref.isAddressable()) {
            return Single.just(Optional.empty());
        }
        return send(Request.get(ref.path()), ref.kind())
                .map(Optional::of)
                .onErrorResumeNext(error ->
                        ApiException.hasCode(error, 404) ? Single.just(Optional.empty()) : Single.error(error));
    }

    private Single<Received> receive(Request request, JsonLimits limits) {
        Function<Allowance, Single<Received>> call = allowance -> {
            ObjectAssembler object = new ObjectAssembler(limits);
            JsonStream stream = JsonStream.ofOneValue(object::add);
            Consumer<byte[]> account = chunk -> allowance.resize(object.weight() + stream.weight());
            BodyReader body = new BodyReader(BodyReader.json(stream).onChunk().andThen(account), stream::end);
            return exchange(request, ifJson(body)).toSingle(object::result);
        };
        return explained(
                request, Allowance.during(budget, request.namespace(), call).map(received -> {
                    if (received.json().isEmpty()) {
                        throw emptyResponse();
                    }
                    return received;
                }));
    }

    private Completable exchange(Request request, Function<Head, BodyReader> bodyFor) {
        return connection
                .receive(request, bodyFor)
                .ignoreElements()
                .timeout(request.timeout().toMillis(), MILLISECONDS, loop);
    }

    private static Function<Head, BodyReader> ifJson(BodyReader body) {
        return head -> head.isSuccess() && head.isJson() ? body : BodyReader.failure(head);
    }

    private static ApiException emptyResponse() {
        return ApiException.noAnswer("the API server's response is empty");
    }

    private <T> Single<T> explained(Request request, Single<T> call) {
        return call.onErrorResumeNext(error -> Single.error(explain(request, error)));
    }

    private ApiException explain(Request request, Throwable error) {
        if (error instanceof TooLargeException) {
            return ApiException.unreadable("cannot read the API server's response: " + Failures.cause(error));
        }
        ApiException failure = error instanceof ApiException known
                ? known
                : ApiException.noAnswer(
                        "cannot reach the API server at " + connection.server() + ": " + Failures.cause(error));
        boolean isOrdinaryAbsence = request.readsOneObject() && failure.code() == 404;
        if (!isOrdinaryAbsence) {
            metrics.counter("warrener.api.errors", "code", Integer.toString(failure.code()))
                    .increment();
        }
        return failure;
    }
}
