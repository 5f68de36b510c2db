package dev.warrener.topology.tenant;

import static java.util.function.Predicate.not;

import dev.warrener.kube.Json;
import dev.warrener.topology.kinds.TopologyKinds;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ObjectKey;
import dev.warrener.topology.model.ObjectType;
import dev.warrener.topology.model.Observed;
import dev.warrener.topology.model.ReadyState;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Rotation;
import dev.warrener.topology.model.Tenant;
import dev.warrener.topology.model.Tenants;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The rules on whose users a resource may name. They need the users' rows, since a tag in the broker says whose each is. */
public record UserRules(Tenants tenants, String brokerId, Observed observed) {
    /** On a User or a permission of another namespace: the tenant whose user it is meant for. */
    private static final String FOR_TENANT = "warrener.dev/for-tenant";

    /** A change of this annotation is an edit of the resource. */
    public static Optional<String> meantFor(Resource resource) {
        return resource.object().meta().annotation(FOR_TENANT).map(String::strip);
    }

    /** Is given the other resources that claim the declared object. */
    public Optional<ReadyState> refusalOf(Resource resource, Declaration declaration, List<Resource> otherOwners) {
        ObjectKey object = declaration.key();
        if (!object.type().isAboutUsers()) {
            return Optional.empty();
        }
        Optional<Tenant> tenant = tenants.named(resource.namespace());
        if (tenant.isEmpty()) {
            return ofOutsider(resource, object);
        }
        Optional<String> broken = object.type() == ObjectType.USERS
                ? ofUser(tenant.get(), resource, declaration, otherOwners)
                : ofPermission(tenant.get(), declaration);
        return broken.map(rule -> new SpecRules(tenant.get()).refusal("UserNotOwned", rule));
    }

    private Optional<String> ofUser(
            Tenant tenant, Resource resource, Declaration declaration, List<Resource> otherOwners) {
        ObjectKey user = declaration.key();
        boolean isClaimed = otherOwners.stream()
                .anyMatch(other -> tenants.named(other.namespace()).isEmpty());
        if (observed.row(user).isEmpty() && isForeign(tenant, Rotation.twinOf(user))) {
            return Optional.of("may not take the name that %s needs for its rotation. Choose another"
                    .formatted(Rotation.twinOf(user)));
        }
        return declaration.objects().stream()
                .filter(each -> observed.row(each).filter(tenant::hasUser).isEmpty())
                .filter(each -> isClaimed
                        || observed.row(each)
                                .filter(row -> !heldBeforeConfinement(resource, each, row))
                                .isPresent())
                .findFirst()
                .map("may not take over the %s, which it did not create. Choose another name"::formatted);
    }

    private Optional<String> ofPermission(Tenant tenant, Declaration declaration) {
        return declaration.objects().stream()
                .map(permission -> ObjectType.USERS.of(permission.name()))
                .filter(user -> isForeign(tenant, user))
                .findFirst()
                .map("may give permissions only to its own users, and the %s is not one"::formatted);
    }

    private boolean isForeign(Tenant tenant, ObjectKey user) {
        return observed.row(user).filter(not(tenant::hasUser)).isPresent();
    }

    /**
     * A namespace that becomes a tenant keeps the users that it had. The status must prove that at this very broker: a
     * tenant can have a User of any name become Ready at a broker of its own.
     */
    private boolean heldBeforeConfinement(Resource resource, ObjectKey user, JsonNode row) {
        JsonNode status = resource.status();
        String held = Json.text(status, "/username");
        return Tenant.ownerOf(row).isEmpty()
                && !status.path("confined").asBoolean(false)
                && List.of(held, Json.text(status, TopologyKinds.OTHER_USERNAME))
                        .contains(user.name())
                && resource.claims()
                        .on(ObjectType.USERS.of(held))
                        .filter(claim -> claim.brokerId().equals(brokerId))
                        .isPresent();
    }

    /** A tenant can make a user of any free name, and must not get what was meant for another user of that name. */
    private Optional<ReadyState> ofOutsider(Resource resource, ObjectKey object) {
        ObjectKey user = ObjectType.USERS.of(object.name());
        String message =
                "the %1$s belongs to the tenant %2$s. If this resource is meant for that tenant's user, annotate it with %3$s=%2$s";
        return observed.row(user)
                .flatMap(Tenant::ownerOf)
                .filter(owner -> !owner.equals(resource.namespace())
                        && !meantFor(resource).equals(Optional.of(owner)))
                .filter(owner -> !isHarmless(resource, object, owner))
                .map(owner -> ReadyState.refused("UserOfTenant", message.formatted(user, owner, FOR_TENANT)));
    }

    /** A User that has the tenant's tag, as an exported one does, says whose it is. */
    private boolean isHarmless(Resource resource, ObjectKey object, String owner) {
        return object.type() == ObjectType.USERS
                ? Tenant.ownerOf(resource.object().at("/spec")).equals(Optional.of(owner))
                : observed.row(object).isPresent()
                        || tenants.named(owner)
                                .filter(tenant -> tenant.mayHold(object))
                                .isPresent();
    }
}
