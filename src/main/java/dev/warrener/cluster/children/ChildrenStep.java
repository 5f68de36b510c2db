package dev.warrener.cluster.children;

import dev.warrener.broker.Version;
import dev.warrener.cluster.credentials.SecretsStep;
import dev.warrener.cluster.membership.ScalingStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PeerDiscovery;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.ChildSync;
import dev.warrener.cluster.step.StepResult;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Desired;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps the children as they are rendered, but for the StatefulSet and those of {@link ExposureStep}.
 *
 * @param servesClients false while a restore holds the client Service back
 */
public record ChildrenStep(Snapshot snapshot, ClusterModel model, boolean servesClients) {
    private static final Function<ClusterModel, Desired> PLUGINS = RenderCache.cached(ConfigMaps::plugins);
    private static final Function<ClusterModel, Desired> SERVICE_ACCOUNT =
            RenderCache.cached(PeerDiscovery::serviceAccount);
    private static final Function<ClusterModel, List<Desired>> DISCOVERY_RIGHTS =
            RenderCache.cached(model -> List.of(PeerDiscovery.role(model), PeerDiscovery.roleBinding(model)));
    private static final Function<ClusterModel, List<String>> PINNED_NODE_PORTS =
            RenderCache.cached(model -> Services.client(model).body().findValuesAsString("nodePort"));

    /** The value is whether everything that the pods need is in place. */
    public StepResult.With<Boolean> plan(TemplateChoice template, Optional<Pods> pods, boolean specCanRun) {
        Names names = model.names();
        StepResult services =
                sync(Services.headless(model)).and(servesClients ? sync(Services.client(model)) : StepResult.NONE);
        // In a new cluster, a refused field might yet say what the default user is.
        StepResult.With<Boolean> secrets = new SecretsStep(snapshot, model).plan(specCanRun || pods.isPresent());
        Desired serverConf = template.serverConf(ScalingStep.sizeHint(snapshot, model, pods));
        List<Desired> forPods = new ArrayList<>(List.of(pluginsWithMarker(), serverConf, SERVICE_ACCOUNT.apply(model)));
        StepResult removals = StepResult.NONE;
        if (needsDiscoveryRights()) {
            forPods.addAll(DISCOVERY_RIGHTS.apply(model));
        } else {
            removals = StepResult.all(Stream.of(names.roleBinding(), names.role())
                    .map(ref -> ChildSync.remove(snapshot, ref, "brokers from 4.1 on do not need it")));
        }
        StepResult synced = StepResult.all(forPods.stream().map(this::sync));
        StepResult result =
                services.and(secrets.result(), synced, removals, DisruptionBudgetStep.plan(snapshot, model, pods));
        boolean inPlace = forPods.stream().map(Desired::ref).allMatch(synced::isInPlace);
        return result.inOneBatch().with(inPlace && secrets.value() && services.isInPlace(names.headlessService()));
    }

    /**
     * Comes before the spec is stored as good. A dry run does not check a nodePort's range, so only the real write can
     * show whether a newly pinned port is within it.
     */
    public StepResult pinNodePorts() {
        List<String> pinned = PINNED_NODE_PORTS.apply(model);
        if (pinned.isEmpty() || !servesClients) {
            return StepResult.NONE;
        }
        List<String> held = snapshot.child(model.names().clientService())
                .map(live -> live.tree().findValuesAsString("nodePort"))
                .orElse(List.of());
        return held.containsAll(pinned) ? StepResult.NONE : sync(Services.client(model));
    }

    private StepResult sync(Desired desired) {
        return ChildSync.of(snapshot, desired);
    }

    /** A new list and the marker that running nodes lack it are one write, so that a crash cannot part them. */
    private Desired pluginsWithMarker() {
        Desired desired = PLUGINS.apply(model);
        Optional<KubeObject> live = snapshot.child(desired.ref());
        String list = "/data/" + ConfigMaps.PLUGINS_KEY;
        boolean listChanges = live.filter(
                        present -> present.tree().at(list).equals(desired.body().at(list)))
                .isEmpty();
        Optional<String> marker = listChanges && !snapshot.pods().isEmpty()
                ? Optional.of(snapshot.now().toString())
                : live.flatMap(present -> present.meta().annotation(Annotations.PLUGINS_UPDATED));
        return marker.map(time -> desired.withMarker(Annotations.PLUGINS_UPDATED, time))
                .orElse(desired);
    }

    /** Until the brokers have said which version they run, the image's tag decides, but it never takes rights away. */
    private boolean needsDiscoveryRights() {
        Optional<Version> version = snapshot.annotation(Annotations.VERSION).flatMap(Version::parse);
        if (version.isEmpty() && snapshot.cached(model.names().role()).isEmpty()) {
            version = Version.ofImage(model.brokerImage()).filter(tag -> !tag.isUnknown());
        }
        return version.isEmpty() || !version.get().isAtLeast(PeerDiscovery.NEEDS_NO_RIGHTS_FROM);
    }
}
