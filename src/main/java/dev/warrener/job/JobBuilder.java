package dev.warrener.job;

import dev.warrener.kube.Json;
import dev.warrener.kube.Kind;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.LabelSelectors;
import dev.warrener.kube.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders a Job whose containers run one after another, once, under the restricted Pod Security Standard. */
public final class JobBuilder {
    /** On a Job and its pod: the UID of the resource that it works for. */
    public static final String OWNER_LABEL = "warrener.dev/job-of";

    /** On the pod: that resource as {@code Kind/name}, which is too long for a label. */
    static final String OWNER_ANNOTATION = "warrener.dev/job-for";

    /** On the Job: a hash of what it was made for. A Job with another is replaced. */
    static final String INPUTS = "warrener.dev/job-inputs";

    /** On the Job: the version of the repository's Secret when it was made. */
    static final String SECRET_VERSION = "warrener.dev/secret-version";

    private static final String SPREAD_LABEL = "warrener.dev/job-spread";
    private static final String PREFIX = "warrener-";

    private final KubeObject owner;
    private final BrokerTemplate template;
    private final ObjectNode job = Kind.JOB.newObject();
    private final ObjectNode pod;
    private final List<ObjectNode> containers = new ArrayList<>();
    private final ArrayNode mounts = Json.array();
    private final Map<String, String> variables = new TreeMap<>();
    private boolean needsRoomForBroker;

    public JobBuilder(KubeObject owner, String name, BrokerTemplate template) {
        this.owner = owner;
        this.template = template;
        pod = template.pod();
        ObjectNode metadata = job.putObject("metadata")
                .put("name", name)
                .put("namespace", owner.ref().namespace());
        metadata.putObject("labels").put(OWNER_LABEL, owner.meta().uid());
        metadata.putArray("ownerReferences").add(owner.asController());
        for (String folder : List.of("work", "backup")) {
            mounts.add(mount(folder, "/" + folder, Json.object().set("emptyDir", Json.object())));
        }
    }

    /** What the Job is made for. Its scripts are no part of that, so that a new operator lets it finish. */
    public JobBuilder inputs(Object... inputs) {
        job.withObject("/metadata/annotations").put(INPUTS, Json.digest(Json.trees(List.of(inputs))));
        return this;
    }

    /** Ends the Job after that time even if no operator runs, for one that keeps a broker's volume mounted. */
    public JobBuilder deadline(int seconds) {
        job.withObjectProperty("spec").put("activeDeadlineSeconds", seconds);
        return this;
    }

