package dev.warrener.cluster.observe;

import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Meta;
import dev.warrener.runtime.AnnotationCodec;
import java.time.Instant;
import java.util.Optional;

/** The keys that the operator reads and writes on a cluster and its children. Those under rabbitmq.com are upstream's. */
public final class Annotations {
    public static final String FINALIZER = "deletion.finalizers.rabbitmqclusters.rabbitmq.com";
    public static final String PAUSE = "rabbitmq.com/pauseReconciliation";
    public static final String VERSION = "rabbitmq.com/version";
    public static final String ERLANG_VERSION = "rabbitmq.com/erlang-version";
    public static final String BEFORE_ZERO = "rabbitmq.com/before-zero-replicas-configured";
    public static final String REBALANCE_NEEDED = "rabbitmq.com/queueRebalanceNeededAt";
    public static final String PLUGINS_UPDATED = "rabbitmq.com/pluginsUpdatedAt";
    public static final String CONFIG_UPDATED = "rabbitmq.com/serverConfUpdatedAt";
    public static final String LAST_RESTART = "rabbitmq.com/lastRestartAt";
    public static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
    public static final String APPROVE_TAKEOVER = "warrener.dev/approve-takeover";

    /** Lets all nodes stop at once, to start again in the mode of distribution that it names. */
    public static final String APPROVE_FULL_STOP = "warrener.dev/approve-full-stop";

    /** Lets the image that it names past the upgrade gate. */
    public static final String FORCE_IMAGE = "warrener.dev/force-image";

    public static final String NEWEST_STARTED = "warrener.dev/newest-started";
    public static final String LEAVING = "warrener.dev/leaving-node";
    public static final String UNUSED = "warrener.dev/unused";
    public static final String DATA_ID = "warrener.dev/data-id";
    public static final String ACCEPT_LOSS = "warrener.dev/accept-message-loss";
    public static final String NEWCOMERS = "warrener.dev/newcomers";
    public static final String CREDENTIALS = "warrener.dev/credentials-hash";

    public static final String TEMPLATE_INTENT = "warrener.dev/template-intent";
    public static final String TEMPLATE_HASH = "warrener.dev/template-hash";
    public static final String UNAPPROVED = "warrener.dev/unapproved";
    public static final String KEPT_TEMPLATE = "warrener.dev/kept-template";

    /** On a claim: the image that its pod last ran, for when neither a pod nor the StatefulSet is left to say. */
    public static final String LAST_IMAGE = "warrener.dev/last-image";

    /** On a claim: lets it be deleted in spite of {@code spec.deletionProtection}. */
    public static final String ALLOW_DELETION = "warrener.dev/allow-deletion";

    /** On a claim: the UID of the cluster whose restore has begun to fill it. */
    public static final String RESTORED_FOR = "warrener.dev/restored-for";

    /** Empty if the annotation is absent, or is no packed value of that type. */
    public static <T> Optional<T> unpack(KubeObject object, String key, Class<T> type) {
        return object.meta().annotation(key).flatMap(text -> AnnotationCodec.unpack(text, type));
    }

    /** Empty if the annotation is absent, or is no time in seconds since the epoch. */
    public static Optional<Instant> seconds(Meta object, String annotation) {
        return object.annotation(annotation)
                .filter(text -> text.matches("\\d{1,12}"))
                .map(Long::valueOf)
                .map(Instant::ofEpochSecond);
    }

    /** Empty if the annotation is absent, or is no count. */
    public static Optional<Integer> number(Meta cluster, String annotation) {
        String text = cluster.annotation(annotation).orElse("").strip();
        return text.matches("\\d{1,9}") ? Optional.of(Integer.valueOf(text)) : Optional.empty();
    }
}
