package dev.warrener.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Received;
import dev.warrener.kube.client.Request;
import dev.warrener.runtime.Upstream;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Finds what is left of the upstream operators: one that still runs, and webhooks that block writes without it. */
public final class UpstreamDetector {

    /** An upstream operator that holds its Lease, or somebody's Lease of that name. */
    public record Running(Upstream operator, String namespace, Reach reach) {
        public String advice() {
            return "The upstream %1$s still holds its Lease in the namespace %2$s. Stop it: kubectl -n %2$s scale deployment/%1$s --replicas=0"
                    .formatted(operator, namespace);
        }
    }

    /**
     * A webhook configuration that fails closed, and so refuses every write once its operator has stopped.
     *
     * @param namespace of the Service that it calls
     */
    public record Webhooks(Upstream operator, Ref configuration, String namespace) {
        public String advice() {
            return "The webhooks of the upstream %s refuse every write to its resources when it is stopped. Remove them: kubectl delete %s %s"
                    .formatted(operator, configuration.kind().plural(), configuration.name());
        }
    }

    private record Listed<T>(List<T> found, String version) {}

    /** As much of a Lease as tells whether it is held. */
    record Lease(String namespace, boolean hasHolder, String renewed, int seconds) {
        static Lease of(ObjectNode lease) {
            return new Lease(
                    Json.text(lease, "/metadata/namespace"),
                    !Json.text(lease, "/spec/holderIdentity").isEmpty(),
                    Json.text(lease, "/spec/renewTime"),
                    lease.at("/spec/leaseDurationSeconds").asInt(0));
        }

        /** A renewal since the last look counts too, in case the holder's clock is behind ours. */
        boolean isHeld(Instant now, Optional<String> renewedBefore) {
            boolean wasRenewed = renewedBefore.filter(not(renewed::equals)).isPresent();
            return hasHolder && !renewed.isEmpty() && (wasRenewed || outlasts(now));
        }

        /** The API server also stores invalid times, such as one in the year 10000. Those count as expired. */
        private boolean outlasts(Instant now) {
            try {
                return Instant.parse(renewed).isAfter(now.minusSeconds(seconds).minus(CLOCK_SLACK));
            } catch (DateTimeParseException e) {
                return false;
            }
        }
    }

    public static final String USUAL_NAMESPACE = "rabbitmq-system";