    /** A volume that one node can mount is shared only with pods on that node. */
    public JobBuilder onNode(String node) {
        ObjectNode required =
                pod.putObject("affinity").withObject("/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        ObjectNode term = required.putArray("nodeSelectorTerms")
                .addObject()
                .putArray("matchFields")
                .addObject();
        term.put("key", "metadata.name")
                .put("operator", "In")
                .putArray("values")
                .add(node);
        return this;
    }

    /**
     * Gives these Jobs a broker's requests, and keeps them as far apart as the template keeps the pods with those labels. A volume is often made where its
     * first pod runs, so the Job that fills it decides where its broker can run.
     */
    public JobBuilder spreadLike(Map<String, String> brokerLabels) {
        ObjectNode peers = Json.object();
        peers.putObject("matchLabels").put(OWNER_LABEL, owner.meta().uid()).put(SPREAD_LABEL, "true");
        pod.withArrayProperty("topologySpreadConstraints")
                .addAll(Json.objects(
                        template.podSpec().path("topologySpreadConstraints").deepCopy()));
        template.podSpec()
                .at("/affinity")
                .optional("podAntiAffinity")
                .ifPresent(apart -> pod.withObjectProperty("affinity").set("podAntiAffinity", apart.deepCopy()));
        for (JsonNode rule : pod.findParents("labelSelector")) {
            if (LabelSelectors.match(rule.path("labelSelector"), brokerLabels)) {
                ((ObjectNode) rule)
                        .remove(List.of("matchLabelKeys", "mismatchLabelKeys"))
                        .set("labelSelector", peers);
            }
        }
        job.withObject("/spec/template/metadata/labels").put(SPREAD_LABEL, "true");
        needsRoomForBroker = true;
        return this;
    }

    /** A read-only claim is left exactly as it is: the kubelet changes neither its owners nor its labels. */
    public JobBuilder claim(String claim, String path, boolean readOnly) {
        mounts.add(claimMount("claim-" + mounts.size(), claim, path, readOnly));
        return this;
    }

    /** For the containers that are added from now on. */
    public JobBuilder variable(String name, Object value) {
        variables.put(name, value.toString());
        return this;
    }

    /** Adds a container with the brokers' image and none of their settings. It is named after its last script. */
    public JobBuilder shell(String... scripts) {
        return add(Json.object().put("image", template.image()), List.of(scripts));
    }

    /** Adds a container that runs the script and the Erlang program of that name, with the brokers' settings. */
    public JobBuilder brokerTools(String script, Ref cookie) {
        if (pod.path("volumes")
                .valueStream()
                .noneMatch(volume -> Json.text(volume, "/name").equals(PREFIX + "cookie"))) {
            pod.withArrayProperty("volumes").addAll(template.sharedVolumes());
            template.preparingContainers().forEach(container -> containers.add(restricted(container)));
        }
        ObjectNode container = template.tools();
        container.withArrayProperty("volumeMounts").add(secretMount("cookie", cookie.name()));
        addVariable(container, "PROGRAM", JobScripts.erlang(script));
        return add(container, List.of("broker", script));
    }

    /** Adds a container that runs the script of that name with restic. */
    public JobBuilder restic(String script, ResticAccess access) {
        ObjectNode container = Json.object().put("image", access.image());
        String secret = access.repository().secretName();
        String claim = access.repository().claimName();
        if (secret == null) {
            addVariable(container, "NO_PASSWORD", "true");
        } else {
            container.putArray("envFrom").addObject().putObject("secretRef").put("name", secret);
            container.withArrayProperty("volumeMounts").add(secretMount("secret", secret));
        }
        if (claim != null) {
            addVariable(container, "RESTIC_REPOSITORY", "/repository/restic");
            container
                    .withArrayProperty("volumeMounts")
                    .add(claimMount("repository", claim, "/repository", access.readOnly()));
        }
        job.withObject("/metadata/annotations").put(SECRET_VERSION, access.secretVersion());
        return add(container, List.of("restic", script));
    }

    public ObjectNode build() {
        int last = containers.size() - 1;
        pod.putArray("initContainers").addAll(containers.subList(0, last));
        pod.putArray("containers").add(containers.get(last));
        ObjectNode podTemplate = job.withObjectProperty("spec")
                .put("backoffLimit", 0)
                .withObjectProperty("template")
                .set("spec", pod);
        // A mesh's proxy would keep the pod from ending, and init containers from using the network.
        podTemplate
                .withObject("/metadata/labels")
                .put(OWNER_LABEL, owner.meta().uid())
                .put("sidecar.istio.io/inject", "false");
        podTemplate
                .withObject("/metadata/annotations")
                .put(OWNER_ANNOTATION, owner.ref().kind().name() + "/" + owner.name())
                .put("linkerd.io/inject", "disabled")
                .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        return job;
    }

    private JobBuilder add(ObjectNode container, List<String> scripts) {
        container.put("name", scripts.get(scripts.size() - 1));
        container.putArray("command").add("sh").add("-c").add(literal(JobScripts.shell(scripts)));
        variables.forEach((name, value) -> addVariable(container, name, value));
        container.withArrayProperty("volumeMounts").addAll(mounts.deepCopy());
        restricted(container).withObjectProperty("securityContext").put("readOnlyRootFilesystem", true);
        containers.add(container);
        return this;
    }

    private ObjectNode restricted(ObjectNode container) {
        ObjectNode context = container.putObject("securityContext").put("allowPrivilegeEscalation", false);
        context.putObject("capabilities").putArray("drop").add("ALL");
        return container.set("resources", template.resources(needsRoomForBroker));
    }

    private ObjectNode secretMount(String folder, String secret) {
        ObjectNode volume = Json.object();
        volume.putObject("secret").put("secretName", secret);
        return mount(folder, "/" + folder, volume);
    }

    private ObjectNode claimMount(String name, String claim, String path, boolean readOnly) {
        ObjectNode volume = Json.object();
        volume.putObject("persistentVolumeClaim").put("claimName", claim).put("readOnly", readOnly);
        return mount(name, path, volume).put("readOnly", readOnly);
    }

    /** Adds the volume to the pod unless it has it, and returns a mount of it. */
    private ObjectNode mount(String name, String path, ObjectNode volume) {
        if (Json.named(pod.path("volumes"), PREFIX + name).isEmpty()) {
            pod.withArrayProperty("volumes").add(volume.put("name", PREFIX + name));
        }
        return Json.object().put("name", PREFIX + name).put("mountPath", path);
    }

    private static void addVariable(ObjectNode container, String name, String value) {
        container.withArrayProperty("env").addObject().put("name", name).put("value", literal(value));
    }

    /** Kubernetes would otherwise replace {@code $(NAME)} in a command or a value. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }
}
