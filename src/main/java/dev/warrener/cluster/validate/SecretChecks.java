package dev.warrener.cluster.validate;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.Tls;
import dev.warrener.broker.Credentials;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SecretData;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether the Secrets that a spec names are there, with the keys that the pods mount. */
public final class SecretChecks {

    /** What stands for each value of a Secret that a forecast only assumes. */
    public static final String ASSUMED = "-";

    static List<Refusal> check(
            ClusterModel model, Optional<ClusterModel> lastGood, Snapshot snapshot, boolean hasStatefulSet) {
        List<Refusal> found = new ArrayList<>();
        Tls tls = model.spec().tls();
        if (tls.disableNonTLSListeners() && !model.tls()) {
            String message = "this would close every port, since TLS is off. Set spec.tls.secretName";
            found.add(new Refusal("spec.tls.disableNonTLSListeners", RefusalReasons.TLS, message));
        }
        whatIsMissing(snapshot, tls.secretName(), "tls.crt", "tls.key")
                .ifPresent(message -> found.add(new Refusal("spec.tls.secretName", RefusalReasons.TLS, message)));
        if (tls.secretName() != null) {
            whatIsMissing(snapshot, tls.caSecretName(), "ca.crt")
                    .ifPresent(message -> found.add(new Refusal("spec.tls.caSecretName", RefusalReasons.TLS, message)));
        }
        // A Secret may be made only once a pod asks for it, so its absence never holds up a first StatefulSet.
        boolean mayComeLater = !hasStatefulSet || mayBeMadeByAMount(model, lastGood);
        if (model.userSecret().isPresent() && !(mayComeLater && isAwaited(model, snapshot))) {
            String field = "spec.secretBackend.externalSecret.name";
            String name = model.spec().secretBackend().externalSecret().name();
            whatIsMissing(snapshot, name, Credentials.CONF_KEY)
                    .ifPresent(message -> found.add(new Refusal(field, RefusalReasons.CREDENTIALS, message)));
        }
        return found;
    }

    /** Volumes that are mounted already have made their Secrets, so a new name alone is a mistake. */
    private static boolean mayBeMadeByAMount(ClusterModel model, Optional<ClusterModel> lastGood) {
        boolean onlyRenamed = lastGood.filter(before -> !before.userSecret().equals(model.userSecret())
                        && before.secretsStoreVolumes().equals(model.secretsStoreVolumes()))
                .isPresent();
        return !model.secretsStoreVolumes().isEmpty() && !onlyRenamed;
    }

    /** Whether the spec names an external Secret that could exist, and does not. */
    public static boolean isAwaited(ClusterModel model, Snapshot snapshot) {
        Optional<Ref> external = model.userSecret().filter(secret -> !model.generatesUser() && isName(secret.name()));
        return external.isPresent()
                && snapshot.lookups().usersSecret(external.get()).isEmpty();
    }

    static boolean isName(String name) {
        return name.matches("[a-z0-9][a-z0-9.-]{0,252}");
    }

    static Optional<String> whatIsMissing(Snapshot snapshot, @Nullable String name, String... keys) {
        if (name == null) {
            return Optional.empty();
        }
        if (!isName(name)) {
            return Optional.of("this cannot be the name of a Secret. Give the bare name of one in this namespace");
        }
        Optional<SecretData> secret =
                snapshot.lookups().usersSecret(snapshot.names().secret(name));
        if (secret.isEmpty()) {
            return Optional.of("Secret %s does not exist in this namespace. Create it, with %s"
                    .formatted(name, String.join(" and ", keys)));
        }
        return Stream.of(keys)
                .filter(key -> secret.get().get(key).isEmpty())
                .findFirst()
                .map(key -> "Secret %s has no %s. Add that key".formatted(name, key));
    }
}
