package dev.warrener.upstream;

import static java.util.Objects.requireNonNull;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiClient;
import dev.warrener.kube.client.ApiException;
import dev.warrener.kube.client.Request;
import dev.warrener.upstream.RoleBindings.Grant;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Works out where the service accounts of a namespace may do an upstream operator's work. Anybody can write a Lease, but
 * only a namespace's own administrators, or the cluster's, can bind a role in it.
 */
final class ReachFinder {
    /** Finding a reach lists all RoleBindings, and no Lease may cause that more often than this. */
    private static final Duration KEPT_FOR = Duration.ofMinutes(1);

    private static final String PAGE_SIZE = "100";
    private static final String ALL = "";

    private final ApiClient api;
    private final Clock clock;
    private final String plural;
    private Map<String, Reach> known = Map.of();
    private Instant knownSince = Instant.EPOCH;

    /** @param plural of a kind whose status that operator writes */
    ReachFinder(ApiClient api, Clock clock, String plural) {
        this.api = api;
        this.clock = clock;
        this.plural = plural;
    }

    /** The result has an entry for each of the namespaces, and perhaps for more. */
    Single<Map<String, Reach>> of(Set<String> namespaces) {
        return Single.defer(() -> {
            if (Duration.between(knownSince, clock.instant()).abs().compareTo(KEPT_FOR) > 0) {
                known = Map.of();
            }
            if (known.keySet().containsAll(namespaces)) {
                return Single.just(known);
            }
            // Otherwise two Leases that are held alternately would each cause a new list every time.
            Set<String> homes = new HashSet<>(known.keySet());
            homes.addAll(namespaces);
            return find(homes).doOnSuccess(found -> {
                known = found;
                knownSince = clock.instant();
            });
        });
    }

    private Single<Map<String, Reach>> find(Set<String> homes) {
        Map<String, Set<String>> reached =
                homes.stream().collect(toMap(identity(), home -> new HashSet<>(Set.of(home))));
        return examine(RoleBindings.CLUSTER_ROLE_BINDING, reached)
                .andThen(Completable.defer(() -> reached.values().stream().allMatch(found -> found.contains(ALL))
                        ? Completable.complete()
                        : examine(Kind.ROLE_BINDING, reached)))
                .toSingle(() -> reachesOf(reached))
                .onErrorResumeNext(error -> ApiException.hasCode(error, 403)
                        ? Single.just(homes.stream().collect(toMap(identity(), home -> new Reach.Unknown())))
                        : Single.error(error));
    }

    private static Map<String, Reach> reachesOf(Map<String, Set<String>> reached) {
        Map<String, Reach> reaches = new HashMap<>();
        reached.forEach((home, namespaces) ->
                reaches.put(home, namespaces.contains(ALL) ? new Reach.Everywhere() : new Reach.Only(namespaces)));
        return reaches;
    }

    /** Adds, for each home, the namespaces that bindings of the kind open to it. */
    private Completable examine(Kind kind, Map<String, Set<String>> reached) {
        RoleBindings bindings = new RoleBindings(reached.keySet());
        Map<Ref, Single<Boolean>> roles = new HashMap<>();
        BiConsumer<String, Set<String>> open = (namespace, homes) ->
                homes.forEach(home -> requireNonNull(reached.get(home)).add(namespace));
        Request request = Request.get(kind.path(ALL)).with("limit", PAGE_SIZE);
        Completable listed =
                api.pages(request, kind, item -> bindings.add(item.json())).ignoreElement();
        return listed.andThen(Completable.defer(() -> {
            bindings.unexamined().forEach(open);
            return Observable.fromIterable(bindings.holders().entrySet()).concatMapCompletable(held -> {
                Grant grant = held.getKey();
                return roles.computeIfAbsent(grant.role(), role -> allows(role).cache())
                        .onErrorResumeNext(error -> assumeAllowed(error, grant))
                        .filter(allowed -> allowed)
                        .doOnSuccess(allowed -> open.accept(grant.namespace(), held.getValue()))
                        .ignoreElement();
            });
        }));
    }

    /** A role that cannot be read may allow anything, and that must trouble only the namespace which binds it. */
    private static Single<Boolean> assumeAllowed(Throwable error, Grant grant) {
        return grant.namespace().equals(ALL) || ApiException.hasCode(error, 403)
                ? Single.error(error)
                : Single.just(true);
    }

    private Single<Boolean> allows(Ref role) {
        return api.readOrSetAside(role)
                .map(found -> found.filter(object ->
                                object.setAside().isPresent() || RoleBindings.allowsStatusOf(plural, object.tree()))
                        .isPresent());
    }
}
