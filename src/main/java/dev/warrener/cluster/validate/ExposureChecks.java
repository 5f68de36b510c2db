package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import dev.warrener.cluster.observe.Lookup;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.Protocol;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Json;
import dev.warrener.kube.Ref;
import dev.warrener.limit.Excerpt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Checks the fields that limit who can reach the brokers. */
public final class ExposureChecks {

    private static final String POLICY = "spec.networkPolicy";
    private static final int LONGEST_NAMES = 500;

    private static final Function<ClusterModel, List<Refusal>> PORT_PROBLEMS =
            RenderCache.cached(ExposureChecks::ports);

    private ExposureChecks() {}

    static List<Refusal> check(ClusterModel model, Snapshot snapshot) {
        List<Refusal> found = new ArrayList<>(PORT_PROBLEMS.apply(model));
        Services.internal(model)
                .ifPresent(service -> found.addAll(takenName(snapshot, service.ref(), "spec.service.ports")));
        if (model.spec().networkPolicy().enabled()) {
            String message =
                    "the operator may not list NetworkPolicies. Give it the rights of this release, or remove the field";
            found.addAll(
                    mayReadPolicy(snapshot)
                            ? takenName(snapshot, model.names().networkPolicy(), POLICY)
                            : List.of(new Refusal(POLICY, RefusalReasons.RIGHTS, message)));
        }
        return found;
    }

    public static boolean mayReadPolicy(Snapshot snapshot) {
        Ref policy = snapshot.names().networkPolicy();
        Lookup.Search search =
                new Lookup.Search(policy.kind(), policy.namespace(), "", "metadata.name=" + policy.name());
        return snapshot.cached(policy).isPresent()
                || snapshot.lookups().search(search).isPresent();
    }

    /** Found here, and not when the child is written, so that the Service is not opened up without it. */
    private static List<Refusal> takenName(Snapshot snapshot, Ref child, String field) {
        String message = child.label() + " belongs to someone else, and is left alone. Delete it, or remove the field";
        return ChildSync.whyUnavailable(snapshot, child).stream()
                .flatMap(objection -> objection.refusals().stream())
                .map(taken -> new Refusal(field, taken.reason(), message))
                .toList();
    }

    /** A protocol that is off may be listed, so that the list need not change with the plugins or with TLS. */
    private static List<Refusal> ports(ClusterModel model) {
        List<String> chosen = model.spec().service().ports();
        if (chosen.isEmpty()) {
            return List.of();
        }
        List<String> offered = Services.allPorts(model).stream()
                .map(port -> Json.text(port, "/name"))
                .toList();
        Optional<String> problem = chosen.stream()
                .filter(name -> !offered.contains(name) && !Protocol.isPortName(name))
                .findFirst()
                .map(name -> "there is no port named \"" + Excerpt.of(name, LONGEST_NAMES) + "\"")
                .or(() -> Optional.of("none of these ports is open")
                        .filter(unused -> Collections.disjoint(chosen, offered)));
        String choices = ". Choose from: " + Excerpt.of(String.join(", ", offered), LONGEST_NAMES);
        return problem.map(text -> SpecChecks.invalid("spec.service.ports", text + choices)).stream()
                .toList();
    }
}
