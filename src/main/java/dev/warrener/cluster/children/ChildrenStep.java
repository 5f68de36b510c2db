package dev.warrener.cluster.children;

import dev.warrener.api.Refusal;
import dev.warrener.broker.Version;
import dev.warrener.cluster.credentials.GeneratedSecrets;
import dev.warrener.cluster.membership.ScalingStep;
import dev.warrener.cluster.observe.Annotations;
import dev.warrener.cluster.observe.Inquiry;
import dev.warrener.cluster.observe.Ownership;
import dev.warrener.cluster.observe.Pods;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.plan.Draft;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.ConfigMaps;
import dev.warrener.cluster.render.DisruptionBudget;
import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PeerDiscovery;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.step.Action;
import dev.warrener.cluster.step.RefusalReasons;
import dev.warrener.cluster.step.StatusReason;
import dev.warrener.cluster.template.LabelSelectors;
import dev.warrener.cluster.template.TemplateChoice;
import dev.warrener.kube.Applied;
import dev.warrener.kube.Desired;
import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.kube.Ref;
import dev.warrener.kube.Sync;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;

/** Brings the children in line with the blueprint. */
public final class ChildrenStep {
    private static final Duration LOOK_AT_FOREIGN_AGAIN = Duration.ofMinutes(1);

    private final Draft draft;
    private final Inquiry inquiry;
    private final ClusterModel model;
    private final Names names;

    public ChildrenStep(Draft draft, ClusterModel model) {
        this.draft = draft;
        this.inquiry = draft.inquiry();
        this.model = model;
        this.names = model.names();
    }

    /**
     * Plans all but the StatefulSet, and returns whether everything that pods need is in place.
     *
     * @param credentialsSettled false while a refused field might yet say what the default user is
     */
    public boolean planSupporting(TemplateChoice template, boolean credentialsSettled) {
        List<Action> actions = new ArrayList<>();
        boolean inPlace = sync(Services.headless(model), actions);
        sync(Services.client(model), actions);

        inPlace &= syncSecrets(credentialsSettled, actions);
        inPlace &= sync(pluginsWithMarker(), actions);
        int sizeHint = ScalingStep.sizeHint(draft.snapshot(), model, inquiry.child(names.statefulSet()));
        inPlace &= sync(template.serverConf(sizeHint), actions);
        inPlace &= sync(model.once(PeerDiscovery::serviceAccount), actions);
        if (needsDiscoveryRights()) {
            inPlace &= sync(model.once(PeerDiscovery::role), actions);
            inPlace &= sync(model.once(PeerDiscovery::roleBinding), actions);
        } else {
            Stream.of(names.roleBinding(), names.role())
                    .forEach(ref -> remove(ref, "brokers from 4.1 on do not need it", actions));
        }
        Optional<Pods> pods = inquiry.child(names.statefulSet()).map(found -> Pods.of(draft.snapshot(), found));
        reasonForNoBudget(pods)
                .ifPresentOrElse(
                        reason -> remove(names.disruptionBudget(), reason, actions), () -> sync(budget(pods), actions));
        draft.step(actions);
        return inPlace;
    }

    public void makeSecrets() {
        List<Action> actions = new ArrayList<>();
        syncSecrets(true, actions);
        draft.step(actions);
    }

    /**
     * This comes before the spec is stored as good. A dry run does not check a nodePort's range, so only
     * the real write can show whether a newly pinned one is.
     */
    public void claimNodePorts() {
        Desired service = Services.client(model);
        List<String> pinned = model.once(unused -> service.body().findValuesAsString("nodePort"));
        if (pinned.isEmpty()) {
            return;
        }
        List<String> held = inquiry.child(service.ref())
                .map(live -> live.tree().findValuesAsString("nodePort"))
                .orElse(List.of());
        if (!held.containsAll(pinned)) {
            List<Action> actions = new ArrayList<>();
            sync(service, actions);
            draft.step(actions);
        }
    }

