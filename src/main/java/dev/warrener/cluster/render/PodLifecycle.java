package dev.warrener.cluster.render;

import dev.warrener.broker.Credentials;
import dev.warrener.broker.Version;
import io.fabric8.kubernetes.api.model.ExecAction;
import io.fabric8.kubernetes.api.model.Lifecycle;
import io.fabric8.kubernetes.api.model.LifecycleBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import java.util.List;

/** How a broker's pod starts, shows that it is ready, and stops. No text of the user's is part of any script. */
public final class PodLifecycle {
    /** With this label on its pod, a broker stops without waiting for its peers. */
    public static final String SKIP_LABEL = "skipPreStopChecks";

    /** Where the kubelet shows the pod that label. */
    public static final String SKIP_LABEL_FILE = PodVolumes.POD_INFO + SKIP_LABEL;

    /** Does the same as the label, which the kubelet no longer passes on once a pod is terminating. */
    public static final String SKIP_FILE = PodVolumes.HOME + ".skip-pre-stop-checks";

    /** For a minute after this file is touched, a stopping broker drains without checking the quorum again. */
    public static final String ALLOWED_FILE = PodVolumes.HOME + ".restart-allowed";

    /** The init container's termination message if no broker has used the volume before. */
    public static final String EMPTY_VOLUME = "empty volume";

    /** Where a running broker has its default user, whichever back end that came from. */
    public static final String USER_FILE = PodVolumes.CONF_D + "/" + PodVolumes.USER_FILE;

    public static final String LEGACY_PROBE = "rabbitmq.com/legacy-startup-probe";
    private static final Version HAS_HTTP_SIZE_CHECK = new Version(4, 2, 5);

    /** Takes the file with the default user, and the seconds to wait. */
    private static final String SETUP = """
            set -e
            cat /tmp/rabbitmq-plugins/enabled_plugins >/operator/enabled_plugins
            cd /var/lib/rabbitmq
            cat /tmp/erlang-cookie-secret/.erlang.cookie >.erlang.cookie
            echo '[default]' >.rabbitmqadmin.conf
            sed -n -e "s/= *'\\([^']*\\)' *$/= \\1/" \\
              -e 's/^default_user *=/username =/p' -e 's/^default_pass *=/password =/p' "$1" >>.rabbitmqadmin.conf
            chmod 600 .erlang.cookie .rabbitmqadmin.conf
            ls -A mnesia | grep -qE '^(rabbit@|[.]used$)' || printf '%s' >/dev/termination-log
            touch mnesia/.used
            sleep "$2"
            """.formatted(EMPTY_VOLUME);

    /**
     * Takes the grace period. It waits a few seconds at a time, so that it can be told to stop waiting, and drains only
     * once the queues are safe. The tools exit with 64 for a command that this release lacks, and with 75 for a
     * time-out.
     */
    private static final String PRE_STOP = """
            released() { [ -s %s ] || [ -e %s ]; }
            allowed() { find %s -mmin -1 2>/dev/null | grep -q .; }
            running() { rabbitmq-diagnostics -q check_running || [ $? = 75 ]; }
            queues_safe() {
              rabbitmq-upgrade -q await_online_quorum_plus_one -t 5 &&
                { rabbitmq-upgrade -q await_online_synchronized_mirror -t 5 || [ $? = 64 ]; }
            }
            until released || allowed || queues_safe; do
              running || exit 0
              sleep 1
            done
            released || rabbitmq-upgrade -q drain -t "$1"
            """.formatted(SKIP_LABEL_FILE, SKIP_FILE, ALLOWED_FILE);

    static List<String> setupCommand(ClusterModel model) {
        String userFile = model.userSecret().isPresent() ? "/tmp/" + Credentials.CONF_KEY : USER_FILE;
        String delay = model.spec().delayStartSeconds().toString();
        return List.of("sh", "-c", SETUP, "setup", userFile, delay);
    }

    static Lifecycle preStop(ClusterModel model) {
        String gracePeriod = model.spec().terminationGracePeriodSeconds().toString();
        ExecAction hook = new ExecAction(List.of("/bin/bash", "-c", PRE_STOP, "pre-stop", gracePeriod));
        return new LifecycleBuilder()
                .withNewPreStop()
                .withExec(hook)
                .endPreStop()
                .build();
    }

    static Probe readinessProbe(ClusterModel model) {
        var socket = probe(3).withNewTcpSocket();
        return socket.withPort(Listeners.amqp(model)).endTcpSocket().build();
    }

    /** Passes once the node has found its peers. Asking over HTTP is cheaper, but not every broker can answer that. */
    static Probe startupProbe(ClusterModel model) {
        if (!answersOverHttp(model)) {
            String check = "true = rabbit_nodes:reached_target_cluster_size().";
            ExecAction exec = new ExecAction(List.of("rabbitmqctl", "eval", check));
            return probe(30).withTimeoutSeconds(20).withExec(exec).build();
        }
        return probe(30)
                .withNewHttpGet()
                .withScheme(model.tlsOnly() ? "HTTPS" : "HTTP")
                .withNewPort(Protocol.MANAGEMENT.port(model.tlsOnly()).name())
                .withPath(model.managementPathPrefix() + "/api/health/checks/reached-target-cluster-size")
                .endHttpGet()
                .build();
    }

    private static boolean answersOverHttp(ClusterModel model) {
        boolean newEnough = Version.ofImage(model.brokerImage())
                .filter(version -> version.isAtLeast(HAS_HTTP_SIZE_CHECK))
                .isPresent();
        boolean optsOut = model.meta().annotation(LEGACY_PROBE).isPresent();
        return newEnough && Listeners.isManagementAsGenerated(model) && !optsOut;
    }

    private static ProbeBuilder probe(int failures) {
        return new ProbeBuilder()
                .withInitialDelaySeconds(10)
                .withTimeoutSeconds(5)
                .withPeriodSeconds(10)
                .withSuccessThreshold(1)
                .withFailureThreshold(failures);
    }
}
