package dev.warrener.job;

import dev.warrener.api.backup.Repository;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SecretData;
import dev.warrener.limit.Excerpt;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a Job gets at a repository.
 *
 * @param secret the repository's Secret; empty if it names none, or if that does not exist
 */
public record ResticAccess(String image, Repository repository, Optional<KubeObject> secret, boolean readOnly) {
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("(?<=://)\\S+@");
    private static final int SHORTEST_SECRET = 4;
    private static final int LONGEST_MESSAGE = 900;
    private static final Set<String> NOT_SECRET = Set.of("RESTIC_REPOSITORY", "AWS_DEFAULT_REGION", "AWS_REGION");

    /** What the operator knows to say of the failures that the scripts name. */
    private static final Map<String, String> EXPLANATIONS = Map.of(
            "WrongPassword", "RESTIC_PASSWORD does not open the repository",
            "NoRepository", "There is no repository at that address",
            "RepositoryLocked", "Another restic has locked the repository. If none runs, use restic unlock",
            "StoreFull", "The store is full. Make room in it",
            "StoreAccessDenied", "The store refuses access. Check its keys in the Secret",
            "StoreUnreachable", "The store cannot be reached",
            "StoreFailed", "restic has failed",
            "BackupDamaged", "Data in the repository is missing or damaged. restic check --read-data says which");

    /** What keeps a Job from starting, as far as the Secret shows. */
    public Optional<JobFailure> problem() {
        String name = repository.secretName();
        if (name == null) {
            return failure("InvalidRepository", "The repository has neither a secretName nor a claimName")
                    .filter(unused -> repository.claimName() == null);
        }
        if (secret.isEmpty()) {
            return failure("SecretNotFound", "The repository's Secret " + name + " does not exist. Create it");
        }
        SecretData data = SecretData.of(secret.get());
        Stream<String> needed =
                Stream.of("RESTIC_PASSWORD", "RESTIC_REPOSITORY").limit(repository.claimName() == null ? 2 : 1);
        Optional<String> missing = needed.filter(
                        key -> data.get(key).or(() -> data.get(key + "_FILE")).isEmpty())
                .findFirst();
        if (missing.isPresent()) {
            return failure("InvalidRepository", "Secret %s has no %s. Add that key".formatted(name, missing.get()));
        }
        // restic takes such an address for a folder, and the Job's own folders end with it.
        boolean isFolder = data.get("RESTIC_REPOSITORY")
                .filter(address -> !address.matches("(?s)[\\s\\uFEFF]*(?!local:|https?:)[a-z0-9]+:.*"))
                .isPresent();
        String message =
                "RESTIC_REPOSITORY in Secret %s does not start with the kind of store, such as s3:. Correct it,"
                        + " or use claimName for a volume";
        return failure("InvalidRepository", message.formatted(name))
                .filter(unused -> isFolder && repository.claimName() == null);
    }

    /** A Job's failure in words that are fit for a status. */
    public JobFailure explain(JobFailure failure) {
        String said = failure.message();
        for (var entry : secret.map(SecretData::of)
                .map(SecretData::values)
                .orElse(Map.of())
                .entrySet()) {
            String value = entry.getValue().strip();
            if (!NOT_SECRET.contains(entry.getKey()) && value.length() >= SHORTEST_SECRET) {
                said = said.replace(value, "***");
            }
        }
        said = Excerpt.of(PASSWORD_IN_URL.matcher(said).replaceAll("***@"), LONGEST_MESSAGE);
        String explanation = EXPLANATIONS.get(failure.reason());
        String quote = said.isEmpty() ? "" : " (restic: " + said + ")";
        return new JobFailure(failure.reason(), explanation == null ? said : explanation + quote);
    }

    /** The repository's address, without the password that it may have. */
    public String address() {
        String address = secret.map(SecretData::of)
                .flatMap(data -> data.get("RESTIC_REPOSITORY"))
                .orElse("");
        return PASSWORD_IN_URL.matcher(address).replaceAll("");
    }

    String secretVersion() {
        return secret.map(found -> Long.toString(found.meta().resourceVersion()))
                .orElse("");
    }

    private static Optional<JobFailure> failure(String reason, String message) {
        return Optional.of(new JobFailure(reason, message));
    }
}
