package dev.warrener.topology.apply;

import dev.warrener.kube.Json;
import dev.warrener.topology.model.Declaration;
import dev.warrener.topology.model.ManagedObjects;
import dev.warrener.topology.model.Resource;
import dev.warrener.topology.model.Values;
import dev.warrener.topology.ownership.OwnerLookup;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Tells that a user still has the password that was set, on a broker that does not show its hash. Both forms change
 * with the user, the broker, and whatever an older claimant has set.
 *
 * @param stored goes into the resource's annotation, so it is made from the Secret's version and from none of its values
 * @param remembered is made from the values and stays in memory; it spares a write when only the Secret's metadata changes
 */
public record PasswordFingerprint(
        String stored, String remembered, Declaration declaration, Optional<Resource> primaryOwner) {
    /** Empty for a declaration that is not a user's. */
    static Optional<PasswordFingerprint> of(Declaration declaration, String brokerId, Optional<Resource> primaryOwner) {
        String setByElder = primaryOwner
                .map(other -> other.object().meta().uid()
                        + other.managed().flatMap(ManagedObjects::password).orElse(""))
                .orElse("");
        Function<String, String> digest =
                password -> Json.digest(Json.trees(List.of(declaration.key().name(), brokerId, setByElder, password)));
        return declaration
                .passwordFrom()
                .map(version -> new PasswordFingerprint(
                        digest.apply(version), digest.apply(declaration.inputs()), declaration, primaryOwner));
    }

    /** Where the broker shows the hash, a first note is not worth a write of its own. */
    static boolean isWorthStoring(Resource resource, Decision verdict, Optional<JsonNode> row) {
        return verdict instanceof Decision.Write
                || !resource.declared()
                || resource.managed().flatMap(ManagedObjects::password).isPresent()
                || row.filter(Values::showsPassword).isEmpty();
    }

    boolean holdsFor(Resource resource, OwnerLookup owners) {
        boolean isNoted = resource.managed().flatMap(ManagedObjects::password).equals(Optional.of(stored))
                || owners.memoOf(resource).password.equals(Optional.of(remembered));
        boolean elderSetTheSame = primaryOwner
                .flatMap(other -> owners.memoOf(other).agreedInputs)
                .equals(Optional.of(declaration.inputs()));
        // While a resource has no access, a younger claimant may set another password.
        return elderSetTheSame || (isNoted && !resource.claims().lostAccessTo(declaration.key()));
    }

    @Override
    public String toString() {
        return "PasswordNote[hidden]";
    }
}
