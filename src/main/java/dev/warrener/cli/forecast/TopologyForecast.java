package dev.warrener.cli.forecast;

import dev.warrener.broker.Credentials;
import dev.warrener.cli.forecast.Forecast.BrokerChange;
import dev.warrener.cli.forecast.Forecast.Effect;
import dev.warrener.cli.input.Input;
import dev.warrener.cli.inspect.BrokerInspector;
import dev.warrener.cli.inspect.KnownInputs;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.client.ApiException;
import dev.warrener.topology.access.BrokerResolver;
import dev.warrener.topology.access.Target;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.Drift;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.Problem;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.Tenants;
import dev.warrener.topology.stream.SuperStreams;
import dev.warrener.topology.tenant.Quota;
import dev.warrener.topology.tenant.SpecRules;
import dev.warrener.topology.tenant.UserRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Says what applying a topology resource would do in its broker, by the operator's own declarations and tenant rules. */
public final class TopologyForecast {
    /** Stands for a name that the operator has yet to draw. */
    private static final String GENERATED = "(generated for User %s)";

    private record Counted(Ref broker, String namespace, ObjectType type) {}

    private final Surroundings surroundings;
    private final List<KubeObject> input;
    private final Map<Counted, Optional<Quota>> quotas = new HashMap<>();
    private @Nullable Map<ObjectKey, Set<Ref>> brokersOfPlanned;

    /** @param input the resources that are applied */
    public TopologyForecast(Surroundings surroundings, List<Input.Resource> input) {
        this.surroundings = surroundings;
        this.input = input.stream()
                .map(resource -> KubeObject.of(
                        resource.ref().kind(),
                        KubectlApply.locally(resource.ref(), resource.completed(), Optional.empty())))
                .toList();
    }

    /** Takes the resource as it would be stored. */
    Findings ofApplying(KubeObject object) {
        Findings findings = new Findings();
        resourcesOf(object).forEach(resource -> findings.collect(() -> compare(resource, findings)));
        return findings;
    }

    /** Whether a resource of the input stands for the object in that broker. */
    boolean isPlanned(Ref broker, ObjectKey object) {
        if (brokersOfPlanned == null) {
            Map<ObjectKey, Set<Ref>> index = new HashMap<>();
            input.stream()
                    .flatMap(TopologyForecast::resourcesOf)
                    .forEach(resource -> resource.named()
                            .or(() -> keyOf(resource))
                            .ifPresent(key -> index.computeIfAbsent(key, unused -> new HashSet<>())
                                    .add(resource.broker())));
            brokersOfPlanned = index;
        }
        return brokersOfPlanned.getOrDefault(object, Set.of()).contains(broker);
    }

    private static Stream<Resource> resourcesOf(KubeObject object) {
        boolean isStream = object.ref().kind().equals(TopologyKinds.SUPER_STREAM)
                && SuperStreams.flawOf(object).isEmpty();
        return (isStream ? SuperStreams.plannedPartsOf(object).stream() : Stream.of(object))
                .flatMap(part -> TopologyKinds.of(part.ref().kind()).map(kind -> Resource.of(kind, part)).stream())
                .filter(resource -> resource.flaw().isEmpty());
    }

    private void compare(Resource resource, Findings findings) {
        Optional<Target.Present> target = surroundings.target(resource.broker());
        Tenants tenants = target.map(Target.Present::tenants).orElse(Tenants.NONE);
        Optional<Tenant> tenant = tenants.named(resource.namespace());
        refuse(target.flatMap(found -> found.denialFor(resource.namespace())).map(Target.Denial::state));
        refuse(tenant.flatMap(found -> new SpecRules(found).refusalOf(resource)));

        Optional<BrokerInspector> broker = surroundings.broker(resource.broker());
        if (broker.isEmpty() && (tenant.isEmpty() || lacksSecretOffline(resource))) {
            return;
        }
        Declaration declaration = declarationOf(resource, surroundings.operatorsLogin(resource.broker()), tenants);
        refuse(tenant.flatMap(found -> new SpecRules(found).refusalOf(resource, declaration)));
        if (broker.isPresent()) {
            refuse(new UserRules(tenants, BrokerResolver.brokerIdOf(resource.broker()), broker.get())
                    .refusalOf(resource, declaration, List.of()));
            compare(resource, declaration, broker.get(), tenant, findings);
            resource.held().stream()
                    .filter(object ->
                            !declaration.objects().contains(object) && tenants.mayHold(resource.namespace(), object))
                    .forEach(object -> findings.changes.add(BrokerChange.of(Effect.DELETE, object, "it is replaced")));
        }
    }

