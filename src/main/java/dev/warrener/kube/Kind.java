package dev.warrener.kube;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A kind of Kubernetes object. One that is not namespaced has "" as its namespace. */
public record Kind(String apiVersion, String name, String plural) {
    public static final Kind BACKUP = new Kind("warrener.dev/v1alpha1", "RabbitmqBackup", "rabbitmqbackups");
    public static final Kind BACKUP_SCHEDULE =
            new Kind("warrener.dev/v1alpha1", "RabbitmqBackupSchedule", "rabbitmqbackupschedules");
    public static final Kind CLAIM = new Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
    public static final Kind CONFIG_MAP = new Kind("v1", "ConfigMap", "configmaps");
    public static final Kind DISRUPTION_BUDGET = new Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");
    public static final Kind EVENT = new Kind("v1", "Event", "events");
    public static final Kind JOB = new Kind("batch/v1", "Job", "jobs");
    public static final Kind LEASE = new Kind("coordination.k8s.io/v1", "Lease", "leases");
    public static final Kind NAMESPACE = new Kind("v1", "Namespace", "namespaces");
    public static final Kind NETWORK_POLICY = new Kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");
    public static final Kind POD = new Kind("v1", "Pod", "pods");
    public static final Kind RABBITMQ_CLUSTER = new Kind("rabbitmq.com/v1beta1", "RabbitmqCluster", "rabbitmqclusters");
    public static final Kind ROLE = new Kind("rbac.authorization.k8s.io/v1", "Role", "roles");
    public static final Kind ROLE_BINDING = new Kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings");
    public static final Kind SECRET = new Kind("v1", "Secret", "secrets");
    public static final Kind SERVICE = new Kind("v1", "Service", "services");
    public static final Kind SERVICE_ACCOUNT = new Kind("v1", "ServiceAccount", "serviceaccounts");
    public static final Kind STATEFUL_SET = new Kind("apps/v1", "StatefulSet", "statefulsets");

    public static final Kind VOLUME = new Kind("v1", "PersistentVolume", "persistentvolumes");

    /** The collection's path in one namespace, or in all of them for "". */
    public String path(String namespace) {
        String root = apiVersion.contains("/") ? "/apis/" : "/api/";
        String scope = namespace.isEmpty() ? "" : "/namespaces/" + Ref.encode(namespace);
        return root + apiVersion + scope + "/" + plural;
    }

    /** "" for the core group. */
    public String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** An object that has only its {@code apiVersion} and {@code kind}. */
    public ObjectNode newObject() {
        return Json.object().put("apiVersion", apiVersion()).put("kind", name());
    }

    public Ref ref(String namespace, String objectName) {
        return new Ref(this, namespace, objectName);
    }

    public Ref refOf(JsonNode object) {
        return ref(Json.text(object, "/metadata/namespace"), Json.text(object, "/metadata/name"));
    }

    @Override
    public String toString() {
        return name;
    }
}
