package dev.warrener.topology.model;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.ApiException;
import dev.warrener.kube.Failures;
import dev.warrener.kube.Ref;

/** Ends the work on one resource, with what its status should say. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Standing standing;

    public Problem(Standing standing) {
        super(standing.message(), null, false, false);
        this.standing = standing;
    }

    public static Problem invalidSpec(String message) {
        return new Problem(Standing.refused("InvalidSpec", message));
    }

    public static Problem invalidName(Ref ref) {
        return invalidSpec("\"%s/%s\" is not a name that Kubernetes allows".formatted(ref.namespace(), ref.name()));
    }

    public static Problem invalidSecret(String name, String fault) {
        return new Problem(Standing.refused("InvalidSecret", "Secret " + name + " " + fault));
    }

    /** What a status can say of any failure. Only our own messages are known to hold no secret. */
    public static Standing standingOf(Throwable error) {
        if (error instanceof Problem problem) {
            return problem.standing;
        }
        if (error instanceof BrokerException) {
            return Standing.failing("BrokerUnavailable", Failures.cause(error));
        }
        if (error instanceof ApiException) {
            return Standing.failing("KubernetesError", Failures.cause(error));
        }
        return Standing.failing(
                "InternalError", "the operator failed with " + error.getClass().getSimpleName());
    }
}
