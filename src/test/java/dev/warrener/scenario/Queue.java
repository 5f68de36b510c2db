package dev.warrener.scenario;

import java.util.List;
import java.util.Locale;

/** A queue of the load. An idle one gets a few messages at the start, and then no request until it is read back. */
record Queue(String vhost, String name, Type type, boolean busy) {
    enum Type {
        QUORUM,
        STREAM,
        CLASSIC;

        String argument() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final String SECOND_VHOST = "second";

    /** Few, because each replicated one costs a CLI call in every check. */
    static final List<Queue> ALL = List.of(
            new Queue("/", "busy-quorum", Type.QUORUM, true),
            new Queue("/", "idle-quorum-a", Type.QUORUM, false),
            new Queue(SECOND_VHOST, "idle-quorum-b", Type.QUORUM, false),
            new Queue(SECOND_VHOST, "busy-stream", Type.STREAM, true),
            new Queue("/", "idle-stream", Type.STREAM, false),
            new Queue("/", "busy-classic", Type.CLASSIC, true),
            new Queue(SECOND_VHOST, "idle-classic", Type.CLASSIC, false));

    boolean isReplicated() {
        return type != Type.CLASSIC;
    }

    /** The node on which it is declared. Leaders are spread, and only one classic queue can block a scale down. */
    int home(Scenario scenario) {
        if (type == Type.CLASSIC) {
            return busy ? 0 : scenario.classicHome();
        }
        return ALL.indexOf(this) % scenario.replicas();
    }

    @Override
    public String toString() {
        return "queue '%s' in vhost '%s'".formatted(name, vhost);
    }
}