    private static final String ADMISSION = "admissionregistration.k8s.io/v1";
    private static final List<Kind> WEBHOOK_KINDS = List.of(
            new Kind(ADMISSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
            new Kind(ADMISSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations"));
    private static final Pattern WEBHOOK_PATH = Pattern.compile("/(mutate|validate)-rabbitmq-com-\\w+-\\w+");
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(5);

    private final ApiClient api;
    private final Clock clock;
    private final List<String> trustedNamespaces;
    private final Map<Upstream, ReachFinder> finders = new EnumMap<>(Upstream.class);

    /** What we have no right to, and do not ask for again. */
    private final Set<Request> forbidden = new HashSet<>();

    private final Map<Request, String> listedAt = new HashMap<>();

    /** By operator, and by the namespace of the Lease. */
    private final Map<Upstream, Map<String, String>> lastRenewals = new EnumMap<>(Upstream.class);

    /**
     * @param trustedNamespaces where a Lease stands for every namespace with no further evidence. Without the right to
     *     list Leases everywhere, only these are looked at.
     */
    public UpstreamDetector(ApiClient api, Clock clock, List<String> trustedNamespaces) {
        this.api = api;
        this.clock = clock;
        this.trustedNamespaces = trustedNamespaces.stream().distinct().toList();
    }

    /** One for each namespace in which the operator's Lease is held, or only the trusted ones if there are any. */
    public Single<List<Running>> running(Upstream operator) {
        Single<List<Lease>> nearby = Observable.fromIterable(trustedNamespaces)
                .concatMapMaybe(namespace -> leases(operator, namespace))
                .<Lease>flatMapIterable(leases -> leases)
                .toList();
        return leases(operator, "")
                .switchIfEmpty(nearby)
                .flatMap(leases -> withReach(operator, heldIn(operator, leases)));
    }

    /** Whether a right was missing, so that finding nothing proves nothing. */
    public boolean lackedRights() {
        return !forbidden.isEmpty();
    }

    /** Completes when a Lease has changed since it was looked at, or a watch has ended and it must be looked at again. */
    public Completable leaseChanged() {
        return Completable.amb(Stream.concat(
                        Stream.of(Completable.never()),
                        listedAt.entrySet().stream().map(listed -> watch(listed.getKey(), listed.getValue())))
                .toList());
    }

    public Single<List<Webhooks>> webhooks() {
        return Observable.fromIterable(WEBHOOK_KINDS)
                .concatMapMaybe(kind -> list(Request.get(kind.path("")), kind, found -> webhooksIn(kind, found)))
                .flatMapIterable(Listed::found)
                .toList();
    }

    private Maybe<List<Lease>> leases(Upstream operator, String namespace) {
        Request request = Request.get(Kind.LEASE.path(namespace))
                .with("fieldSelector", "metadata.name=" + operator + "-leader-election");
        return list(request, Kind.LEASE, lease -> Optional.of(Lease.of(lease)))
                .doOnSuccess(listed -> listedAt.put(request, listed.version()))
                .map(Listed::found);
    }

    /** The namespaces of those that are held. */
    private List<String> heldIn(Upstream operator, List<Lease> leases) {
        Map<String, String> before = lastRenewals.getOrDefault(operator, Map.of());
        lastRenewals.put(operator, leases.stream().collect(toMap(Lease::namespace, Lease::renewed)));
        return leases.stream()
                .filter(lease -> lease.isHeld(clock.instant(), Optional.ofNullable(before.get(lease.namespace()))))
                .map(Lease::namespace)
                .toList();
    }

    /** A trusted Lease settles the matter, and must not wait for what is asked about the others. */
    private Single<List<Running>> withReach(Upstream operator, List<String> namespaces) {
        List<Running> trusted = namespaces.stream()
                .filter(trustedNamespaces::contains)
                .map(namespace -> new Running(operator, namespace, new Reach.Everywhere()))
                .toList();
        if (!trusted.isEmpty()) {
            return Single.just(trusted);
        }
        return finders.computeIfAbsent(operator, unused -> new ReachFinder(api, clock, operator.plural()))
                .of(Set.copyOf(namespaces))
                .map(reaches -> namespaces.stream()
                        .map(namespace -> new Running(operator, namespace, requireNonNull(reaches.get(namespace))))
                        .toList());
    }

    /** The first event says only that the watch is open. */
    private Completable watch(Request leases, String version) {
        Request request = leases.with("watch", "true").with("resourceVersion", version);
        return api.watch(request, Kind.LEASE).take(2).ignoreElements();
    }

    /** Empty if we have no right to it. */
    private <T> Maybe<Listed<T>> list(Request request, Kind kind, Function<ObjectNode, Optional<T>> reader) {
        Single<Listed<T>> listed = Single.defer(() -> {
            List<T> found = new ArrayList<>();
            Consumer<Received> read = item -> reader.apply(item.json()).ifPresent(found::add);
            return api.pages(request, kind, read).map(version -> new Listed<>(found, version.toString()));
        });
        return Maybe.defer(() -> forbidden.contains(request) ? Maybe.empty() : listed.toMaybe())
                .onErrorResumeNext(error -> {
                    if (!ApiException.hasCode(error, 403)) {
                        return Maybe.error(error);
                    }
                    forbidden.add(request);
                    return Maybe.empty();
                });
    }

    private static Optional<Webhooks> webhooksIn(Kind kind, ObjectNode configuration) {
        return Json.objects(configuration.path("webhooks")).stream()
                .filter(webhook -> Json.text(webhook, "/failurePolicy").equals("Fail"))
                .map(webhook -> webhook.at("/clientConfig/service"))
                .filter(service ->
                        WEBHOOK_PATH.matcher(Json.text(service, "/path")).matches())
                .findFirst()
                .map(service -> new Webhooks(
                        Json.text(service, "/path").endsWith("-rabbitmqcluster") ? Upstream.CLUSTER : Upstream.TOPOLOGY,
                        kind.ref("", Json.text(configuration, "/metadata/name")),
                        Json.text(service, "/namespace")));
    }
}