    private void compare(
            Resource resource,
            Declaration declaration,
            BrokerInspector broker,
            Optional<Tenant> tenant,
            Findings findings) {
        ObjectKey object = declaration.key();
        // What is in a vhost that does not exist yet cannot be asked for.
        Observed observed =
                key -> key.vhost().filter(vhost -> broker.row(vhost).isEmpty()).isPresent()
                        ? Optional.empty()
                        : broker.row(key);
        for (ObjectKey needed : object.needs()) {
            if (!needed.isStandardExchange()
                    && !isPlanned(resource.broker(), needed)
                    && observed.row(needed).isEmpty()) {
                throw Problem.waiting("DependencyMissing", "waiting for " + needed);
            }
        }
        boolean exists = observed.row(object).isPresent();
        Drift drift =
                declaration.drift().apply(resource.declared() ? new Observed.WithKnownPassword(observed) : observed);
        if (drift.calls().isEmpty()) {
            if (resource.held().isEmpty()
                    && resource.object().meta().controller().isEmpty()) {
                findings.changes.add(BrokerChange.of(Effect.NONE, object, "it exists already, and is adopted"));
            }
        } else if (exists && !object.type().isEditable()) {
            throw Problem.refused("BrokerRefused", object + " exists and cannot be changed: " + drift.summary());
        } else if (exists) {
            findings.changes.add(BrokerChange.of(Effect.UPDATE, object, drift.summary()));
        } else if (resource.currentRun().isEmpty()) {
            refuse(tenant.flatMap(found -> quota(resource, found, broker))
                    .flatMap(quota -> quota.admit(resource, object)));
            findings.changes.add(BrokerChange.of(Effect.CREATE, object, ""));
        }
    }

    private Optional<Quota> quota(Resource resource, Tenant tenant, BrokerInspector broker) {
        ObjectType type = resource.kind().type();
        return quotas.computeIfAbsent(new Counted(resource.broker(), resource.namespace(), type), unused -> {
            Optional<Quota> quota = Quota.of(tenant, type);
            quota.ifPresent(empty -> broker.read(type.listing(), empty::count));
            return quota;
        });
    }

    /** Offline, a Secret that is not in the input is taken to exist, and nothing is known of it. */
    private boolean lacksSecretOffline(Resource resource) {
        return surroundings.isOffline() && keyOf(resource).isEmpty();
    }

    private Optional<ObjectKey> keyOf(Resource resource) {
        try {
            Resource stored = surroundings
                    .find(resource.ref())
                    .map(found -> Resource.of(resource.kind(), found))
                    .orElse(resource);
            return Optional.of(
                    declarationOf(stored, Optional.empty(), Tenants.NONE).key());
        } catch (Problem | ApiException unknown) {
            // The resource's own forecast says why.
            return Optional.empty();
        }
    }

    private Declaration declarationOf(Resource resource, Optional<Credentials> login, Tenants tenants) {
        boolean isNewUser = resource.kind().equals(TopologyKinds.USER)
                && Json.text(resource.status(), "/username").isEmpty();
        Resource named = isNewUser
                ? Resource.of(
                        resource.kind(),
                        withUsername(
                                resource.object(),
                                GENERATED.formatted(resource.ref().name())))
                : resource;
        return new KnownInputs(named, login.orElse(Credentials.NONE), tenants, this::findInput).declaration();
    }

    /** A User is given with the name that its status would get. */
    private Optional<KubeObject> findInput(Ref ref) {
        return surroundings
                .find(ref)
                .map(found -> ref.kind().equals(TopologyKinds.USER.kind())
                        ? keyOf(Resource.of(TopologyKinds.USER, found))
                                .map(user -> withUsername(found, user.name()))
                                .orElse(found)
                        : found);
    }

    private static KubeObject withUsername(KubeObject user, String name) {
        ObjectNode status = user.status() instanceof ObjectNode stored ? stored : Json.object();
        return user.withStatus(status.put("username", name));
    }

    private static void refuse(Optional<ReadyState> refusal) {
        if (refusal.isPresent()) {
            throw new Problem(refusal.get());
        }
    }
}