    /** Returns whether the StatefulSet is as it should be. */
    public boolean planStatefulSet(Desired statefulSet) {
        List<Action> actions = new ArrayList<>();
        boolean inPlace = sync(statefulSet, actions);
        draft.step(actions);
        return inPlace;
    }

    private boolean syncSecrets(boolean credentialsSettled, List<Action> actions) {
        GeneratedSecrets secrets = new GeneratedSecrets(draft, model);
        boolean inPlace = syncSecret(names.cookie(), secrets::cookie, actions);
        if (model.generatesUser() && credentialsSettled) {
            inPlace &= syncSecret(names.defaultUser(), secrets::defaultUser, actions);
        }
        return inPlace;
    }

    private boolean syncSecret(
            Ref ref, Function<Optional<KubeObject>, Optional<Desired>> render, List<Action> actions) {
        Optional<Desired> desired = isAvailable(ref) ? render.apply(inquiry.child(ref)) : Optional.empty();
        if (desired.isEmpty()) {
            // Whoever puts it right will not think of our label, so it is followed by name.
            inquiry.usersSecret(ref);
        }
        boolean inPlace = desired.filter(secret -> sync(secret, actions)).isPresent();
        if (inPlace && model.claimsOutliveCluster()) {
            inquiry.child(ref).filter(this::isOurs).map(this::disown).ifPresent(actions::add);
        }
        return inPlace;
    }

    /** An apply does not remove a reference that the upstream operator has set. */
    private Action disown(KubeObject secret) {
        ArrayNode owners = secret.tree().withArray("/metadata/ownerReferences");
        owners.removeIf(
                owner -> Json.text(owner, "/uid").equals(model.meta().uid()));
        return new Action.PatchMetadata(
                secret, Json.object().set("ownerReferences", owners), "it must last as long as the retained claims");
    }

    /** Adds the write that a child needs, if any, and returns whether it is in place already. */
    private boolean sync(Desired desired, List<Action> actions) {
        Ref ref = desired.ref();
        if (!isAvailable(ref)) {
            return false;
        }
        draft.ownKeys.addAll(desired.metadataKeys());
        draft.snapshot().memory().previous().lastWrite(ref).ifPresent(last -> reportFight(ref, last));

        Sync sync = inquiry.sync(desired);
        if (sync instanceof Sync.Write write) {
            Optional<KubeObject> live = inquiry.child(ref);
            Proposal proposal = live.isEmpty() && ref.kind().equals(Kind.SECRET)
                    ? new Proposal.Create(ref, desired.body())
                    : new Proposal.Apply(desired, live);
            draft.propose(proposal, write.reason(), write.repair()).ifPresent(actions::add);
            return false;
        }
        if (sync instanceof Sync.Postponed postponed) {
            return draft.reached(postponed.until());
        }
        if (sync instanceof Sync.Altered altered) {
            draft.warnings.add(new StatusReason(
                    "FieldAltered",
                    "%s: %s is changed on its way in, probably by a mutating webhook, and is left that way"
                            .formatted(ref.label(), altered.field())));
        }
        draft.unchanged.add(ref);
        return true;
    }

    private void reportFight(Ref ref, Applied last) {
        if (last.isFight(draft.snapshot().now()) && !draft.reached(last.forgivenAt())) {
            draft.contested.add(ref);
            draft.warnings.add(new StatusReason(
                    "FieldContested",
                    "%s: %s again and again, so repairs are slowed down. Stop that writer, or put its value in the spec"
                            .formatted(ref.label(), last.contested())));
        }
    }

