package dev.warrener.cluster.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.warrener.api.Refusal;
import dev.warrener.api.cluster.ClusterSpec;
import dev.warrener.broker.ConfFile;
import dev.warrener.cluster.observe.ModelCache;
import dev.warrener.cluster.observe.NodePortRange;
import dev.warrener.cluster.observe.Proposal;
import dev.warrener.cluster.observe.Snapshot;
import dev.warrener.cluster.render.ClusterModel;
import dev.warrener.cluster.render.EnvOrder;
import dev.warrener.cluster.render.NetworkPolicies;
import dev.warrener.cluster.render.RenderCache;
import dev.warrener.cluster.render.Services;
import dev.warrener.cluster.render.StatefulSetView;
import dev.warrener.cluster.render.StatefulSets;
import dev.warrener.cluster.step.Rejections;
import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.apply.Desired;
import dev.warrener.kube.apply.Sync;
import dev.warrener.limit.JsonSize;
import dev.warrener.runtime.AnnotationCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Says what is wrong with a candidate spec: first by our own checks, then by asking the API server. */
final class SpecValidator {
    /** With no model, the spec could not even be read. */
    record Checked(Optional<ClusterModel> model, List<Refusal> problems) {}

    private static final int MOST_ANNOTATION_BYTES = 240 * 1024;
    private static final BiFunction<ClusterModel, Optional<NodePortRange>, List<Refusal>> NODE_PORT_PROBLEMS =
            RenderCache.cachedByInput(SpecChecks::nodePorts);
    private static final BiFunction<ClusterModel, ClusterSettings, List<Refusal>> POD_PROBLEMS =
            RenderCache.cachedByInput(SpecChecks::pod);

    private final Snapshot snapshot;
    private final ClusterSettings settings;
    private final Baseline baseline;
    private final Optional<StatefulSetView> statefulSet;
    private final Optional<ClusterModel> lastGood;
    private final Map<ObjectNode, Checked> checks = new HashMap<>();

    SpecValidator(
            Snapshot snapshot, ClusterSettings settings, Baseline baseline, Optional<StatefulSetView> statefulSet) {
        this.snapshot = snapshot;
        this.settings = settings;
        this.baseline = baseline;
        this.statefulSet = statefulSet;
        // Rendering shows whether a stored spec can be read, which the defaults need not show.
        boolean isDefault = baseline.source() == Baseline.Source.DEFAULTS;
        this.lastGood = read(baseline.accepted(), model -> isDefault ? List.of() : podProblems(model))
                .model();
    }

    Optional<ClusterModel> lastGood() {
        return lastGood;
    }

    Checked locally(ObjectNode spec) {
        return checks.computeIfAbsent(spec, this::check);
    }

    /** Also has a dry run made of every write that the spec would cause and that a spec can make invalid. */
    List<Refusal> fully(ObjectNode spec) {
        Checked local = locally(spec);
        List<Refusal> problems = new ArrayList<>(local.problems());
        if (locally(baseline.accepted().spec()).problems().containsAll(problems)) {
            local.model().ifPresent(model -> problems.addAll(rejections(proposals(model, true))));
        }
        return problems;
    }

    /** Whether the API server accepts the writes that this spec changes. This common case takes few requests. */
    boolean acceptsChanges(ObjectNode spec) {
        boolean withStatefulSet = !leavesTrialToCreate();
        Function<ClusterModel, List<Proposal>> proposalsOf = model -> proposals(model, withStatefulSet);
        List<Proposal> changed =
                new ArrayList<>(locally(spec).model().map(proposalsOf).orElse(List.of()));
        Set<String> unchanged = lastGood.map(proposalsOf).orElse(List.of()).stream()
                .map(Proposal::id)
                .collect(toSet());
        changed.removeIf(proposal -> unchanged.contains(proposal.id()));
        return rejections(changed).isEmpty();
    }

    /** See {@link UntriedSpec}. */
    boolean leavesTrialToCreate() {
        return baseline.source() == Baseline.Source.DEFAULTS && UntriedSpec.isAllowed(snapshot);
    }

    private Checked check(ObjectNode spec) {
        LastGoodSpec candidate = baseline.accepted().with(spec);
        Checked read = read(candidate, this::podProblems);
        if (read.model().isEmpty()) {
            return read;
        }
        ClusterModel model = read.model().get();
        List<Refusal> problems = new ArrayList<>(read.problems());
        Optional<NodePortRange> range = snapshot.memory().dryRuns().nodePortRange();
        problems.addAll(NODE_PORT_PROBLEMS.apply(model, range));
        problems.addAll(SecretChecks.check(model, lastGood, snapshot, statefulSet.isPresent()));
        problems.addAll(InterNodeChecks.check(model, lastGood, snapshot));
        problems.addAll(ExposureChecks.check(model, snapshot));
        if (statefulSet.isPresent() && lastGood.isPresent()) {
            ChangeChecks.newSemicolon(model, lastGood.get()).ifPresent(problems::add);
            problems.addAll(PluginGate.check(model, lastGood.get(), snapshot));
        }
        problems.addAll(baseline.unapproved().check(model));
        List<Refusal> missingSizes = ChangeChecks.missingSizes(model, statefulSet, snapshot);
        problems.addAll(missingSizes);
        boolean isComparable =
                statefulSet.isPresent() || !spec.equals(baseline.accepted().spec());
        if (baseline.source() != Baseline.Source.DEFAULTS
                && lastGood.isPresent()
                && missingSizes.isEmpty()
                && isComparable) {
            // A StatefulSet that someone has deleted leaves claims and members behind all the same.
            StatefulSetView before = statefulSet.orElseGet(() -> StatefulSetView.ofJson(
                    StatefulSets.of(lastGood.get(), Optional.empty()).body()));
            problems.addAll(ChangeChecks.check(model, before, snapshot));
        }
        if (needsUpgradeGate(model.brokerImage())) {
            UpgradeGate.check(model, snapshot).ifPresent(problems::add);
        }
        if (!spec.equals(baseline.accepted().spec()) && !canBeStored(candidate)) {
            String message = "with this the spec is too large to be kept as the last good one in an annotation.";
            problems.add(SpecChecks.invalid(
                    "spec", message + " Mount large files from a ConfigMap through the override instead"));
        }
        return new Checked(read.model(), problems);
    }

