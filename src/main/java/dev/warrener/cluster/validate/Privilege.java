package dev.warrener.cluster.validate;

import dev.warrener.cluster.render.Names;
import dev.warrener.cluster.render.PodTemplates;
import dev.warrener.kube.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What an override may not ask for unless the administrator allows it. Each would let whoever may edit a
 * RabbitmqCluster use the operator's rights to reach the node or another account.
 */
public enum Privilege {
    HOST_PID("hostPID"),
    HOST_IPC("hostIPC"),
    HOST_NETWORK("hostNetwork"),
    HOST_PATH("hostPath"),
    SERVICE_ACCOUNT_NAME("serviceAccountName"),
    PRIVILEGED("privileged"),
    ALLOW_PRIVILEGE_ESCALATION("allowPrivilegeEscalation"),
    RUN_AS_USER("runAsUser"),
    RUN_AS_NON_ROOT("runAsNonRoot"),
    READ_ONLY_ROOT_FILESYSTEM("readOnlyRootFilesystem"),
    CAPABILITIES("capabilities");

    /** A privilege, and the path in the pod spec that asks for it. */
    public record Use(Privilege privilege, String path) {}

    private final String field;

    Privilege(String field) {
        this.field = field;
    }

    /** The name of the field that asks for it, which is also its name in the settings. */
    @Override
    public String toString() {
        return field;
    }

    /** What a pod spec asks for beyond what is allowed. */
    public static List<Use> forbiddenIn(JsonNode pod, Names names, Set<Privilege> allowed) {
        List<Use> uses = new ArrayList<>();
        Stream.of(HOST_PID, HOST_IPC, HOST_NETWORK)
                .forEach(host -> host.addIf(uses, "", pod.path(host.field).asBoolean(false)));
        String account = Json.text(pod, "/serviceAccountName");
        SERVICE_ACCOUNT_NAME.addIf(
                uses, "", !account.equals(names.serviceAccount().name()));
        for (JsonNode volume : pod.path("volumes")) {
            HOST_PATH.addIf(uses, "volumes[" + Json.text(volume, "/name") + "].", volume.hasNonNull("hostPath"));
        }
        addFromSecurityContext(uses, "", pod);
        PodTemplates.containersOf(pod)
                .forEach((list, containers) -> containers.forEach(container ->
                        addFromSecurityContext(uses, list + "[" + Json.text(container, "/name") + "].", container)));
        return uses.stream().filter(use -> !allowed.contains(use.privilege())).toList();
    }

    private static void addFromSecurityContext(List<Use> uses, String ownerPath, JsonNode owner) {
        JsonNode context = owner.path("securityContext");
        String path = ownerPath + "securityContext.";
        for (Privilege ifTrue : List.of(PRIVILEGED, ALLOW_PRIVILEGE_ESCALATION)) {
            ifTrue.addIf(uses, path, context.path(ifTrue.field).asBoolean(false));
        }
        for (Privilege ifFalse : List.of(RUN_AS_NON_ROOT, READ_ONLY_ROOT_FILESYSTEM)) {
            ifFalse.addIf(uses, path, !context.path(ifFalse.field).asBoolean(true));
        }
        RUN_AS_USER.addIf(uses, path, context.path("runAsUser").asLong(-1) == 0);
        CAPABILITIES.addIf(uses, path, !context.at("/capabilities/add").isEmpty());
    }

    private void addIf(List<Use> uses, String parentPath, boolean asked) {
        if (asked) {
            uses.add(new Use(this, parentPath + field));
        }
    }
}
