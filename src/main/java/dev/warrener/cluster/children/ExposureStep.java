package dev.warrener.cluster.children;

import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.NetworkPolicies;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.validate.ClusterSettings;
import dev.warrener.cluster.validate.ExposureChecks;
import dev.warrener.kube.apply.Desired;
import java.util.Optional;

/** Keeps the two children that limit who can reach the brokers. Each exists only while the spec asks for it. */
public final class ExposureStep {

    private ExposureStep() {}

    /**
     * Comes before the client Service is written, so that the ports which that gives up are served already.
     *
     * @param servesClients false while a restore holds the Services back
     */
    public static StepResult plan(
            Snapshot snapshot, ClusterModel model, ClusterSettings settings, boolean servesClients) {
        Optional<Desired> internal = Services.internal(model).filter(unused -> servesClients);
        return policy(snapshot, model, settings)
                .and(StepResult.from(internal, service -> ChildSync.of(snapshot, service)));
    }

    /** Comes after the client Service has got the ports back. */
    public static StepResult removeInternalService(Snapshot snapshot, ClusterModel model) {
        return ChildSync.remove(snapshot, model.names().internalService(), "the client Service has every port")
                .onlyIf(Services.internal(model).isEmpty());
    }

    private static StepResult policy(Snapshot snapshot, ClusterModel model, ClusterSettings settings) {
        if (!model.spec().networkPolicy().enabled()) {
            return ChildSync.remove(snapshot, model.names().networkPolicy(), "spec.networkPolicy turns it off");
        }
        // Validation reports a missing right.
        return ExposureChecks.mayReadPolicy(snapshot)
                ? ChildSync.of(snapshot, NetworkPolicies.of(model, settings.operatorNamespace()))
                : StepResult.NONE;
    }
}