    /** Whether the name is free or the object under it may be written. If not, says why. */
    private boolean isAvailable(Ref ref) {
        Optional<KubeObject> occupant = inquiry.occupant(ref);
        if (occupant.isEmpty()) {
            return true;
        }
        Meta meta = occupant.get().meta();
        Ownership ownership = Ownership.of(occupant.get(), draft.snapshot().cluster());
        if (ownership == Ownership.FOREIGN) {
            String owner = meta.controller()
                    .map(found -> found.kind() + " " + found.name())
                    .orElse("someone else");
            draft.refusals.add(new Refusal(
                    "metadata.name",
                    RefusalReasons.NAME_TAKEN,
                    "%s belongs to %s, and is left alone. Delete it, or give this cluster another name"
                            .formatted(ref.label(), owner)));
        } else if (ownership == Ownership.LEFT_OVER || meta.deleting()) {
            draft.waits.add(new StatusReason("AwaitingDeletion", "The previous " + ref.label() + " is still being deleted"));
        } else {
            return true;
        }
        // It may lack our label, and then nothing tells us when it goes.
        draft.reached(draft.snapshot().now().plus(LOOK_AT_FOREIGN_AGAIN));
        return false;
    }

    /** A new list and the note that running nodes lack it are one write, so a crash cannot part them. */
    private Desired pluginsWithMarker() {
        Desired desired = model.once(ConfigMaps::plugins);
        Optional<KubeObject> live = inquiry.child(desired.ref());
        boolean listChanges = live.filter(present -> present.tree()
                        .at("/data/" + ConfigMaps.PLUGINS_KEY)
                        .equals(desired.body().at("/data/" + ConfigMaps.PLUGINS_KEY)))
                .isEmpty();
        Optional<String> marker = listChanges && !draft.snapshot().pods().isEmpty()
                ? Optional.of(draft.snapshot().now().toString())
                : live.flatMap(present -> present.meta().annotation(Annotations.PLUGINS_UPDATED));
        return marker.map(time -> desired.withMarker(Annotations.PLUGINS_UPDATED, time))
                .orElse(desired);
    }

    private void remove(Ref ref, String reason, List<Action> actions) {
        Optional.ofNullable(draft.snapshot().children().get(ref))
                .filter(child -> isOurs(child) && !child.meta().deleting())
                .ifPresent(child -> actions.add(new Action.Delete(child, false, reason)));
    }

    private Desired budget(Optional<Pods> pods) {
        int evictions = pods.map(found -> Evictions.allowed(draft.snapshot(), model, found))
                .orElse(1);
        return model.once(List.of(evictions), same -> DisruptionBudget.of(same, evictions));
    }

    private Optional<String> reasonForNoBudget(Optional<Pods> pods) {
        if (!model.spec().disruptionBudget().enabled()) {
            return Optional.of("spec.disruptionBudget turns it off");
        }
        // Nodes that are still to leave vote until they have.
        if (Math.max(model.replicas(), pods.map(Pods::wanted).orElse(0)) < 2) {
            return Optional.of("there are not several nodes");
        }
        // Kubernetes refuses to evict a pod that two budgets cover.
        Map<String, String> podLabels = PodTemplates.labels(model);
        return draft.snapshot().budgets().stream()
                .filter(budget -> !(budget.ref().equals(names.disruptionBudget())
                        && Ownership.of(budget, draft.snapshot().cluster()).mayWrite()))
                .filter(budget -> LabelSelectors.match(budget.tree().at("/spec/selector"), podLabels))
                .map(budget -> budget.ref().label() + " covers the pods")
                .findFirst();
    }

    private boolean isOurs(KubeObject child) {
        return child.meta().isControlledBy(draft.snapshot().cluster());
    }

    /** Until the brokers have said which version they run, a tag of a known series does; but it takes no rights away. */
    private boolean needsDiscoveryRights() {
        boolean granted = draft.snapshot().children().containsKey(names.role());
        return model
                .meta()
                .annotation(Annotations.VERSION)
                .flatMap(Version::parse)
                .or(() -> granted
                        ? Optional.empty()
                        : Version.ofImage(model.brokerImage()).filter(tag -> !tag.isUnknown()))
                .filter(version -> version.isAtLeast(PeerDiscovery.NEEDS_NO_RIGHTS_FROM))
                .isEmpty();
    }
}
