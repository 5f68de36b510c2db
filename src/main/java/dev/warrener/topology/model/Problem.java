package dev.warrener.topology.model;

import dev.warrener.broker.BrokerException;
import dev.warrener.kube.Failures;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.SetAside;
import dev.warrener.kube.client.ApiException;
import dev.warrener.limit.TooLargeException;

/** Ends the reconcile of one resource, and carries what its status should say. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient ReadyState state;

    public Problem(ReadyState state) {
        super(state.message(), null, false, false);
        this.state = state;
    }

    public static Problem waiting(String cause, String message) {
        return new Problem(ReadyState.waiting(cause, message));
    }

    public static Problem failing(String cause, String message) {
        return new Problem(ReadyState.failing(cause, message));
    }

    public static Problem refused(String cause, String message) {
        return new Problem(ReadyState.refused(cause, message));
    }

    public static Problem kubernetes(String message) {
        return failing("KubernetesError", message);
    }

    public static Problem invalidSpec(String message) {
        return refused("InvalidSpec", message);
    }

    public static Problem invalidName(Ref ref) {
        return invalidSpec("\"%s/%s\" is not a name that Kubernetes allows".formatted(ref.namespace(), ref.name()));
    }

    public static Problem invalidSecret(String name, String fault) {
        return refused("InvalidSecret", "Secret " + name + " " + fault);
    }

    /** Throws if the object has been set aside, since what is left of it would mislead. */
    public static void requireWhole(KubeObject object) {
        object.setAside().ifPresent(why -> {
            throw refused(why.reason(), why.about(object.ref()));
        });
    }

    /** The problem of a step that must know every resource in the namespace, when the caches have dropped some. */
    public static Problem incomplete(String namespace) {
        String message = "not every resource of the namespace %s is known: %s";
        return failing(SetAside.OVER_SHARE.reason(), message.formatted(namespace, SetAside.OVER_SHARE.message()));
    }

    /** The state to report for any failure. Only our own messages are known to hold no secret. */
    public static ReadyState stateOf(Throwable error) {
        if (error instanceof Problem problem) {
            return problem.state;
        }
        if (error instanceof BrokerException) {
            return ReadyState.failing("BrokerUnavailable", Failures.cause(error));
        }
        if (error instanceof TooLargeException) {
            return ReadyState.failing(SetAside.OVER_SHARE.reason(), Failures.cause(error));
        }
        if (error instanceof ApiException) {
            return ReadyState.failing("KubernetesError", Failures.cause(error));
        }
        return ReadyState.failing(
                "InternalError", "the operator failed with " + error.getClass().getSimpleName());
    }
}