    /** With no StatefulSet to confirm the last good image, that image must be checked against the data too. */
    private boolean needsUpgradeGate(String image) {
        boolean isRelease = StartedVersion.releaseOf(image).isPresent();
        if (baseline.source() == Baseline.Source.DEFAULTS) {
            // A cluster that is restored over its claims has no broker to ask, but it must keep to the upgrade path.
            return !snapshot.claims().isEmpty() && isRelease && UpgradeGate.breaksUpgradePath(image, snapshot);
        }
        boolean changed =
                lastGood.filter(before -> !before.brokerImage().equals(image)).isPresent();
        return changed || (statefulSet.isEmpty() && isRelease);
    }

    private Checked read(LastGoodSpec candidate, Function<ClusterModel, List<Refusal>> problemsOf) {
        KubeObject cluster = snapshot.cluster();
        ModelCache models = snapshot.memory().models();
        List<?> source =
                List.of(candidate.spec(), candidate.with(candidate.spec()).defaults());
        try {
            Optional<ClusterModel> known = models.find(source, cluster.meta());
            if (known.isPresent()) {
                return new Checked(known, problemsOf.apply(known.get()));
            }
            ClusterSpec spec = candidate.bind();
            List<Refusal> pastLimits = SpecChecks.limits(spec);
            if (!pastLimits.isEmpty()) {
                return new Checked(Optional.empty(), pastLimits);
            }
            ClusterModel model = ClusterModel.of(cluster, spec, candidate.inherited());
            models.keep(source, model, JsonSize.weightOf(Json.bytes(candidate.spec())));
            return new Checked(Optional.of(model), problemsOf.apply(model));
        } catch (JacksonException e) {
            return unreadable(SpecChecks.invalid(
                    pathOf(e),
                    "the value is of the wrong type or out of range. `kubectl explain` shows what it takes"));
        } catch (ConfFile.SyntaxException e) {
            return unreadable(SpecChecks.inConfig("additionalConfig", e.getMessage() + ". RabbitMQ would not start"));
        } catch (EnvOrder.CycleException e) {
            return unreadable(SpecChecks.invalid(
                    SpecChecks.POD_SPEC, e.getMessage() + ". Break the circle, or write $$( for a literal $("));
        }
    }

    private List<Refusal> podProblems(ClusterModel model) {
        return POD_PROBLEMS.apply(model, settings);
    }

    private List<Proposal> proposals(ClusterModel model, boolean withStatefulSet) {
        List<Proposal> proposals = new ArrayList<>();
        List<Desired> children = new ArrayList<>(List.of(Services.headless(model), Services.client(model)));
        if (withStatefulSet) {
            children.add(StatefulSets.of(model, statefulSet.map(StatefulSetView::tree)));
        }
        Services.internal(model).ifPresent(children::add);
        if (model.spec().networkPolicy().enabled() && ExposureChecks.mayReadPolicy(snapshot)) {
            children.add(NetworkPolicies.of(model, settings.operatorNamespace()));
        }
        for (Desired desired : children) {
            Optional<KubeObject> live = snapshot.child(desired.ref());
            boolean taken = live.isEmpty() && snapshot.find(desired.ref()).isPresent();
            if (!taken && snapshot.compare(desired) instanceof Sync.Write) {
                proposals.add(new Proposal.Apply(desired, live));
            }
        }
        statefulSet.filter(existing -> VolumeResize.isNeeded(model, existing)).ifPresent(existing -> {
            proposals.addAll(VolumeResize.claims(model, existing, snapshot));
            proposals.add(VolumeResize.successor(model, existing));
        });
        return proposals;
    }

    private List<Refusal> rejections(List<Proposal> proposals) {
        snapshot.requireDryRuns(proposals);
        return proposals.stream()
                .flatMap(proposal -> Rejections.of(proposal, snapshot.memory()).stream())
                .toList();
    }

    private boolean canBeStored(LastGoodSpec candidate) {
        int others = snapshot.cluster().meta().annotations().entrySet().stream()
                .filter(annotation -> !annotation.getKey().equals(LastGoodSpec.ANNOTATION))
                .mapToInt(annotation -> annotation.getValue().getBytes(UTF_8).length)
                .sum();
        return AnnotationCodec.fitsPacked(candidate, MOST_ANNOTATION_BYTES - others);
    }

    private static Checked unreadable(Refusal problem) {
        return new Checked(Optional.empty(), List.of(problem));
    }

    private static String pathOf(JacksonException error) {
        return error.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(joining("", "spec", ""));
    }
}
