package dev.warrener.cluster.render;

import dev.warrener.kube.Kind;
import dev.warrener.kube.Ref;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names of one cluster's children. They are the upstream operator's, and brokers' data depends on them. */
public record Names(String namespace, String cluster) {
    /** A pod's revision label is the StatefulSet's name and 11 characters more, and may have 63 in all. */
    public static final int LONGEST = 63 - 11 - "-server".length();

    public static final List<Kind> CHILD_KINDS =
            new Names("", "").children().stream().map(Ref::kind).distinct().toList();

    private static final Pattern ORDINAL = Pattern.compile("\\d{1,9}");

    public static Names of(Ref cluster) {
        return new Names(cluster.namespace(), cluster.name());
    }

    public Ref clientService() {
        return ref(Kind.SERVICE, "");
    }

    /** Has the ports that the client Service leaves out. */
    public Ref internalService() {
        return ref(Kind.SERVICE, "-internal");
    }

    public Ref networkPolicy() {
        return ref(Kind.NETWORK_POLICY, "-server");
    }

    public Ref headlessService() {
        return ref(Kind.SERVICE, "-nodes");
    }

    public Ref cookie() {
        return ref(Kind.SECRET, "-erlang-cookie");
    }

    public Ref defaultUser() {
        return ref(Kind.SECRET, "-default-user");
    }

    public Ref pluginsConf() {
        return ref(Kind.CONFIG_MAP, "-plugins-conf");
    }

    public Ref serverConf() {
        return ref(Kind.CONFIG_MAP, "-server-conf");
    }

    public Ref serviceAccount() {
        return ref(Kind.SERVICE_ACCOUNT, "-server");
    }

    public Ref role() {
        return ref(Kind.ROLE, "-peer-discovery");
    }

    public Ref roleBinding() {
        return ref(Kind.ROLE_BINDING, "-server");
    }

    public Ref statefulSet() {
        return ref(Kind.STATEFUL_SET, "-server");
    }

    public Ref disruptionBudget() {
        return ref(Kind.DISRUPTION_BUDGET, "-server");
    }

    public List<Ref> children() {
        return List.of(
                headlessService(),
                clientService(),
                internalService(),
                networkPolicy(),
                cookie(),
                defaultUser(),
                pluginsConf(),
                serverConf(),
                serviceAccount(),
                role(),
                roleBinding(),
                disruptionBudget(),
                statefulSet());
    }

    public Ref secret(String name) {
        return Kind.SECRET.ref(namespace, name);
    }

    public String pod(int ordinal) {
        return statefulSet().name() + "-" + ordinal;
    }

    /** The ordinal in a pod's name; empty if the StatefulSet would not give a pod that name. */
    public Optional<Integer> ordinalOf(String pod) {
        String prefix = statefulSet().name() + "-";
        String rest = pod.startsWith(prefix) ? pod.substring(prefix.length()) : "";
        return ORDINAL.matcher(rest).matches() ? Optional.of(Integer.valueOf(rest)) : Optional.empty();
    }

    public Ref claim(String template, int ordinal) {
        return Kind.CLAIM.ref(namespace(), template + "-" + pod(ordinal));
    }

    /** Whether a claim of that name is one that the StatefulSet makes from the named template. */
    public boolean isClaimFrom(String template, String claim) {
        String prefix = template + "-";
        return claim.startsWith(prefix)
                && ordinalOf(claim.substring(prefix.length())).isPresent();
    }

    /** The ordinal of the pod that a claim of that name would serve. */
    public Optional<Integer> ordinalOfClaim(String claim) {
        int pod = claim.lastIndexOf("-" + statefulSet().name() + "-");
        return pod < 0 ? Optional.empty() : ordinalOf(claim.substring(pod + 1));
    }

    /** Empty if none of this cluster's pods would have a node of that name. */
    public Optional<Integer> ordinalOfNode(String node) {
        return ordinalOf(node.replaceFirst("^[^@]*@([^.]*).*", "$1")).filter(ordinal -> node.equals(node(ordinal)));
    }

    String serviceHost() {
        return hostOf(clientService());
    }

    static String hostOf(Ref service) {
        return service.name() + "." + service.namespace() + ".svc";
    }

    /** The part of a node's name after the {@code @}. */
    public String nodeHost(int ordinal) {
        return pod(ordinal) + "." + nodeDomain();
    }

    public String nodeDomain() {
        return headlessService().name() + "." + namespace;
    }

    public String node(int ordinal) {
        return "rabbit@" + nodeHost(ordinal);
    }

    private Ref ref(Kind kind, String suffix) {
        return kind.ref(namespace, cluster + suffix);
    }
}
